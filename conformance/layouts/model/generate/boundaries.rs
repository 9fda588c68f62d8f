//! Where in a byte each field may start, and whether all that needs a byte boundary is sure to have one.

use super::Place;
use crate::model::layout::*;

/// The places in a byte at which something may lie, with one bit for each.
pub type Phases = u8;

pub const BOUNDARY: Phases = 1;
pub const ANYWHERE: Phases = 0xff;

/// The direction in which bits fill a byte.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    FromTop,
    FromBottom,
}

impl Type {
    pub fn flow(&self) -> Option<Flow> {
        match (self.order, self.lsb_first) {
            (Order::Big, false) => Some(Flow::FromTop),
            (Order::Little, true) => Some(Flow::FromBottom),
            _ => None,
        }
    }
}

/// Follows the phases through a type. Each step gives `None` for what the derives may refuse.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    layout: &'a Layout,
    owner: usize,
    is_bits: bool,
    flow: Option<Flow>,
    /// Nothing may depend on the byte boundaries in a length that starts inside a byte, or in a recursive `bits` type.
    is_adrift: bool,
}

fn check(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl<'a> Walk<'a> {
    pub(super) fn new(layout: &'a Layout, place: &Place) -> Self {
        Self {
            layout,
            owner: place.owner,
            is_bits: place.is_bits,
            flow: place.flow,
            is_adrift: place.is_bits && !place.cannot_recurse,
        }
    }

    /// Where the fields end, or the index of the first that is out of place.
    pub fn fields(self, slots: &[Slot], mut at: Phases) -> Result<Phases, usize> {
        for (index, slot) in slots.iter().enumerate() {
            at = self.field(slots, index, slot, at).ok_or(index)?;
        }
        Ok(at)
    }

    fn field(self, slots: &[Slot], index: usize, slot: &Slot, at: Phases) -> Option<Phases> {
        let (mut is_counted, mut is_filled, mut is_whole) = (false, false, false);
        for (own, source) in slots.iter().enumerate().filter_map(|(own, it)| Some((own, it.source()?))) {
            match source {
                Source::Len(first, last) | Source::Checksum(_, first, last) => {
                    let is_sum = matches!(source, Source::Checksum(..));
                    if index == first || (is_sum && index == own) {
                        self.boundary(at)?;
                    }
                    // The reference does not say whether reserved bits after a range are part of it.
                    check(index != last || !slot.after.iter().any(|filler| matches!(filler, Filler::Bits(_))))?;
                    let may_fill = self.is_bits && !is_sum && own <= first;
                    is_filled |= index == last && may_fill;
                    is_whole |= index == last && !may_fill;
                }
                Source::Offset(field) if field == index => is_whole = check(at == BOUNDARY).map(|()| true)?,
                Source::Count(list) => is_counted |= list == index && own < index,
                _ => {}
            }
        }
        self.slot_then(slot, at, is_counted, |end| {
            check(!is_whole || end == BOUNDARY).map(|()| if is_filled { BOUNDARY } else { end })
        })
    }

    fn slot(self, slot: &Slot, at: Phases) -> Option<Phases> {
        self.slot_then(slot, at, false, Some)
    }

    /// `close` is what the ranges that end with the slot do, before the fillers after it.
    fn slot_then(
        mut self,
        slot: &Slot,
        at: Phases,
        is_counted: bool,
        close: impl Fn(Phases) -> Option<Phases>,
    ) -> Option<Phases> {
        let absent = match slot.presence {
            Presence::Always => 0,
            Presence::Skip(_) => return close(at),
            Presence::When(..) | Presence::SomeIf(_) => close(at)?,
            Presence::Trailing => self.boundary(at)?,
        };
        if let Some(order) = slot.order {
            // A number's own byte order does not turn the flow, which leaves it nothing to do for narrower parts.
            let is_number = matches!(slot.content, Content::Number(..)) && !matches!(order, Order::BigIf(_));
            (self.flow, self.is_bits) = (None, self.is_bits && is_number);
        }
        let mut at = self.fillers(&slot.before, at)?;
        let null = match &slot.null {
            None => 0,
            Some(Null::Bytes(_)) => self.boundary(at)?,
            Some(Null::Raw(_)) => self.int(slot.first_int()?, at)?,
            Some(Null::Flag(int)) => {
                at = self.int(*int, at)?;
                at
            }
        };
        let end = self.sized(slot, at, is_counted)?;
        if slot.padded.is_some() {
            self.boundary(at | null | end)?;
        }
        Some(absent | self.fillers(&slot.after, close(end | null)?)?)
    }

    fn boundary(self, at: Phases) -> Option<Phases> {
        check(at == BOUNDARY && !self.is_adrift).map(|()| at)
    }

    /// Whole bytes that may fall anywhere in a `bits` type.
    fn bytes(self, at: Phases) -> Option<Phases> {
        if self.is_bits { Some(at) } else { self.boundary(at) }
    }

    fn fillers(self, fillers: &[Filler], at: Phases) -> Option<Phases> {
        fillers.iter().try_fold(at, |at, filler| match filler {
            Filler::Pad(_) | Filler::Magic(_) => self.bytes(at),
            Filler::Bits(bits) => self.flow.map(|_| at.rotate_left(*bits)),
            Filler::Align(_) | Filler::AlignOrEnd(_) => {
                check(!self.is_adrift && (at == BOUNDARY || self.flow.is_some())).map(|()| BOUNDARY)
            }
        })
    }

    pub fn int(self, int: Int, at: Phases) -> Option<Phases> {
        match int {
            _ if int.is_in_word() => self.boundary(at),
            Int::Fixed { bits, .. } if self.flow.is_some() => Some(at.rotate_left(bits)),
            Int::Fixed { .. } if !int.is_loose() => self.bytes(at),
            Int::Golomb | Int::SignedGolomb => check(self.flow == Some(Flow::FromTop)).map(|()| ANYWHERE),
            _ => self.boundary(at).filter(|_| !int.is_loose()),
        }
    }

    fn prefix(self, prefix: Prefix, at: Phases) -> Option<Phases> {
        self.int(prefix.int, if prefix.includes_self { self.boundary(at)? } else { at })
    }

    fn sized(mut self, slot: &Slot, mut at: Phases, is_counted: bool) -> Option<Phases> {
        match slot.length {
            Length::None => {}
            Length::Prefix(prefix) => {
                at = self.prefix(prefix, at)?;
                self.is_adrift |= at != BOUNDARY;
            }
            Length::Is(_) | Length::Rest(_) => _ = self.boundary(at)?,
        }
        let end = match slot.end {
            End::None | End::CountIs(_) | End::Last(..) => self.content(slot, at)?,
            End::Count(prefix) => self.content(slot, self.int(prefix.int, at)?)?,
            End::Cstr(_) | End::Until(..) | End::NulPadded(_) => self.boundary(at | self.content(slot, at)?)?,
        };
        if slot.zeros.is_some() {
            self.boundary(at | end)?;
        }
        if let (Content::List(_, element), End::None, false) = (&slot.content, &slot.end, is_counted) {
            // Where such a list ends depends on its elements' least width.
            let is_whole = self.slot(element, BOUNDARY) == Some(BOUNDARY);
            check(is_whole || (!self.is_adrift && self.layout.least_bits(element).is_some_and(|bits| bits > 0)))?;
        }
        Some(if let Length::None = slot.length { end } else { at })
    }

    fn content(self, slot: &Slot, at: Phases) -> Option<Phases> {
        match &slot.content {
            Content::Unit | Content::UnknownTag(_) => Some(at),
            Content::Number(Scalar { name: "Flags", .. }, _) => self.boundary(at),
            Content::Number(_, Form::Natural) | Content::Text("String") => self.bytes(at),
            Content::Number(_, Form::Repr(int)) => self.int(*int, at),
            Content::Computed(_, prefix) => self.prefix(*prefix, at),
            Content::Number(_, Form::Decimal | Form::Inverted) | Content::Text(_) | Content::Utf16(_) => {
                self.boundary(at)
            }
            Content::Entry(pair) => self.slot(&pair[1], self.slot(&pair[0], at)?),
            Content::Array(len, element) => {
                self.slot(element, at)?;
                (0..*len).try_fold(at, |at, _| self.slot(element, at))
            }
            Content::List(holder, element) => {
                let mut all = at;
                while let more @ 1.. = self.slot(element, all)? & !all {
                    all |= more;
                }
                let is_flowing = matches!(element.content, Content::Nested(_, ty) if self.layout.types[ty].is_bits);
                match holder {
                    _ if holder.starts_with("List") => self.boundary(at).map(|_| all),
                    _ if is_borrowed(holder) => self.boundary(all).filter(|_| !is_flowing),
                    _ => Some(all),
                }
            }
            Content::Nested(holder, ty) => self.nested(holder, *ty, at),
        }
    }

    fn nested(self, holder: &str, index: usize, at: Phases) -> Option<Phases> {
        let ty = &self.layout.types[index];
        if !ty.is_bits {
            return self.boundary(at);
        }
        check(holder != "Encoded<_>" && ty.flow() == self.flow)?;
        if index == self.owner {
            return Some(ANYWHERE);
        }
        if ty.kind == Kind::Untagged {
            self.boundary(at)?;
        }
        let inner = Self { owner: index, is_bits: true, ..self };
        let start = if let Kind::Tagged(int) = ty.kind { inner.int(int, at)? } else { at };
        ty.bodies.iter().try_fold(0, |all, body| Some(all | inner.fields(&body.fields, start).ok()?))
    }
}
