//! The model's encoder. It writes whatever it is given, and finds an ambiguous value by reading it back.

mod slots;
mod types;

use std::cell::RefCell;
use std::collections::HashMap;

use super::bits::Bits;
use super::layout::*;
use super::scope::Scope;
use super::{Value, read};

/// What protoenc has to do with a value.
#[derive(Debug)]
pub enum Verdict {
    /// `decoded` is the value without what `when` and `skip` leave out. If `may_refuse`, whether it reads back depends
    /// on the bytes after some part of it, and an encoder need not wait for those.
    Encodes { bytes: Vec<u8>, decoded: Value, may_refuse: bool },
    /// With one of these kinds of error.
    Refused(Vec<&'static str>),
    /// It fits its layout, but does not read back.
    Misread(Vec<&'static str>),
}

impl Layout {
    pub fn write(&self, ctx: u8, value: &Value) -> Verdict {
        let known = RefCell::default();
        let mut writer = Writer { layout: self, known: &known, out: Output::default() };
        let decoded = writer.nested(0, value, ctx);
        let Output { bits: Bits { bytes, .. }, refusals, may_refuse } = writer.out;
        // An encoder may meet these before any of the refusals.
        let mut kinds = vec!["Ambiguous"];
        kinds.extend((elements_in(value) > read::FREE_EMPTY_ELEMENTS).then_some("TooLong"));
        if !refusals.is_empty() {
            Verdict::Refused([refusals, kinds].concat())
        } else if self.read_within_a_length(ctx, &bytes).as_ref() == Ok(&decoded) {
            Verdict::Encodes { bytes, decoded, may_refuse }
        } else {
            Verdict::Misread(kinds)
        }
    }
}

fn elements_in(value: &Value) -> usize {
    let own = if let Value::List(items) = value { items.len() } else { 0 };
    own + value.children().iter().map(elements_in).sum::<usize>()
}

#[derive(Clone, Default)]
struct Output {
    bits: Bits,
    refusals: Vec<&'static str>,
    may_refuse: bool,
}

/// What nested values gave, by their address, their context and their first bit's place in its byte. Without it, each
/// level would repeat those inside it.
type Known = RefCell<HashMap<(*const Value, u8, usize), (Output, Value)>>;

/// Each method that takes a value returns the one that a decoder should find.
struct Writer<'a> {
    layout: &'a Layout,
    known: &'a Known,
    out: Output,
}

impl Writer<'_> {
    fn require(&mut self, holds: bool, kind: &'static str) {
        self.out.refusals.extend((!holds).then_some(kind));
    }

    fn limit(&mut self, limits: Limits, amount: usize) {
        self.out.refusals.extend(limits.check(amount).err());
    }

    fn at(&self) -> usize {
        self.out.bits.len
    }

    fn int(&mut self, int: Int, number: i128, scope: Scope<'_>) {
        self.require(int.holds(number), "OutOfRange");
        let (bits, number) = (&mut self.out.bits, number.clamp(int.range().0, int.range().1));
        match int {
            _ if int.is_loose() => int.bits(number, scope.lsb_first).into_iter().for_each(|bit| bits.push(bit)),
            Int::Fixed { .. } if !int.is_in_word() => bits.put(&scope.ordered(&int.bytes(number))),
            _ => {
                bits.put(&int.bytes(number));
                int.merge(number, &mut bits.bytes, scope);
            }
        }
    }

    /// The number that stands for a length, a count or an offset.
    fn raw(&mut self, prefix: Prefix, amount: usize) -> i128 {
        let raw = |amount: usize| (amount / prefix.unit) as i128 + prefix.bias;
        let width = |own: &usize| prefix.int.bytes(raw(amount + own)).len();
        let amount = amount + if prefix.includes_self { (1..).find(|own| width(own) <= *own).unwrap() } else { 0 };
        self.limit(prefix.limits, amount);
        self.require(amount.is_multiple_of(prefix.unit), "Mismatch");
        self.require(raw(amount) >= 0, "TooShort");
        self.require(raw(amount) <= prefix.int.range().1, "TooLong");
        raw(amount).clamp(0, prefix.int.range().1)
    }

    fn with_len<T>(&mut self, prefix: Prefix, scope: Scope<'_>, payload: impl FnOnce(&mut Self) -> T) -> T {
        let at = self.at();
        self.int(prefix.int, 0, scope);
        let (start, result) = (self.at(), payload(self));
        let len = self.out.bits.fill_up(start, 1);
        let (raw, bytes) = (self.raw(prefix, len), self.out.bits.since(start).into_owned());
        self.out.bits.truncate(at);
        self.int(prefix.int, raw, scope);
        self.out.bits.put(&bytes);
        result
    }

    fn fill(&mut self, fillers: &[Filler], scope: Scope<'_>) {
        for filler in fillers {
            match filler {
                Filler::Magic(magic) => self.out.bits.put(&scope.magic(magic)),
                _ => self.out.bits.zeros(scope.width(filler, self.at())),
            }
        }
    }
}
