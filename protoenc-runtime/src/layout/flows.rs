//! The flows of a body's parts, and the compile errors for those that do not fit together.

use super::Flow;
use super::flow::{BOUNDARY, PLACES, Places, Role, places};

const UNALIGNED: &str = "may start inside a byte, but needs a byte boundary: give it `align = 1`, or the field before it \
                         `align_after = 1`";
const OR_BITS: &str = "; or, for a number or magic, give its type `bits`";
const CROSSES: &str =
    "may cross a byte boundary, so its bits need a direction: make the type `big`, or `little, lsb_first`";
const OTHER_ORDER: &str = "shares a byte with bits that flow the other way: a `bits` type and the run that it joins must \
                           both be `big`, or both be `little, lsb_first`";
const RANGE_START: &str = "may start inside a byte, but begins what a length or a checksum covers: give the field before it \
                           `align_after = 1`";
const RANGE_END: &str = "may end inside a byte, but ends what a length or a checksum covers: give it `align_after = 1`";
const PAYLOAD: &str = "has a length that may end inside a byte, before a payload that needs a byte boundary: give a list a \
                       `count`, or move the length to a field with `len_of`, and give this one `align = 1`";
const BYTEWISE: &str = "has elements that are not whole bytes, so it cannot be a `Lazy`, or end with `until` or with fill: \
                        add `align_after = 1` to its `each(...)`";
const UNFINISHED: &str =
    "may end inside a byte, and nothing follows: give it `align_after = 1`, or give its type `bits`";

/// What a type declares about its bits.
#[derive(Clone, Copy)]
struct Declared {
    is_bits: bool,
    /// The places that its order lets bits reach.
    places: Places,
}

/// The flows of a type's parts, or of an enum's variants, in order.
pub struct Flows<const N: usize>(pub [Flow; N]);

impl<const N: usize> Flows<N> {
    /// The parts from `first` on, one after the other.
    pub const fn from(&self, first: usize) -> Flow {
        let (mut sum, mut index) = (Flow::EMPTY, N);
        while index > first {
            index -= 1;
            sum = self.0[index].then(sum);
        }
        sum
    }

    /// The [`lead`](Flow::lead) of those.
    pub const fn lead(&self, mut first: usize) -> u32 {
        let mut lead = 0u32;
        while first < N {
            lead = lead.saturating_add(self.0[first].lead);
            first = if self.0[first].is_exact { first + 1 } else { N };
        }
        lead
    }

    /// Any one of them.
    pub const fn any(&self) -> Flow {
        let (mut any, mut index) = (if N == 0 { Flow::EMPTY } else { self.0[0] }, 1);
        while index < N {
            (any, index) = (any.or(self.0[index]), index + 1);
        }
        any
    }

    /// `lsb_first` if the part `index` may start inside a byte, given that the first does not.
    pub const fn shift(&self, index: usize, lsb_first: bool) -> Option<bool> {
        let (mut starts, mut earlier) = (BOUNDARY, 0);
        while earlier < index {
            (starts, earlier) = (self.0[earlier].after(starts), earlier + 1);
        }
        if starts == BOUNDARY { None } else { Some(lsb_first) }
    }

    /// The first part that is wrong if the body starts in `starts`, and what to say about it.
    const fn mistake(&self, mut starts: Places, declared: Declared) -> Option<(usize, [&'static str; 2])> {
        let mut index = 0;
        while index < N {
            let (flow, ends) = (&self.0[index], self.0[index].after(starts));
            if ends == 0 || ends & !declared.places != 0 {
                let other_way = places(starts & places(true) <= BOUNDARY) & !BOUNDARY;
                let message = match flow.role {
                    Role::RangeStart => [RANGE_START, ""],
                    Role::RangeEnd => [RANGE_END, ""],
                    Role::Payload if flow.after_any() == 0 => [PAYLOAD, ""],
                    _ if flow.after_any() == 0 && flow.is_anchored => {
                        [if flow.has_bits { OTHER_ORDER } else { BYTEWISE }, ""]
                    }
                    _ if ends != 0 || flow.after(other_way) != 0 => [OTHER_ORDER, ""],
                    _ if flow.has_bits && !flow.is_anchored => [CROSSES, ""],
                    _ => [UNALIGNED, if declared.is_bits { "" } else { OR_BITS }],
                };
                return Some((index, message));
            }
            (starts, index) = (ends, index + 1);
        }
        if declared.is_bits || starts == BOUNDARY { None } else { Some((N - 1, [UNFINISHED, ""])) }
    }
}

/// Makes it a compile error unless each part can start where the one before it ends. The type's bits may flow from the
/// `top` of a byte or from the `bottom`, and `names` has a word for each part.
#[track_caller]
pub const fn check_flows<const N: usize>(flows: &Flows<N>, is_bits: bool, [top, bottom]: [bool; 2], names: &str) {
    let declared = Declared { is_bits, places: places(!top) | places(bottom) };
    let Some((part, message)) = flows.mistake(BOUNDARY, declared) else { return };
    // A `bits` type may be meant to start in one place only.
    let mut start = 1;
    while is_bits && start < PLACES {
        if declared.places & 1 << start != 0 && flows.mistake(1 << start, declared).is_none() {
            return;
        }
        start += 1;
    }
    if !flows.from(0).is_reported() {
        let mut sentence = Sentence([0; 400], 0);
        sentence.add(b"`").add(word(names, part)).add(b"` ").add(message[0].as_bytes()).add(message[1].as_bytes());
        panic!("{}", sentence.as_str());
    }
}

/// The word with this index among words that each end in a space.
const fn word(words: &str, mut index: usize) -> &[u8] {
    let (mut rest, mut len) = (words.as_bytes(), 0);
    while rest[len] != b' ' || index > 0 {
        if rest[len] == b' ' {
            (rest, len, index) = (rest.split_at(len + 1).1, 0, index - 1);
        } else {
            len += 1;
        }
    }
    rest.split_at(len).0
}

/// A constant can panic with only one string.
struct Sentence([u8; 400], usize);

impl Sentence {
    const fn add(&mut self, mut bytes: &[u8]) -> &mut Self {
        while let ([byte, rest @ ..], true) = (bytes, self.1 < self.0.len()) {
            (self.0[self.1], self.1, bytes) = (*byte, self.1 + 1, rest);
        }
        self
    }

    const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.0.split_at(self.1).0) {
            Ok(text) => text,
            Err(_) => UNALIGNED,
        }
    }
}
