//! The README's chart: one bar for each comparison.

use crate::comparisons::Comparison;

const WIDTH: f64 = 900.0;
const LABELS: f64 = 420.0;
const LONGEST_BAR: f64 = 290.0;
const TOP: f64 = 62.0;
const ROW: f64 = 22.0;
/// Longer bars are cut here, so that one allocating peer does not flatten the rest.
const LARGEST_RATIO: f64 = 8.0;

pub fn draw(comparisons: &[Comparison]) -> String {
    let scale = LONGEST_BAR / LARGEST_RATIO;
    let mut bars = String::new();
    let mut y = TOP;
    for comparison in comparisons {
        let length = comparison.ratio.min(LARGEST_RATIO) * scale;
        let (colour, verdict) = match comparison.verb {
            _ if comparison.is_loss() => ("#cf222e", ": slower"),
            "Encode" => ("#0b6bcb", ""),
            _ => ("#1a7f37", ""),
        };
        let (label, ratio, peer) = (escape(&comparison.label()), comparison.times(), escape(comparison.peer));
        let (baseline, label_x, ratio_x) = (y + 12.0, LABELS - 8.0, LABELS + length.max(scale) + 6.0);
        bars += &format!(
            r#"<text x="{label_x}" y="{baseline}" text-anchor="end">{label}</text>
<rect x="{LABELS}" y="{y}" width="{length:.1}" height="16" fill="{colour}"/>
<text x="{ratio_x:.1}" y="{baseline}"><tspan font-weight="bold">{ratio}</tspan> {peer}{verdict}</text>
"#
        );
        y += ROW;
    }
    let (height, level, line_top) = (y + 12.0, LABELS + scale, TOP - 4.0);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="12" fill="#1f2328">
<title>How many times as fast protoenc is as the fastest peer</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">How many times as fast protoenc is as the fastest peer</text>
<text x="16" y="44" fill="#59636e">Derived code, varied data, default release settings. The dashed line is equal speed, and red is a loss. Bars stop at {LARGEST_RATIO}×.</text>
{bars}<path d="M{level} {line_top}V{y}" stroke="#1f2328" stroke-dasharray="3 3"/>
</svg>
"##
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('`', "")
}
