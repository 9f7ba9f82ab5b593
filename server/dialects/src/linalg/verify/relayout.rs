//! Packing into tiles, and the Winograd transforms.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Pack>(pack);
    hooks.op::<UnPack>(|op| Tiling::of(*op, op.inner_tiles())?.check(*op, op.dest(), op.source()));
    hooks.op::<WinogradFilterTransform>(filter_transform);
    hooks.op::<WinogradInputTransform>(input_transform);
    hooks.op::<WinogradOutputTransform>(output_transform);
}

struct Tiling {
    outer_order: Vec<i64>,
    tiled_dims: Vec<i64>,
    /// The sizes as written.
    tiles: Vec<i64>,
    /// The sizes, with those of constant operands filled in.
    known_tiles: Vec<i64>,
}

impl Tiling {
    fn of(op: Op<'_>, mut dynamic: Values<'_>) -> Checked<Tiling> {
        let list = |name| op.attr(name).and_then(Attr::to_i64s).unwrap_or_default();
        let tiles = list("static_inner_tiles");
        let known = |&tile: &i64| {
            if tile == DYNAMIC { dynamic.next().map(|x| literal_int(x).unwrap_or(DYNAMIC)) } else { Some(tile) }
        };
        let known_tiles = tiles.iter().map(known).collect::<Option<_>>().known()?;
        Ok(Tiling { outer_order: list("outer_dims_perm"), tiled_dims: list("inner_dims_pos"), tiles, known_tiles })
    }

    fn check<'a>(&self, op: Op<'a>, unpacked: Value<'a>, packed: Value<'a>) -> Checked {
        let (plain, tiled, site) = (shape(unpacked)?, shape(packed)?, || op.plain());
        let (rank, count) = (plain.len(), self.tiles.len());
        let are_dims = |dims: &[i64]| dims.iter().all(|&dim| position(dim, rank).is_some()) && dims.iter().all_unique();
        ensure!(!self.known_tiles.contains(&0), site(), "invalid zero tile factor");
        ensure!(are_dims(&self.tiled_dims), site().on_attr("inner_dims_pos"), "invalid inner_dims_pos vector");
        ensure!(are_dims(&self.outer_order), site().on_attr("outer_dims_perm"), "invalid outer_dims_perm vector");
        ensure!([0, rank].contains(&self.outer_order.len()), site(), "outer_dims_perm must be a permutation or empty");
        ensure!(
            count <= rank,
            site(),
            "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        );
        ensure!(count == self.tiled_dims.len(), site(), "tiling factors must equal the number of dimensions to tile");
        let found = tiled.len();
        ensure!(
            found == rank + count,
            site(),
            "packed rank != (unpacked rank + num tiling factors), got {found} != {}",
            rank + count
        );
        ensure!(
            tiled[rank..] == self.tiles,
            site().on_value(packed),
            "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        );
        let mut outer = plain.to_vec();
        for (&dim, &tile) in self.tiled_dims.iter().zip(&self.tiles) {
            let size = &mut outer[dim as usize];
            *size = if *size == DYNAMIC || tile <= 0 { DYNAMIC } else { (*size as u64).div_ceil(tile as u64) as i64 };
        }
        let wanted = (0..rank).map(|at| outer[self.outer_dim(at)]).chain(self.tiles.iter().copied()).collect_vec();
        ensure!(
            compatible_shapes(&wanted, tiled),
            site().on_value(packed),
            "expected '{}' for the packed domain value, got '{}'",
            unpacked.ty().with_shape(&wanted),
            packed.ty()
        );
        Ok(())
    }

    /// The unpacked dimension that a packed outer dimension comes from.
    fn outer_dim(&self, at: usize) -> usize {
        self.outer_order.as_slice().get(at).map_or(at, |&dim| dim as usize)
    }
}

fn pack(op: Pack<'_>) -> Checked {
    let tiling = Tiling::of(*op, op.inner_tiles())?;
    tiling.check(*op, op.source(), op.dest())?;
    let (plain, tiled) = (shape(op.source())?, shape(op.dest())?);
    if let Some(padding) = op.padding_value() {
        let (wanted, found) = (element(op.source()), padding.ty());
        ensure!(wanted == found, op.on_value(padding), "expected padding_value has '{wanted}' but got: '{found}'");
        return Ok(());
    }
    for (&dim, &tile) in tiling.tiled_dims.iter().zip(&tiling.known_tiles) {
        let outer = (0..plain.len()).find(|&at| tiling.outer_dim(at) == dim as usize).known()?;
        let (size, divisor) = (plain[dim as usize], if tile == DYNAMIC { tiled[outer] } else { tile });
        ensure!(
            size == DYNAMIC || divisor <= 0 || size % divisor == 0,
            op,
            "invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set"
        );
    }
    Ok(())
}

/// The sizes m of an output tile and r of the filter.
fn tile_and_filter(kind: WinogradConv2DFmr) -> (i64, i64) {
    match kind {
        WinogradConv2DFmr::F23 => (2, 3),
        WinogradConv2DFmr::F43 => (4, 3),
        WinogradConv2DFmr::F25 => (2, 5),
    }
}

fn transformed(op: Op<'_>, wanted: &[i64]) -> Checked {
    ensure!(compatible_shapes(wanted, shape(op.operand(1))?), op.on_operand(1), "the output shape is not expected");
    Ok(())
}

fn filter_transform(op: WinogradFilterTransform<'_>) -> Checked {
    let (m, r) = tile_and_filter(op.fmr());
    let &[filters, height, width, channels] = shape(op.filter())? else { return Ok(()) };
    for (name, size) in [("height", height), ("width", width)] {
        ensure!(size == r || size == 1, op.on_operand(0), "expect filter {name} either equals to r or 1");
    }
    ensure!(height == r || width == r, op.on_operand(0), "expect either filter height or width equals to r");
    let alpha = |size| if size == r { m + r - 1 } else { 1 };
    transformed(*op, &[alpha(height), alpha(width), channels, filters])
}

fn input_transform(op: WinogradInputTransform<'_>) -> Checked {
    let (m, r) = tile_and_filter(op.fmr());
    let (&[batch, height, width, channels], &[left, right, ..]) = (shape(op.input())?, shape(op.output())?) else {
        return Ok(());
    };
    let [(left, rows), (right, columns)] = [(height, left), (width, right)].map(|sizes| match sizes {
        (DYNAMIC, _) => (m + r - 1, DYNAMIC),
        (size, 1) => (1, size),
        (size, _) => (m + r - 1, (size - (r - 1)) / m),
    });
    transformed(*op, &[left, right, rows, columns, batch, channels])
}

fn output_transform(op: WinogradOutputTransform<'_>) -> Checked {
    let (m, r) = tile_and_filter(op.fmr());
    let &[left, right, rows, columns, batch, filters] = shape(op.value())? else { return Ok(()) };
    let extent = |name, alpha, tiles| match (alpha, tiles) {
        (DYNAMIC, _) | (_, DYNAMIC) => Ok(DYNAMIC),
        (1, _) => Ok(tiles),
        _ if alpha == m + r - 1 => Ok(times(m, tiles)),
        _ => fail!(op.on_operand(0), "expect input {name} equals to input tile size"),
    };
    transformed(*op, &[batch, extent("height", left, rows)?, extent("width", right, columns)?, filters])
}
