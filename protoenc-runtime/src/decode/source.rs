//! An input with its settings, and the two passes over it.

use super::reader::Owner;
use super::{Careful, Decode, Fast, Input, Mode, Reader, Report, Stack, WireDecode};
use crate::error::{DecodeError, DecodeErrorKind, Fault, Outcome, Site, Step};
use crate::layout::{NoContext, SMALL, Whole};

/// Bytes to decode with settings other than the defaults.
///
/// ```
/// use protoenc::{DecodeErrorKind, Source, WireDecode};
///
/// #[derive(WireDecode, Debug)]
/// struct Tree(#[wire(count = u8)] Vec<Tree>);
///
/// let bytes = [1, 1, 0];
/// assert!(Source::new(&bytes).max_depth(3).decode_exact::<Tree>().is_ok());
/// let error = Source::new(&bytes).max_depth(2).decode_exact::<Tree>().unwrap_err();
/// assert_eq!(error.kind(), DecodeErrorKind::TooDeep);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Source<'de> {
    bytes: &'de [u8],
    owner: Owner<'de>,
    max_depth: u32,
    max_stack: Option<usize>,
}

impl<'de> Source<'de> {
    /// How deep derived types may nest unless [`max_depth`](Self::max_depth) says otherwise.
    pub const DEFAULT_MAX_DEPTH: u32 = 128;

    /// A source with the default settings.
    #[inline]
    pub const fn new(bytes: &'de [u8]) -> Self {
        Self { bytes, owner: None, max_depth: Self::DEFAULT_MAX_DEPTH, max_stack: None }
    }

    /// A source whose `Bytes` fields share `bytes` instead of copying from it.
    #[cfg(feature = "bytes")]
    #[inline]
    pub fn shared(bytes: &'de bytes::Bytes) -> Self {
        Self { owner: Some(bytes), ..Self::new(bytes) }
    }

    /// Sets how deep derived types may nest; the outermost one counts.
    #[inline]
    #[must_use]
    pub const fn max_depth(self, max_depth: u32) -> Self {
        Self { max_depth, ..self }
    }

    /// Sets how many bytes of stack a recursive type may take, whatever its depth. More is
    /// [`TooDeep`](DecodeErrorKind::TooDeep) too.
    ///
    /// The default is 8 KiB for each level of [`max_depth`](Self::max_depth), and at least 1 MiB: half of what a new
    /// thread has. The outermost level is not counted.
    ///
    /// ```
    /// use protoenc::{DecodeErrorKind, Source, WireDecode};
    ///
    /// #[derive(WireDecode, Debug)]
    /// struct Tree(#[wire(count = u8)] Vec<Tree>);
    ///
    /// let error = Source::new(&[1; 100]).max_stack(1000).decode::<Tree>().unwrap_err();
    /// assert_eq!(error.kind(), DecodeErrorKind::TooDeep);
    /// ```
    #[inline]
    #[must_use]
    pub const fn max_stack(self, bytes: usize) -> Self {
        Self { max_stack: Some(bytes), ..self }
    }

    /// As [`WireDecode::decode`].
    #[inline]
    pub fn decode<T: WireDecode<'de, Context: NoContext>>(self) -> Result<(T, &'de [u8]), DecodeError> {
        self.decode_with(NoContext::NONE)
    }

    /// As [`WireDecode::decode_exact`].
    #[inline]
    pub fn decode_exact<T: WireDecode<'de, Context: NoContext>>(self) -> Result<T, DecodeError> {
        self.decode_exact_with(NoContext::NONE)
    }

    /// As [`WireDecode::decode_with`].
    #[inline]
    pub fn decode_with<T: WireDecode<'de>>(self, ctx: T::Context) -> Result<(T, &'de [u8]), DecodeError> {
        self.passes(ctx, false)
    }

    /// As [`WireDecode::decode_exact_with`].
    #[inline]
    pub fn decode_exact_with<T: WireDecode<'de>>(self, ctx: T::Context) -> Result<T, DecodeError> {
        self.passes(ctx, true).map(|(value, _)| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn passes<T: WireDecode<'de>>(self, ctx: T::Context, exact: bool) -> Result<(T, &'de [u8]), DecodeError> {
        if SMALL {
            return self.careful(ctx, exact);
        }
        let mut input = self.input(Fast);
        match read(ctx, exact, &mut input) {
            Ok(value) => Ok((value, input.rest())),
            Err(_) => {
                let (limits, was_too_deep) = ((self.max_depth, self.stack_limit()), input.reader.notes.is_too_deep);
                Err(diagnose::<T>(self.bytes, limits, ctx, (exact, was_too_deep)).marked())
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn careful<T: WireDecode<'de>>(self, ctx: T::Context, exact: bool) -> Result<(T, &'de [u8]), DecodeError> {
        let report = Report::new();
        let mut input = self.input(Careful::<true>(&report));
        let Ok(value) = read(ctx, exact, &mut input) else { return Err(report.error(self.bytes.len()).marked()) };
        Ok((value, input.rest()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn input<M: Mode>(self, mode: M) -> Input<'de, M> {
        Input::new(Reader::new(self.bytes, self.max_depth, Stack::new(self.stack_limit()), self.owner), mode)
    }

    #[inline]
    fn stack_limit(self) -> usize {
        const KIB: usize = 1024;
        let levels = usize::try_from(self.max_depth.max(Self::DEFAULT_MAX_DEPTH)).unwrap_or(usize::MAX);
        self.max_stack.unwrap_or(levels.saturating_mul(8 * KIB))
    }
}

/// Says why the fast pass has failed. It takes the settings one by one, so that the fast pass need not store them.
#[cold]
#[inline(never)]
fn diagnose<'de, T: WireDecode<'de>>(
    bytes: &'de [u8],
    (max_depth, max_stack): (u32, usize),
    ctx: T::Context,
    (exact, was_too_deep): (bool, bool),
) -> DecodeError {
    let found = Source::new(bytes).max_depth(max_depth).max_stack(max_stack).careful::<T>(ctx, exact).err();
    reconcile(found, was_too_deep).unwrap_or_else(|mut error| {
        error.path_mut().enclose(Step::Site(name::<T>()));
        error
    })
}

/// What a careful pass has `found`, if that is why the fast pass failed. Otherwise the reason, which has no path yet.
#[inline]
pub(crate) fn reconcile(found: Option<DecodeError>, was_too_deep: bool) -> Result<DecodeError, DecodeError> {
    match found {
        Some(error) if !(was_too_deep && error.needed().is_some()) => Ok(error),
        _ if was_too_deep => Err(DecodeError::new(DecodeErrorKind::TooDeep)),
        _ => Err(DecodeError::custom("a codec or an expression refused the input once, but not a second time")),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn name<'de, T: WireDecode<'de>>() -> Site {
    Site::first(<T as Decode<'de, Whole, T::Context>>::NAME.unwrap_or(&"input"))
}

/// One pass over a whole message.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, T: WireDecode<'de>>(
    ctx: T::Context,
    exact: bool,
    input: &mut Input<'de, impl Mode>,
) -> Outcome<T> {
    let result = input.message(ctx);
    if exact && result.is_ok() {
        input.nothing_follows(name::<T>())?;
    }
    result
}
