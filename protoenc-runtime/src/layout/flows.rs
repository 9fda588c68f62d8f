//! The flows of a body's parts, and the compile errors for those that do not fit together.

use super::Flow;
use super::flow::{BOUNDARY, PLACES, Places, places};

const UNALIGNED: &str = "may start inside a byte, but needs a byte boundary: give it `align = 1`";
const OR_BITS: &str = "; or, for a number or magic, give its type `bits`";
const CROSSES: &str =
    "may cross a byte boundary, so its bits need a direction: make the type `big`, or `little, lsb_first`";
const OTHER_ORDER: &str = "shares a byte with bits that flow the other way: a `bits` type and the run that it joins must \
                           both be `big`, or both be `little, lsb_first`";
const UNFINISHED: &str =
    "may end inside a byte, and nothing follows: give it `align_after = 1`, or give its type `bits`";

/// What a type declares about its bits.
#[derive(Clone, Copy)]
pub struct Declared {
    pub is_bits: bool,
    /// Whether it lets bits flow from the top of a byte, and from the bottom.
    pub directions: [bool; 2],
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

    /// Any one of them.
    pub const fn any(&self) -> Flow {
        let (mut any, mut index) = (if N == 0 { Flow::EMPTY } else { self.0[0] }, 1);
        while index < N {
            (any, index) = (any.or(self.0[index]), index + 1);
        }
        any
    }

    /// Whether the part `index` always starts on a boundary, given that the first does.
    pub const fn is_aligned(&self, index: usize) -> bool {
        let (mut starts, mut earlier) = (BOUNDARY, 0);
        while earlier < index {
            (starts, earlier) = (self.0[earlier].after(starts), earlier + 1);
        }
        starts == BOUNDARY
    }

    /// The first part that is wrong if the body starts in `starts`, and what to say about it.
    const fn mistake(&self, mut starts: Places, declared: Declared) -> Option<(usize, [&'static str; 2])> {
        let [top, bottom] = declared.directions;
        let allowed = BOUNDARY | if top { places(false) } else { 0 } | if bottom { places(true) } else { 0 };
        let mut index = 0;
        while index < N {
            let (flow, other) = (&self.0[index], places(starts & places(true) <= BOUNDARY) & !BOUNDARY);
            let ends = flow.after(starts);
            if ends == 0 || ends & !allowed != 0 {
                let message = match flow.after(BOUNDARY) {
                    _ if ends != 0 || (flow.has_bits && flow.after(other) != 0) => [OTHER_ORDER, ""],
                    1.. if flow.has_bits && !declared.is_bits && flow.lead > 0 && top == bottom => [CROSSES, ""],
                    _ => [UNALIGNED, if declared.is_bits { "" } else { OR_BITS }],
                };
                return Some((index, message));
            }
            (starts, index) = (ends, index + 1);
        }
        if declared.is_bits || starts == BOUNDARY { None } else { Some((N - 1, [UNFINISHED, ""])) }
    }

    /// Makes it a compile error unless each part can start where the one before it ends. `names` has a word for each.
    #[track_caller]
    pub const fn check(&self, declared: Declared, names: &str) {
        let Some((part, message)) = self.mistake(BOUNDARY, declared) else { return };
        // A `bits` type may be meant to start in one place only.
        let mut start = 1;
        while declared.is_bits && start < PLACES {
            if self.mistake(1 << start, declared).is_none() {
                return;
            }
            start += 1;
        }
        if !self.from(0).is_reported {
            let mut sentence = Sentence([0; 400], 0);
            sentence.add(b"`").add(word(names, part)).add(b"` ").add(message[0].as_bytes()).add(message[1].as_bytes());
            panic!("{}", sentence.as_str());
        }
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
