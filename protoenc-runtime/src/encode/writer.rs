//! The cursor that users' codecs write to.

use core::fmt;

use super::output::{Ledger, Rules, State, Writing};
use super::{Output, Pass, WireEncode, passes};
use crate::error::{EncodeError, EncodeErrorKind, Fault, Outcome};
use crate::layout::NoContext;
use crate::raw::{self, Window};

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
    ledger: &'w Ledger<'w>,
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
        let narrowed = fixed_len.is_none().then(|| self.narrow());
        let result = self.window.lend(
            self.ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window, ledger| {
                let mut writer = Writer { window, ledger, rules, start, has_failed: false };
                let result = body(&mut writer).map(|()| writer.has_failed);
                (writer.window, result)
            },
        );
        if let Some(narrowed) = narrowed {
            self.restore(narrowed);
        }
        match result {
            Err(error) => Err(self.report(error)),
            // With no size to compare, nothing else would notice that the codec has passed over a failure.
            Ok(true) if rules.is_trial => self.stop_trial(),
            Ok(_) => self.confirm(fixed_len.is_none_or(|len| self.mark() - start == len)),
        }
    }
}

impl Writer<'_> {
    pub(crate) const UNFORMATTED: &'static str = "the value's formatting has failed";

    /// The number of bytes that `write` writes: an [`encoded_len`](crate::FieldEncode::encoded_len) for a codec that
    /// cannot know its size without doing the work. With [`ONE_PASS`](crate::FieldEncode::ONE_PASS), that is called
    /// only if the output has too little room.
    ///
    /// `write` gets 512 bytes on the stack, at position 0. While it runs out of room, it is called again with eight
    /// times as many on the heap, up to 1 GiB. Beyond that, or without the `alloc` feature, the error is of the kind
    /// [`OutOfMemory`](EncodeErrorKind::OutOfMemory).
    ///
    /// ```
    /// use protoenc::{EncodeError, FieldEncode, WireEncode, Writer};
    ///
    /// struct Point;
    ///
    /// impl FieldEncode<(f64, f64)> for Point {
    ///     const ONE_PASS: bool = true;
    ///
    ///     fn encoded_len(point: &(f64, f64), (): ()) -> Result<usize, EncodeError> {
    ///         Writer::measure(|writer| Self::encode(point, (), writer))
    ///     }
    ///
    ///     fn encode((x, y): &(f64, f64), (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    ///         writer.put_fmt(format_args!("({x},{y})"))
    ///     }
    /// }
    ///
    /// #[derive(WireEncode)]
    /// struct Cell(#[wire(len = u8, with = Point)] (f64, f64));
    ///
    /// let mut buffer = [0; 32];
    /// let len = Cell((1.5, -2.0)).encode_to_slice(&mut buffer)?;
    /// assert_eq!(&buffer[..len], b"\x08(1.5,-2)");
    /// # Ok::<(), EncodeError>(())
    /// ```
    pub fn measure(mut write: impl FnMut(&mut Writer<'_>) -> Result<(), EncodeError>) -> Result<usize, EncodeError> {
        let mut attempt = |scratch: &mut [u8]| {
            let (_, len) = raw::overwrite(scratch, &Ledger::new(None), |window, ledger| {
                let mut writer = Writer { window, ledger, rules: Rules::default(), start: 0, has_failed: false };
                let result = write(&mut writer).map(|()| writer.window.position());
                let is_cramped = writer.has_failed;
                (writer.window, (!is_cramped).then_some(result))
            });
            len
        };
        let mut stack = [0; 512];
        if let Some(len) = attempt(&mut stack) {
            return len;
        }
        // A codec that never has enough must not take all memory.
        #[cfg(feature = "alloc")]
        for room in (1..8).filter_map(|step| stack.len().checked_mul(1 << (3 * step))) {
            let mut heap = alloc::vec::Vec::new();
            if heap.try_reserve_exact(room).is_err() {
                break;
            }
            heap.resize(room, 0);
            if let Some(len) = attempt(&mut heap) {
                return len;
            }
        }
        Err(EncodeError::new(EncodeErrorKind::OutOfMemory))
    }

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

    /// Writes the text of `format_args!`. If a value's own formatting fails, the error is of the kind
    /// [`Invalid`](EncodeErrorKind::Invalid).
    #[inline]
    pub fn put_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<(), EncodeError> {
        let had_failed = core::mem::take(&mut self.has_failed);
        let result = fmt::write(self, text);
        // A `Display` may pass over an error, so the flag has the last word.
        if core::mem::replace(&mut self.has_failed, had_failed) {
            return self.fitted(None);
        }
        result.map_err(|_| EncodeError::custom(Self::UNFORMATTED))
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
            State::new(Rules { is_aside: true, ..self.rules }),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| passes::run(value, ctx, out),
        );
        match result {
            Ok(_) => Ok(()),
            Err(_) if self.rules.is_trial => self.fitted(None),
            Err(_) => {
                let error = self.ledger.error.take();
                self.has_failed |= error.kind() == EncodeErrorKind::SizeChanged;
                Err(error)
            }
        }
    }

    /// Runs `body` in a function of its own, for a rare case in a hot loop. It gets a new writer for the same room, so
    /// that this one stays in registers, which spares a MySQL row of `Value`s a tenth of its instructions. It may only
    /// put bytes, and change those. Not public API.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __put_outlined(
        &mut self,
        body: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        #[cold]
        #[inline(never)]
        fn run(
            window: &mut Window<'_>,
            body: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
        ) -> Result<(), (EncodeError, bool)> {
            window.lend(&Ledger::new(None), |window, ledger| {
                let start = window.position();
                let mut writer = Writer { window, ledger, rules: Rules::default(), start, has_failed: false };
                let result = body(&mut writer).and_then(|()| writer.fitted((!writer.has_failed).then_some(())));
                (writer.window, result.map_err(|error| (error, writer.has_failed)))
            })
        }
        let result = self.window.lend(
            &(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |mut window, ()| {
                let result = run(&mut window, body);
                (window, result)
            },
        );
        result.map_err(|(error, has_failed)| {
            self.has_failed |= has_failed;
            error
        })
    }

    /// The offset of the next byte from the start of the message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> usize {
        self.ledger.anchor_at(self.window.position());
        self.window.position()
    }

    /// The bytes that this codec has written so far, to fill in or to rearrange.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn written_mut(&mut self) -> &mut [u8] {
        self.window.written().get_mut(self.start..).unwrap_or_default()
    }
}

/// Lets `write!` put text straight into the message. [`put_fmt`](Writer::put_fmt) does so with an [`EncodeError`].
impl fmt::Write for Writer<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put_bytes(text.as_bytes()).map_err(|_| fmt::Error)
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("position", &self.window.position()).finish_non_exhaustive()
    }
}
