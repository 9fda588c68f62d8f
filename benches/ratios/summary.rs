//! The README's figures: the range of the wins, and every loss by name.

use protoenc_benches::Table;

use crate::comparisons::{Comparison, times};

pub fn write(comparisons: &[Comparison]) -> String {
    let mut text = String::new();
    for (verb, noun) in [("Encode", "Encoding"), ("Decode", "Decoding")] {
        let all = comparisons.iter().filter(|comparison| comparison.verb == verb);
        let wins: Vec<f64> = all.clone().filter(|comparison| !comparison.is_loss()).map(|win| win.ratio).collect();
        text += &format!("- {noun} beats the fastest peer in {} of {} comparisons", wins.len(), all.count());
        text += &spread(wins).map_or(".\n".into(), |spread| format!(", by {spread}.\n"));
    }
    if let Some(spread) = spread(comparisons.iter().filter_map(|comparison| comparison.unchecked_ratio).collect()) {
        text += &format!("- Beside hand-written code with unchecked pointers, the speed of encoding is {spread}.\n");
    }
    if comparisons.iter().any(Comparison::is_loss) {
        let mut table = Table::new(&["Where protoenc loses", "To"], &["Speed"]);
        for loss in comparisons.iter().filter(|comparison| comparison.is_loss()) {
            table.row([loss.label(), loss.peer.into(), loss.times()]);
        }
        text += &format!("\n{table}");
    }
    text
}

fn spread(mut ratios: Vec<f64>) -> Option<String> {
    ratios.sort_by(f64::total_cmp);
    let (least, most) = (*ratios.first()?, *ratios.last()?);
    let median = ratios[(ratios.len() - 1) / 2].midpoint(ratios[ratios.len() / 2]);
    Some(format!("{} to {} (median {})", times(least), times(most), times(median)))
}
