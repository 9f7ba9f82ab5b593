//! Draws the ratios to the peer as bars on a logarithmic scale.

use std::fmt::Write;

use super::{Row, work};

const GROUPS: [&str; 4] = ["functions", "network", "llvm-blocks", "locations"];
const WORK: [&str; 5] = ["open", work::KEYSTROKE, work::MEMORY, "check", "opt --canonicalize"];

const LEFT: f64 = 250.0;
const DECADE: f64 = 110.0;
const LINE: usize = 20;

pub(super) fn draw(rows: &[Row]) -> String {
    let rows =
        WORK.iter().flat_map(|work| rows.iter().filter(move |row| row.work == *work && GROUPS.contains(&row.group)));
    let ratios: Vec<_> = rows.filter_map(|row| Some((row, row.peer? / row.large))).collect();
    let bottom = LINE * (ratios.len() + 2);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="{LINE}" font-weight="bold">MLIR's time or memory divided by mlir-analyzer's, at 100,000 lines</text>
"##,
        bottom + 2 * LINE
    );
    for power in 0..=4 {
        let (x, label) = (LEFT + DECADE * f64::from(power), 10u32.pow(power));
        _ = writeln!(svg, r##"<path d="M{x} {}V{bottom}" stroke="#ddd"/>"##, 2 * LINE);
        _ = writeln!(svg, r#"<text x="{x}" y="{}" text-anchor="middle">{label}x</text>"#, bottom + LINE);
    }
    for (index, (Row { group, work, .. }, ratio)) in ratios.into_iter().enumerate() {
        let (y, width) = (LINE * (index + 3) - 5, DECADE * ratio.log10().max(0.0));
        _ = writeln!(svg, r#"<text x="{}" y="{y}" text-anchor="end">{work}: {group}</text>"#, LEFT - 8.0);
        _ = writeln!(svg, r##"<rect x="{LEFT}" y="{}" width="{width:.0}" height="14" fill="#3572a5"/>"##, y - 12);
        let digits = usize::from(ratio < 10.0);
        _ = writeln!(svg, r#"<text x="{:.0}" y="{y}">{ratio:.digits$}x</text>"#, LEFT + width + 6.0);
    }
    svg + "</svg>\n"
}
