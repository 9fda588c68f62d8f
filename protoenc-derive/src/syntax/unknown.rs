//! What to say about a name that is no attribute where it stands.

use super::attrs::{Position, TABLE};
use crate::errors::{choices, nearest};

/// What other libraries call our attributes, and other likely guesses.
const SYNONYMS: &[(&str, &str)] = &[
    ("be", "big"),
    ("big_endian", "big"),
    ("le", "little"),
    ("little_endian", "little"),
    ("length", "len"),
    ("size", "len"),
    ("bits", "repr"),
    ("if", "when"),
    ("cond", "when"),
    ("id", "tag"),
    ("id_type", "tag_type"),
    ("pad_before", "pad"),
    ("align_before", "align"),
    ("ignore", "skip"),
    ("assert", "validate"),
    ("calc", "value"),
    ("cstring", "cstr"),
    ("context", "ctx"),
];

pub fn message(name: &str, position: Position) -> String {
    let homes: Vec<_> = TABLE
        .iter()
        .filter(|(known, _)| *known == name)
        .flat_map(|(_, positions)| *positions)
        .map(|position| position.name())
        .collect();
    if !homes.is_empty() {
        return format!(
            "`{name}` does not go on {}: it goes on {}",
            position.name(),
            choices(homes.into_iter().map(String::from))
        );
    }
    let here = || TABLE.iter().filter(|(_, positions)| positions.contains(&position)).map(|(known, _)| *known);
    let guesses = here().chain(SYNONYMS.iter().map(|(guess, _)| *guess));
    let ours = |guess| SYNONYMS.iter().find(|(synonym, _)| *synonym == guess).map_or(guess, |(_, ours)| *ours);
    match nearest(name, guesses).map(ours) {
        Some(ours) => format!("unknown attribute `{name}`: did you mean `{ours}`?"),
        None => {
            format!(
                "unknown attribute `{name}`: {} takes `{}`",
                position.name(),
                here().collect::<Vec<_>>().join("`, `")
            )
        }
    }
}
