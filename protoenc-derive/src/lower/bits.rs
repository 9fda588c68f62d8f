//! Collects integers that are not whole bytes into runs.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Lowering;
use crate::model::{BitField, Order};
use crate::syntax::attrs::{ALIGN, COUNT, FLAG, LEN, MAGIC};
use crate::syntax::{Attrs, IntName, Padding, Slot};

/// A run that has not reached a byte boundary yet.
#[derive(Default)]
pub struct BitRun {
    /// Each with its field (`None` for the tag) and its offset in bits.
    members: Vec<(Option<usize>, IntName, u32)>,
    pub bits: u32,
    order: Option<Order>,
    /// The last thing that was added, to point at.
    last: TokenStream,
}

impl BitRun {
    pub fn is_unfinished(&self) -> bool {
        self.bits > 0
    }

    pub fn has_field(&self) -> bool {
        self.members.iter().any(|(field, ..)| field.is_some())
    }

    pub fn reserve(&mut self, bits: u32, at: impl ToTokens) {
        self.bits += bits;
        self.last = at.into_token_stream();
    }

    /// The run takes the byte order of its first integer.
    pub fn add(&mut self, field: Option<usize>, int: &IntName, order: &Order, at: impl ToTokens) {
        self.members.push((field, int.clone(), self.bits));
        self.order.get_or_insert_with(|| order.clone());
        self.reserve(int.kind.bits().unwrap_or(0), at);
    }
}

impl Lowering<'_> {
    /// The members of a run that has reached a byte boundary.
    pub(super) fn finish_run(&self, run: BitRun, lsb_first: bool) -> Vec<BitField> {
        if run.bits > 128 {
            self.errors.at(&run.last, format!("this bit run is {} bits long, but a run is at most 128", run.bits));
        }
        let order = run.order.unwrap_or(Order::Big);
        let locate =
            |(field, int, offset)| BitField { field, int: self.int_in_run(&int, offset, run.bits, &order, lsb_first) };
        run.members.into_iter().map(locate).collect()
    }

    /// Reports a run that has ended short of a byte boundary.
    pub(super) fn report_unfinished(&self, run: &BitRun) {
        let (bits, missing) = (run.bits, 8 - run.bits % 8);
        let fix = if run.has_field() || run.members.is_empty() {
            format!(
                "give the next field `repr = u{missing}`, add `pad_after = u{missing}` here, or give the type `bits`"
            )
        } else {
            format!(
                "give its first field `repr = u{missing}`; or give the enum `bits`; or use `tag_type = u8`, \
                 and `repr = u{bits}` where the enum is a field"
            )
        };
        self.errors.at(&run.last, format!("the bit run ends inside a byte, after {bits} bits: {fix}"));
    }
}

pub fn padding_bits(padding: Option<&Slot<Padding>>) -> u32 {
    match padding.map(|padding| &padding.value) {
        Some(Padding::Bits(bits)) => *bits,
        Some(Padding::Bytes(_)) | None => 0,
    }
}

/// The integer that a value starts with.
pub fn first_int(attrs: &Attrs) -> Option<&IntName> {
    [&attrs.flag, &attrs.len, &attrs.count, &attrs.repr].into_iter().flatten().next().map(|int| &int.value)
}

/// If a value and its own reserved bits make whole bytes, takes those bits out of `attrs` and returns how many lie
/// before and after it. `None` if the value has to share a byte with other fields.
pub fn take_reserved(attrs: &mut Attrs) -> Option<(u32, u32)> {
    let (before, after) = (padding_bits(attrs.pad.as_ref()), padding_bits(attrs.pad_after.as_ref()));
    let Some(bits) = first_int(attrs).and_then(|int| int.kind.bits()) else {
        return (before % 8 == 0 && after % 8 == 0).then_some((0, 0));
    };
    let before = if before % 8 == 0 { 0 } else { before };
    let after = if (before + bits) % 8 == 0 || attrs.has(FLAG | LEN | COUNT) { 0 } else { after };
    let interrupted = (before > 0 && attrs.has(ALIGN | MAGIC)) || (after > 0 && attrs.magic_after.is_some());
    let whole = (before + bits + after) % 8 == 0 && (after > 0 || padding_bits(attrs.pad_after.as_ref()) % 8 == 0);
    if !whole || interrupted || before + bits + after > 128 {
        return None;
    }
    attrs.pad.take_if(|_| before > 0);
    attrs.pad_after.take_if(|_| after > 0);
    Some((before, after))
}
