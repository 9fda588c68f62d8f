//! What to say about a name that is no attribute where it stands.

use super::attrs::{self, TABLE};
use super::roles::Position;
use super::set::AttrSet;
use crate::errors::{choices, nearest};

/// What other libraries call our attributes, and other likely guesses.
const SYNONYMS: &[(&str, AttrSet)] = &[
    ("be", attrs::BIG),
    ("big_endian", attrs::BIG),
    ("le", attrs::LITTLE),
    ("little_endian", attrs::LITTLE),
    ("length", attrs::LEN),
    ("size", attrs::LEN),
    ("id_pat", attrs::TAGS),
    ("if", attrs::WHEN),
    ("cond", attrs::WHEN),
    ("id", attrs::TAG),
    ("id_type", attrs::TAG_TYPE),
    ("pad_before", attrs::PAD),
    ("align_before", attrs::ALIGN),
    ("ignore", attrs::SKIP),
    ("assert", attrs::VALIDATE),
    ("calc", attrs::VALUE),
    ("cstring", attrs::CSTR),
    ("context", attrs::CTX),
    ("pad_size_to", attrs::PADDED),
    ("id_pat", attrs::OTHER),
    ("read_all", attrs::REST),
];

const CONVERT: &str = "name the type that is sent with `via = Wire`; if `From` or `TryFrom` does not convert it, add \
                       `from = |wire| ...` and `into = |value| ...`";
const CODEC: &str = "name a codec with `with = Type`, or convert with `via = Wire`";
const POINT: &str = "declare the offset as a `Computed` field with `offset_of = field, repr = INT`";

/// What other libraries do with one attribute, and we in another way.
const DETOURS: &[(&[&str], &str)] = &[
    (&["map", "try_map", "try_from", "try_into"], CONVERT),
    (&["parse_with", "write_with", "reader", "writer"], CODEC),
    (&["seek_before", "seek_from_start", "offset"], POINT),
];

pub fn message(name: &str, position: Position) -> String {
    if let Some((_, advice)) = DETOURS.iter().find(|(names, _)| names.contains(&name)) {
        return format!("unknown attribute `{name}`: {advice}");
    }
    let homes: Vec<_> = TABLE
        .iter()
        .filter(|row| row.name == name)
        .flat_map(|row| row.positions)
        .map(|position| position.name())
        .collect();
    if name == "bits" && matches!(position, Position::Field | Position::Element) {
        return "`bits` goes on a type that is measured in bits: a field's width is `repr`, as in `repr = u4`".into();
    }
    if !homes.is_empty() {
        return format!(
            "`{name}` does not go on {}: it goes on {}",
            position.name(),
            choices(homes.into_iter().map(String::from))
        );
    }
    let here = || TABLE.iter().filter(|row| row.goes_on(position) && row.attr != attrs::ADVICE).map(|row| row.name);
    let guesses = here().chain(SYNONYMS.iter().map(|(guess, _)| *guess));
    let ours = |guess| {
        SYNONYMS
            .iter()
            .find(|(synonym, _)| *synonym == guess)
            .and_then(|(_, ours)| attrs::names(*ours).next())
            .unwrap_or(guess)
    };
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
