//! What a value gets from its type and from other fields, as opposed to its own attributes.

use crate::expr::Scope;
use crate::model::{Codec, Order, Packing, Place};

#[derive(Clone)]
pub struct Around<'a> {
    pub scope: Scope<'a>,
    pub order: Order,
    pub packing: Packing,
    /// Whether its plain numbers take their bytes from the cursor.
    pub flows: bool,
    /// Whether a length encloses it, so that it may take all the bytes that are left.
    pub open: bool,
    /// Whether the length of its type ends with it.
    pub is_last: bool,
    /// The computed fields that hold its count and its tag.
    pub counted_by: Option<usize>,
    pub tagged_by: Option<usize>,
    /// Reserved bits before and after its integer, with which that makes up whole bytes.
    pub reserved: (u32, u32),
    /// Its type, as far as the spelling of its field's tells.
    pub ty: Option<syn::Type>,
    /// The [`Codec::Fill`] that follows it, and ends it if it has no end of its own.
    pub fill: Option<Codec>,
    /// The [`Codec::Entry`] that is its own layout.
    pub entry: Option<Codec>,
}

impl Around<'_> {
    /// The place of a list that has a count or a terminator: open if a length ends with it.
    pub fn end(&self) -> Place {
        if self.open || self.is_last { Place::Open } else { Place::Closed }
    }

    /// The codec of a value that has no attributes.
    pub fn plain(&self) -> Codec {
        if let Some(entry) = &self.entry {
            return entry.clone();
        }
        let order = self.order.clone();
        Codec::Plain(
            if self.flows { Order::Flowing(order.into(), self.packing.lsb_first) } else { order },
            self.place(),
        )
    }

    pub fn place(&self) -> Place {
        match self.tagged_by {
            Some(field) => Place::External { field, is_open: self.open },
            None if self.open => Place::Open,
            None => Place::Closed,
        }
    }
}
