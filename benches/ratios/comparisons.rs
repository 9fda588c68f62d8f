//! What the README and its chart show: derived code on varied data, beside the fastest peer with the same bytes.

use protoenc_benches::{Kind, Outcome};

/// The work, protoenc's contender in it, and what its label adds to the title.
///
/// A contender belongs here if its type is derived, its data varies, and it checks whatever its peer checks. MySQL's
/// rows are derived around a hand-written codec, so their labels say so; the binary row's decoder is not derived at all.
const SHOWN: &[(&str, &str, &str)] = &[
    ("encode/row_description_varied", "protoenc", ""),
    ("encode/data_row", "protoenc", ""),
    ("encode/typed_row", "protoenc", ""),
    ("encode/bind", "protoenc", ""),
    ("encode/column_definition", "protoenc", ""),
    ("encode/mysql_text_row", "protoenc", ", custom codec"),
    ("encode/mysql_binary_row", "protoenc", ", custom codec"),
    ("encode/kafka_metadata", "protoenc", ""),
    ("encode/header", "protoenc", ""),
    ("encode/u32_array", "protoenc", ""),
    ("encode/ipv4_header", "protoenc", ""),
    ("encode/ipv4_packet", "protoenc", ""),
    ("encode/varints", "protoenc", ""),
    ("encode/mqtt", "protoenc", ""),
    ("decode/row_description_varied", "protoenc, `Lazy`, `&str` names", ", as a `Lazy`"),
    ("decode/row_description_varied", "protoenc, `Vec`, `&str` names", ", into a `Vec`"),
    ("decode/row_description_varied", "protoenc, `List`, `&str` names", ", as a `List`"),
    ("decode/data_row", "protoenc, `Lazy`", ", as a `Lazy`"),
    ("decode/data_row", "protoenc, `Vec`", ", into a `Vec`"),
    ("decode/data_row", "protoenc, `List`", ", as a `List`"),
    ("decode/bind", "protoenc, UTF-8 names", ""),
    ("decode/column_definition", "protoenc, known values only", ""),
    ("decode/mysql_text_row", "protoenc, `Lazy`", ", as a `Lazy`"),
    ("decode/mysql_text_row", "protoenc, `List`", ", as a `List`"),
    ("decode/kafka_metadata", "protoenc, `List`", ", as `List`s"),
    ("decode/kafka_metadata", "protoenc, `Vec`", ", into `Vec`s"),
    ("decode/u32_array", "protoenc", ""),
    ("decode/ipv4_header", "protoenc", ""),
    ("decode/ipv4_packet", "protoenc", ""),
    ("decode/varints", "protoenc", ""),
    ("decode/mqtt", "protoenc", ""),
];

pub struct Comparison {
    pub verb: &'static str,
    pub work: String,
    pub peer: &'static str,
    /// How many times as fast as `peer` protoenc is.
    pub ratio: f64,
    /// The same against unchecked pointers, where they compete.
    pub unchecked_ratio: Option<f64>,
}

impl Comparison {
    pub fn is_loss(&self) -> bool {
        self.ratio < 1.0
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.verb, self.work)
    }

    pub fn times(&self) -> String {
        times(self.ratio)
    }
}

/// A loss is never rounded up to a draw.
pub fn times(ratio: f64) -> String {
    match ratio {
        ..1.0 => format!("{:.2}×", ratio.min(0.99)),
        ..1.1 => format!("{ratio:.2}×"),
        _ => format!("{ratio:.1}×"),
    }
}

/// The comparisons of the work that was run.
pub fn select(outcomes: &[(&str, Outcome)]) -> Vec<Comparison> {
    let compare = |&(name, contender, suffix): &(&str, &str, &str)| {
        assert!(crate::workloads::all().iter().any(|plan| plan.0 == name), "no work is named {name}");
        let (_, Outcome { title, costs }) = outcomes.iter().find(|outcome| outcome.0 == name)?;
        let own = costs.iter().find(|(entry, _)| entry.name == contender);
        let (_, own) = own.unwrap_or_else(|| panic!("{name} has no contender named {contender}"));
        let fastest = |kind| costs.iter().filter(|(entry, _)| entry.kind == kind).min_by(|a, b| a.1.total_cmp(&b.1));
        let (peer, cost) = fastest(Kind::Peer).unwrap_or_else(|| panic!("{name} has no peer"));
        Some(Comparison {
            verb: if name.starts_with("encode") { "Encode" } else { "Decode" },
            work: format!("{title}{suffix}"),
            peer: peer.name,
            ratio: cost / own,
            unchecked_ratio: fastest(Kind::Unchecked).map(|(_, cost)| cost / own),
        })
    };
    SHOWN.iter().filter_map(compare).collect()
}
