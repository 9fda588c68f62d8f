//! The cursor that users' codecs write to.

use super::output::{Ledger, Rules, State, Writing};
use super::{Output, Pass, WireEncode, passes};
use crate::error::{EncodeError, EncodeErrorKind, Fault, Outcome};
use crate::layout::NoContext;
use crate::raw::Window;

/// Where a [`FieldEncode`](crate::FieldEncode) or an [`IntCodec`](crate::IntCodec) writes.
///
/// The room is reserved from the sizes that the codecs give. Writing more or less than that is an error of the kind
/// [`SizeChanged`](EncodeErrorKind::SizeChanged), never an overrun.
///
/// Every writer has a lifetime of its own, so two cannot be swapped:
///
/// ```compile_fail
/// fn swap(outer: &mut protoenc::Writer<'_>, inner: &mut protoenc::Writer<'_>) {
///     core::mem::swap(outer, inner);
/// }
/// ```
pub struct Writer<'w> {
    window: Window<'w>,
    ledger: &'w Ledger,
    rules: Rules,
    start: usize,
    /// Whether any call has found no room.
    has_failed: bool,
}

impl<P: Pass> Output<'_, P> {
    /// Hands the cursor to a user's codec in the write pass, and checks the size that it promised, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn custom(
        &mut self,
        fixed_len: Option<usize>,
        body: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Outcome {
        let (start, rules) = (self.mark(), self.state.rules);
        let result = self.window.lend(
            self.ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window, ledger| {
                let mut writer = Writer { window, ledger, rules, start, has_failed: false };
                let result = body(&mut writer).map(|()| writer.has_failed);
                (writer.window, result)
            },
        );
        match result {
            Err(error) => Err(self.report(error)),
            // With no size to compare, nothing else would notice that the codec has passed over a failure.
            Ok(true) if rules.is_trial => self.stop_trial(),
            Ok(_) => self.confirm(fixed_len.is_none_or(|len| self.mark() - start == len)),
        }
    }
}

impl Writer<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fitted(&mut self, done: Option<()>) -> Result<(), EncodeError> {
        #[cold]
        #[inline(never)]
        fn overrun() -> EncodeError {
            EncodeError::new(EncodeErrorKind::SizeChanged)
        }
        if done.is_some() {
            return Ok(());
        }
        self.has_failed = true;
        Err(overrun().marked())
    }

    /// Writes one byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_u8(&mut self, byte: u8) -> Result<(), EncodeError> {
        self.put_array([byte])
    }

    /// Writes an array, such as the result of `to_be_bytes`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_array<const N: usize>(&mut self, bytes: [u8; N]) -> Result<(), EncodeError> {
        let done = self.window.put_array(bytes);
        self.fitted(done)
    }

    /// Writes a slice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_bytes(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        let done = self.window.put_bytes(bytes);
        self.fitted(done)
    }

    /// Writes `len` zero bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_zeros(&mut self, len: usize) -> Result<(), EncodeError> {
        let done = self.window.put_zeros(len);
        self.fitted(done)
    }

    /// Writes a derived value. Its share of the codec's size is its [`encoded_len`](WireEncode::encoded_len).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<T: WireEncode<Context: NoContext> + ?Sized>(&mut self, value: &T) -> Result<(), EncodeError> {
        self.put_with(NoContext::NONE, value)
    }

    /// Writes a derived value that takes a context.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_with<T: WireEncode + ?Sized>(&mut self, ctx: T::Context, value: &T) -> Result<(), EncodeError> {
        let (result, _) = Output::<Writing>::lend(
            &mut self.window,
            self.ledger,
            State::new(self.rules),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| passes::run(value, ctx, out),
        );
        match result {
            Ok(_) => Ok(()),
            Err(_) if self.rules.is_trial => self.fitted(None),
            Err(_) => Err(self.ledger.error.take()),
        }
    }

    /// The offset of the next byte from the start of the message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> usize {
        self.ledger.anchored.set(true);
        self.window.position()
    }

    /// The bytes that this codec has written so far, to fill in or to rearrange.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn written_mut(&mut self) -> &mut [u8] {
        self.window.written().get_mut(self.start..).unwrap_or_default()
    }
}

impl core::fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Writer").field("position", &self.window.position()).finish_non_exhaustive()
    }
}
