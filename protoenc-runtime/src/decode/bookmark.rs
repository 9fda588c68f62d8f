//! Coming back to the elements of a list after its message has been decoded.

use super::reader::Owner;
use super::{Input, Mode, Reader, Stack};
use crate::error::{DecodeError, Fault, Names, Site, Step};
use crate::layout::{Jumps, Spare};

/// What the cursor knew at the start of a list. Every `List` holds one, so its numbers are narrow.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark<'de> {
    whole: &'de [u8],
    owner: Owner<'de>,
    names: Names,
    site: u16,
    /// Set only for elements that have bits.
    pub(crate) bits: Spare,
    element: Element,
    depth_left: u32,
    /// Its lowest bit is [`may_repeat`](Self::may_repeat), for which there is no other room.
    stack_left: u32,
}

/// Which element of its field is being read, if any. A path without `alloc` has no indexes, so there it is nothing.
#[derive(Clone, Copy)]
pub(crate) struct Element(#[cfg(feature = "alloc")] u32);

impl Element {
    pub(crate) const NONE: Self = Self::at(usize::MAX);

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(not(feature = "alloc"), allow(unused_variables))]
    pub(crate) const fn at(index: usize) -> Self {
        Self(
            #[cfg(feature = "alloc")]
            if index < u32::MAX as usize { index as u32 } else { u32::MAX },
        )
    }
}

impl<'de, M: Mode> Input<'de, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bookmark(&self) -> Bookmark<'de> {
        let Reader { whole, owner, depth_left, stack, .. } = self.reader;
        let (Site { names, number: site, .. }, element) = (self.site, self.element);
        let stack_left = u32::try_from(stack.left).unwrap_or(u32::MAX);
        let stack_left = stack_left & !1 | u32::from(self.reader.notes.jumps.may_repeat());
        Bookmark { whole, owner, names, site, bits: Spare::default(), element, depth_left, stack_left }
    }
}

impl<'de> Bookmark<'de> {
    /// A cursor on `rest`, which is a part of the same input and can get no longer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resume<M: Mode>(self, rest: &'de [u8], mode: M) -> Input<'de, M> {
        let mut reader = Reader::new(self.whole, self.depth_left, Stack::new(self.stack_left as usize), self.owner);
        (reader.rest, reader.lengths, reader.notes.jumps) = (rest, 1, Jumps::deferred(self.may_repeat()));
        let mut input = Input::new(reader, mode);
        input.site = self.site();
        input
    }

    /// The same for bytes that have been checked. They may not be refused now for taking more stack than they did then.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn reread<M: Mode>(self, rest: &'de [u8], mode: M) -> Input<'de, M> {
        let mut input = self.resume(rest, mode);
        input.reader.stack = input.reader.stack.unmeasured();
        input.reader.notes.jumps = Jumps::checked(self.may_repeat());
        input
    }

    /// As [`Jumps::may_repeat`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn may_repeat(self) -> bool {
        self.stack_left & 1 == 1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn site(self) -> Site {
        let mut site = Site::first(self.names);
        site.number = self.site;
        site
    }

    /// Adds the list's own place to the path of an error.
    #[cold]
    pub(crate) fn enclose(self, mut error: DecodeError) -> DecodeError {
        #[cfg(feature = "alloc")]
        if self.element.0 != Element::NONE.0 {
            error.path_mut().enclose(Step::Index(self.element.0 as usize));
        }
        let Element(..) = self.element;
        error.path_mut().enclose(Step::Site(self.site()));
        error
    }
}
