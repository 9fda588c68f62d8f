//! The small parts of attributes: integers, rules, fillers and expressions.

use super::boundaries::Flow;
use super::{Generator, Place};
use crate::model::layout::*;

pub const INTEGERS: [Scalar; 9] = [
    Scalar::new("u8", 8),
    Scalar::new("u16", 16),
    Scalar::new("u32", 32),
    Scalar::new("u64", 64),
    Scalar::new("i8", 8),
    Scalar::new("i16", 16),
    Scalar::new("i32", 32),
    Scalar::new("i64", 64),
    Scalar::new("i128", 128),
];
pub const U8: Scalar = INTEGERS[0];
pub const BOOL: Scalar = Scalar::new("bool", 8);
const BYTE_TAGS: [(usize, &str); 4] = [(1, "[u8; 1]"), (3, "[u8; 3]"), (4, "[u8; 4]"), (12, "[u8; 12]")];

/// The smallest Rust integer that holds every value of `int`.
pub fn holder_of(int: Int) -> Scalar {
    let holds = |scalar: &Scalar| scalar.holds(int.range().0) && scalar.holds(int.range().1);
    match int {
        Int::Bytes(len) => Scalar::new(BYTE_TAGS.iter().find(|(size, _)| *size == len).unwrap().1, 8 * len as u32),
        Int::Ascii(..) => INTEGERS[7],
        _ => INTEGERS.into_iter().find(holds).unwrap(),
    }
}

impl Generator {
    pub(super) fn maybe<T>(&mut self, one_in: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.dice.one_in(one_in).then(|| make(self))
    }

    pub(super) fn fixed_int(&mut self) -> Int {
        let bits = self.dice.pick(&[8, 8, 8, 16, 16, 24, 32, 32, 64]);
        Int::Fixed { bits, signed: self.dice.one_in(4), run: Run::default() }
    }

    pub(super) fn int(&mut self) -> Int {
        let varints = [Int::Leb128, Int::Leb128, Int::Zigzag, Int::Lenenc, Int::Quic, Int::Escaped];
        match self.dice.below(12) {
            0..=3 => self.dice.pick(&varints),
            4 => {
                let digits = [Digits::Width(2), Digits::Width(6), Digits::Until(b"\r\n"), Digits::Until(b"\0")];
                Int::Ascii(self.dice.pick(&digits), self.dice.pick(&[10, 10, 16, 8, 36]))
            }
            _ => self.fixed_int(),
        }
    }

    /// One of a few bits, which still holds a small number.
    pub(super) fn narrow_int(&mut self) -> Int {
        Int::Fixed {
            bits: self.dice.pick(&[3, 4, 4, 5, 6, 7, 9, 12, 13]),
            signed: self.dice.one_in(6),
            run: Run::default(),
        }
    }

    /// One that may start and end anywhere.
    pub(super) fn loose_int(&mut self, place: &Place) -> Int {
        match self.dice.below(10) {
            0 | 1 if place.flow == Some(Flow::FromTop) => {
                self.dice.pick(&[Int::Golomb, Int::Golomb, Int::SignedGolomb])
            }
            2 => Int::unsigned(self.dice.pick(&[1, 1, 2, 33, 63])),
            3 => self.fixed_int(),
            _ => self.narrow_int(),
        }
    }

    /// One for a prefix, a flag or a computed field.
    pub(super) fn int_in(&mut self, place: &Place) -> Int {
        if !place.is_loose {
            return self.int();
        }
        Some(self.loose_int(place)).filter(|int| int.range().1 >= 3).unwrap_or(Int::unsigned(2))
    }

    pub(super) fn tag_int(&mut self, place: &Place) -> Int {
        if !place.is_loose && self.dice.one_in(5) {
            Int::Bytes(self.dice.pick(&BYTE_TAGS).0)
        } else {
            self.int_in(place)
        }
    }

    pub(super) fn magic(&mut self) -> Magic {
        if !self.dice.one_in(4) {
            return Magic { bytes: self.dice.marker(), is_number: false };
        }
        Magic { bytes: (0..self.dice.pick(&[1, 2, 2, 4, 8])).map(|_| self.dice.byte()).collect(), is_number: true }
    }

    pub(super) fn limits(&mut self) -> Limits {
        Limits {
            min: self.maybe(8, |it| 1 + it.dice.below(2)),
            max: self.maybe(5, |it| it.dice.pick(&[3, 8, 40, 254])),
        }
    }

    pub(super) fn count(&mut self, place: &Place) -> Prefix {
        let (unit, bias) = (self.maybe(10, |_| 2), self.maybe(6, |it| it.dice.pick(&[1, 1, 5, -1])));
        let plain = Prefix::plain(self.int_in(place));
        Prefix { unit: unit.unwrap_or(1), bias: bias.unwrap_or(0), limits: self.limits(), ..plain }
    }

    pub(super) fn len(&mut self, place: &Place) -> Prefix {
        let prefix = self.count(place);
        let int = if place.aligns && !prefix.int.is_fixed() { self.fixed_int() } else { prefix.int };
        Prefix { int, includes_self: !int.is_loose() && self.dice.one_in(4), ..prefix }
    }

    pub(super) fn condition(&mut self, place: &Place) -> Option<Expr> {
        let operand = (!place.operands.is_empty()).then(|| self.dice.pick(&place.operands))?;
        Some(Expr::Remainder(operand, self.dice.pick(&[2, 3, 5])))
    }

    pub(super) fn size(&mut self, place: &Place) -> Expr {
        let constant = Expr::Constant(self.dice.pick(&[0, 1, 2, 3, 4, 17]));
        self.maybe(2, |it| it.condition(place)).flatten().unwrap_or(constant)
    }

    pub(super) fn order(&mut self, place: &Place) -> Order {
        let fixed = self.dice.pick(&[Order::Big, Order::Big, Order::Little, Order::Little, Order::Native]);
        self.maybe(4, |it| it.condition(place)).flatten().map_or(fixed, Order::BigIf)
    }

    pub(super) fn add_fillers(&mut self, slot: &mut Slot, place: &Place) {
        let mut three = || {
            let bits = self.maybe(8, |it| Filler::Bits(1 + it.dice.below(11) as u32)).filter(|_| place.is_loose);
            let byte = self.maybe(12, |_| Filler::Align(1)).filter(|_| place.is_loose);
            let align = self.maybe(5, |it| Filler::Align(it.dice.pick(&[2, 3, 4, 8]))).filter(|_| place.aligns);
            (
                self.maybe(14, |it| Filler::Pad(it.size(place))).or(bits),
                align.or(byte),
                self.maybe(14, |it| Filler::Magic(it.magic())),
            )
        };
        let (pad, align, magic) = three();
        slot.before = [pad, align, magic].into_iter().flatten().collect();
        let (pad, align, magic) = three();
        let align = match align {
            Some(Filler::Align(unit @ 2..)) if !place.is_loose && self.dice.one_in(2) => Some(Filler::AlignOrEnd(unit)),
            align => align,
        };
        slot.after = [magic, pad, align].into_iter().flatten().collect();
    }

    /// Cuts the rest of a bit run of `total` bits, from `start` on, into integers and reserved bits.
    pub(super) fn run(&mut self, start: u32, total: u32) -> Vec<Int> {
        // A cut on a byte boundary would end the run.
        let mut cuts: Vec<_> = (0..1 + self.dice.below(4)).map(|_| self.dice.below(total as usize) as u32).collect();
        cuts.retain(|cut| *cut > start && cut % 8 != 0);
        cuts.extend((start == 0 && cuts.is_empty()).then_some(3));
        cuts.push(total);
        cuts.sort();
        cuts.dedup();
        let (mut ints, mut before, mut pad) = (Vec::new(), start, 0);
        for cut in cuts {
            let bits = cut - before;
            match (self.dice.one_in(5) && pad == 0, ints.last_mut()) {
                (true, _) if cut < total => pad = bits,
                (true, Some(Int::Fixed { run, .. })) => run.pad_after = bits,
                _ => {
                    let run = Run { before, after: total - cut, pad: std::mem::take(&mut pad), pad_after: 0 };
                    ints.push(Int::Fixed { bits, signed: bits > 1 && self.dice.one_in(4), run });
                }
            }
            before = cut;
        }
        ints
    }
}
