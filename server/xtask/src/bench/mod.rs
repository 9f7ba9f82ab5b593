//! Times every request and subcommand at two sizes a factor of ten apart, beside MLIR's own tools.

mod chart;
mod documents;
mod session;
mod work;

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Result;

use self::documents::SHAPES;

#[derive(clap::Args)]
pub struct Options {
    /// Time only these groups, such as `functions`, `edits`, `folder`, `own-dialect` or `endurance`
    groups: Vec<String>,
    /// Our executable
    #[arg(long, default_value = "target/release/mlir-analyzer")]
    server: String,
    #[arg(long, default_value = "mlir-lsp-server-22")]
    peer_server: String,
    #[arg(long, default_value = "mlir-opt-22")]
    peer_opt: String,
    /// Leave the peers out
    #[arg(long)]
    alone: bool,
    /// How often each piece of work is repeated for its median
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Draw the ratios into this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
}

/// The figures of each piece of work, in milliseconds or megabytes, in the order of their first measuring.
#[derive(Default)]
struct Samples(Vec<(String, Vec<f64>)>);

/// The medians of one piece of work.
struct Row {
    group: &'static str,
    work: String,
    /// `None` for work that only the large size gives cause for.
    small: Option<f64>,
    large: f64,
    /// At the large size.
    peer: Option<f64>,
}

const FACTOR: usize = 10;
/// How much longer work may take on ten times the input, and a keystroke inside a body.
const MAX_GROWTH: f64 = 15.0;
const MAX_KEYSTROKE_GROWTH: f64 = 2.0;

pub fn run(options: &Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut rows = Vec::new();
    println!("{:16} {:32} {:>9} {:>9} {:>7} {:>9} {:>7}", "", "ms, or MB", "small", "large", "growth", "peer", "ratio");
    for shape in SHAPES {
        let prepare = |size| {
            let (file, text) = (scratch.path().join(format!("{size}.mlir")), (shape.generate)(size));
            fs::write(&file, &text)?;
            Ok((file, text))
        };
        rows.extend(options.group(shape.name, shape.size, prepare, |(file, text), is_peer, samples| {
            // The peer stops at the first error, which is not the same work.
            if !is_peer || !matches!(shape.name, "errors" | "unknown-dialect") {
                work::editing(if is_peer { &options.peer_server } else { &options.server }, text, samples)?;
            }
            work::commands(if is_peer { &options.peer_opt } else { &options.server }, is_peer, file, samples)
        })?);
    }
    let prepare = |size| Ok(documents::functions(size));
    rows.extend(options.group("edits", 10_000, prepare, |text, is_peer, samples| {
        work::far_edits(if is_peer { &options.peer_server } else { &options.server }, text, samples)
    })?);
    let folder_of = |name: &str, size: usize| {
        let folder = scratch.path().join(format!("{name}{size}"));
        fs::create_dir_all(folder.join(".git")).map(|()| folder)
    };
    let prepare = |files| {
        let (folder, text) = (folder_of("files", files)?, documents::functions(80));
        (0..files).try_for_each(|index| fs::write(folder.join(format!("{index}.mlir")), &text))?;
        Ok(folder)
    };
    rows.extend(options.group("folder", 500, prepare, |folder, is_peer, samples| {
        if is_peer { Ok(()) } else { work::folder(&options.server, folder, samples) }
    })?);
    let prepare = |ops| {
        let folder = folder_of("dialect", ops)?;
        fs::write(folder.join("Own.td"), documents::own_dialect(ops))?;
        Ok(folder)
    };
    rows.extend(options.group("own-dialect", 100, prepare, |project, is_peer, samples| {
        if is_peer { Ok(()) } else { work::own_dialect(&options.server, project, samples) }
    })?);
    if options.includes("endurance") {
        for (stage, megabytes) in work::endurance(&options.server, &documents::functions(100_000))? {
            println!("{:16} {stage:32} {megabytes:9.1}", "endurance");
        }
    }
    println!("{} of {} rows are marked", rows.iter().filter(|row| row.verdict().is_some()).count(), rows.len());
    options.chart.as_ref().map_or(Ok(()), |path| Ok(fs::write(path, chart::draw(&rows))?))
}

impl Options {
    fn includes(&self, group: &str) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|chosen| chosen == group)
    }

    /// Measures ours at both sizes and the peer at the larger, in turn, and prints the rows.
    fn group<T>(
        &self,
        group: &'static str,
        size: usize,
        prepare: impl Fn(usize) -> Result<T>,
        measure: impl Fn(&T, bool, &mut Samples) -> Result<()>,
    ) -> Result<Vec<Row>> {
        if !self.includes(group) {
            return Ok(Vec::new());
        }
        let inputs = [prepare(size)?, prepare(FACTOR * size)?];
        let [mut small, mut large, mut peer] = <[Samples; 3]>::default();
        for _ in 0..self.rounds {
            measure(&inputs[0], false, &mut small)?;
            measure(&inputs[1], false, &mut large)?;
            if !self.alone {
                measure(&inputs[1], true, &mut peer)?;
            }
        }
        let row = |(work, _): &(String, _)| {
            let (small, large) = (small.median(work), large.median(work)?);
            Some(Row { group, work: work.clone(), small, large, peer: peer.median(work) })
        };
        Ok(large.0.iter().filter_map(row).inspect(Row::print).collect())
    }
}

impl Samples {
    fn time(&mut self, work: &str, time: Duration) {
        self.add(work, time.as_secs_f64() * 1000.0);
    }

    fn add(&mut self, work: &str, figure: f64) {
        match self.0.iter_mut().find(|(known, _)| known == work) {
            Some((_, figures)) => figures.push(figure),
            None => self.0.push((work.to_owned(), vec![figure])),
        }
    }

    fn median(&self, work: &str) -> Option<f64> {
        let mut figures = self.0.iter().find(|(known, _)| known == work)?.1.clone();
        figures.sort_by(f64::total_cmp);
        Some(figures[figures.len() / 2])
    }
}

impl Row {
    /// What is wrong with the figures, if anything.
    fn verdict(&self) -> Option<&'static str> {
        if self.work.starts_with(work::INTERRUPTING) {
            return (self.large > work::FRAME.as_secs_f64() * 1000.0).then_some("WAITS");
        }
        let allowed = if self.work == work::KEYSTROKE { MAX_KEYSTROKE_GROWTH } else { MAX_GROWTH };
        (self.large > allowed * self.small?).then_some("GROWS")
    }

    fn print(&self) {
        let Row { group, work, small, large, peer } = self;
        let peer = peer.map_or(String::new(), |peer| format!("{peer:9.1} {:6.1}x", peer / large));
        let verdict = self.verdict().unwrap_or_default();
        let (small, growth) =
            small.map(|small| (format!("{small:.2}"), format!("{:.1}x", large / small))).unwrap_or_default();
        println!("{group:16} {work:32} {small:>9} {large:9.2} {growth:>7} {peer} {verdict}");
    }
}
