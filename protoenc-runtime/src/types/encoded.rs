//! Messages that are encoded once.

use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;

use super::prelude::*;
use crate::error::EncodeError;

/// The bytes of a `T`, encoded once and from then on sent as one copy.
///
/// ```
/// use protoenc::{Encoded, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Greeting<'a>(#[wire(cstr)] &'a str);
///
/// // It keeps no borrow of the value.
/// let greeting: Encoded<Greeting<'static>> = Encoded::new(&Greeting(&String::from("hi")))?.cast();
/// let mut out = Vec::new();
/// greeting.encode(&mut out)?;
/// greeting.encode(&mut out)?;
/// assert_eq!(out, b"hi\0hi\0");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
///
/// As a field it stands in for a `T`, and decodes by checking a `T` and keeping a copy of its bytes.
pub struct Encoded<T: ?Sized> {
    bytes: Box<[u8]>,
    checks: Checks,
    message: PhantomData<fn() -> Box<T>>,
}

/// The checks that depend on the message around the bytes, and so are made each time that they are sent.
#[derive(Clone, Copy)]
struct Checks {
    /// Whether a reader will take whatever follows as part of them.
    is_open: bool,
    rivals: Option<Rivals>,
    empties: Empties,
}

impl<T: WireEncode + ?Sized> Encoded<T> {
    /// Encodes `message`.
    pub fn new(message: &T) -> Result<Self, EncodeError>
    where
        T::Context: NoContext,
    {
        Self::new_with(NoContext::NONE, message)
    }

    /// Encodes `message` under a context. The bytes stay the same under whatever context they are sent.
    pub fn new_with(ctx: T::Context, message: &T) -> Result<Self, EncodeError> {
        let (bytes, lookahead, empties) = crate::encode::to_vec(message, ctx)?;
        let checks = Checks { is_open: lookahead.end != usize::MAX, rivals: lookahead.rivals(), empties };
        Ok(Self { bytes: bytes.into(), checks, message: PhantomData })
    }
}

impl<T: ?Sized> Encoded<T> {
    /// The encoded message.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same bytes under another type with the same layout: one without the lifetime or the iterator of the value
    /// that they were made from, so that they can be stored.
    pub fn cast<U: ?Sized>(self) -> Encoded<U> {
        Encoded { bytes: self.bytes, checks: self.checks, message: PhantomData }
    }
}

impl<T: ?Sized> Clone for Encoded<T> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), checks: self.checks, message: PhantomData }
    }
}

impl<T: ?Sized> PartialEq for Encoded<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<T: ?Sized> Eq for Encoded<T> {}

impl<T: ?Sized> core::hash::Hash for Encoded<T> {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

impl<T: ?Sized> AsRef<[u8]> for Encoded<T> {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl<T: ?Sized> fmt::Debug for Encoded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Encoded(b\"{}\")", self.bytes.escape_ascii())
    }
}

impl<T: WireEncode + ?Sized, O, F, C> Encode<Plain<O, F>, C> for Encoded<T> {
    const SHAPE: Shape = Shape::UNKNOWN;
    const MAGIC: &'static [u8] = <T as Encode<Whole, T::Context>>::MAGIC;
    const NAME: Option<Names> = <T as Encode<Whole, T::Context>>::NAME;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Plain<O, F>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let start = out.mark();
        if self.checks.empties.count > 0 {
            out.pin();
        }
        out.put_block(&self.bytes)?;
        out.count_empties(self.checks.empties, start)?;
        if self.checks.is_open {
            out.leave_open(0);
        }
        let Some(rivals) = self.checks.rivals else { return Ok(()) };
        out.leave_undecided(Rivals { start: start + rivals.start, ..rivals })
    }

    /// Under a length of their own, only the elements without bytes are left to check.
    #[inline]
    fn as_bytes(&self, _: Plain<O, F>) -> Option<&[u8]> {
        (self.checks.empties.count == 0).then_some(&self.bytes)
    }
}

#[diagnostic::do_not_recommend]
impl<T: WireEncode + ?Sized> WireEncode for Encoded<T> {
    type Context = ();
}

impl<'de, T: Decode<'de, Whole, C>, O, F, C> Decode<'de, Plain<O, F>, C> for Encoded<T> {
    const SHAPE: Shape = Shape::UNKNOWN;
    const MAGIC: &'static [u8] = T::MAGIC;
    const NAME: Option<Names> = T::NAME;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let (start, rest, before) = (input.mark(), input.rest(), input.reader.notes.empties);
        input.reader.notes.empties = before.restarted();
        let (was_open, outer) = (input.reader.notes.open_within.take(), input.descend()?);
        input.outline(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| input.read_filled::<T, _, _>(Whole::default(), ctx).map(drop),
        )?;
        input.ascend(outer);
        let (end, notes) = (input.mark(), input.reader.notes);
        let empties = notes.empties.since(before, start);
        input.reader.notes.empties = before.then(empties, start);
        input.reader.notes.open_within = was_open.or(notes.open_within);
        let rivals =
            input.reader.open_rivals().filter(|rivals| rivals.start >= start && rivals.reach(input.reader.whole) > end);
        let rivals = rivals.map(|rivals| Rivals { start: rivals.start - start, ..rivals });
        let checks = Checks { is_open: notes.open_within.is_some() || notes.reach > end, rivals, empties };
        Ok(Self { bytes: rest[..end - start].into(), checks, message: PhantomData })
    }
}

#[diagnostic::do_not_recommend]
impl<'de, T: WireDecode<'de>> WireDecode<'de> for Encoded<T> {
    type Context = T::Context;
}
