//! The small parts of attributes: integers, rules, fillers and expressions.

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

/// The smallest Rust integer that holds every value of `int`.
pub fn holder_of(int: Int) -> Scalar {
    let holds = |scalar: &Scalar| scalar.holds(int.range().0) && scalar.holds(int.range().1);
    INTEGERS.into_iter().find(holds).unwrap()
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
        if self.dice.one_in(3) { self.dice.pick(&varints) } else { self.fixed_int() }
    }

    pub(super) fn limits(&mut self) -> Limits {
        Limits {
            min: self.maybe(8, |it| 1 + it.dice.below(2)),
            max: self.maybe(5, |it| it.dice.pick(&[3, 8, 40, 254])),
        }
    }

    pub(super) fn count(&mut self) -> Prefix {
        let (unit, bias) = (self.maybe(10, |_| 2), self.maybe(6, |it| it.dice.pick(&[1, 1, 5, -1])));
        Prefix { unit: unit.unwrap_or(1), bias: bias.unwrap_or(0), limits: self.limits(), ..Prefix::plain(self.int()) }
    }

    pub(super) fn len(&mut self, aligns: bool) -> Prefix {
        let prefix = Prefix { includes_self: self.dice.one_in(4), ..self.count() };
        if aligns { Prefix { int: self.fixed_int(), ..prefix } } else { prefix }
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
            let align = self.maybe(5, |it| Filler::Align(it.dice.pick(&[2, 3, 4, 8]))).filter(|_| place.aligns);
            (
                self.maybe(14, |it| Filler::Pad(it.size(place))),
                align,
                self.maybe(14, |it| Filler::Magic(it.dice.marker())),
            )
        };
        let (pad, align, magic) = three();
        slot.before = [pad, align, magic].into_iter().flatten().collect();
        let (pad, align, magic) = three();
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
