//! The order of the passes, for each kind of output.

use super::foresight::Foresight;
use super::output::{Ledger, NO_LIMIT, Rules, State, Writing};
use super::{Encode, Lookahead, Output, Pass, Sizing, WireEncode};
use crate::error::{Cause, EncodeError, EncodeErrorKind, Fault, Names, Outcome, Site, Step};
use crate::layout::{SMALL, Shape, Whole};
use crate::raw::{self, Sink};

/// The most room that a trial uses. A length that fits it also fits a prefix of 32 bits, which needs no check then.
pub(crate) const TRIAL_ROOM: usize = if usize::BITS < 32 { NO_LIMIT } else { i32::MAX as usize };

const WRITE: Rules = Rules {
    sizes: false,
    is_trial: false,
    keeps_tail: false,
    is_uncapped: false,
    is_glance: false,
    has_skipped: false,
    is_aside: false,
    must_move: false,
};
const SIZE: Rules = Rules { sizes: true, ..WRITE };
const TRIAL: Rules = Rules { is_trial: true, ..WRITE };

/// Writes a value that is a message in itself, from wherever the output has got to.
#[cfg_attr(small, inline(never))]
#[cfg_attr(not(any(debug_assertions, small)), inline(always))]
pub(super) fn run<T: WireEncode + ?Sized>(value: &T, ctx: T::Context, out: &mut Output<'_, impl Pass>) -> Outcome {
    out.write_filled(value, Whole::default(), ctx)?;
    out.check_lookahead()
}

const fn shape<T: WireEncode + ?Sized>() -> Shape {
    <T as Encode<Whole, T::Context>>::SHAPE.filled()
}

/// Whether a trial is worth making. A fixed size costs nothing to find.
const fn has_trial<T: WireEncode + ?Sized>() -> bool {
    !shape::<T>().fixed && !shape::<T>().two_pass
}

/// What the two passes over a `T` share, unless they would have no use for it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn shared<T: WireEncode + ?Sized>(foresight: &Foresight) -> Option<&Foresight> {
    const { !SMALL && !shape::<T>().fixed }.then_some(foresight)
}

/// One pass over a whole message.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pass<T: WireEncode + ?Sized, P: Pass>(value: &T, ctx: T::Context, out: &mut Output<'_, P>) -> Outcome {
    // A message of a fixed size is over too soon to repay asking what the processor can do. A trial gives up on one
    // that cannot shuffle, and so needs no code for that case.
    if const { !P::SIZES && !shape::<T>().fixed && shape::<T>().may_shuffle } && !out.window.tune() {
        out.stop_trial()?;
    }
    run(value, ctx, out)
}

/// An error about the message as a whole.
#[cfg_attr(not(debug_assertions), inline(always))]
fn blame<T: WireEncode + ?Sized>(cause: Cause<EncodeErrorKind>) -> EncodeError {
    #[cold]
    #[cfg_attr(not(small), inline(never))]
    fn blame(name: Option<Names>, cause: Cause<EncodeErrorKind>) -> EncodeError {
        let mut error = EncodeError::from_cause(cause);
        if let Some(names) = name {
            error.path_mut().enclose(Step::Site(Site::first(names)));
        }
        error
    }
    blame(<T as Encode<Whole, T::Context>>::NAME, cause).marked()
}

/// A pass over a slice, which the size pass leaves alone. It has to end with the slice, or else by `limit`.
#[cfg_attr(not(any(debug_assertions, small)), inline(always))]
fn over_slice<T: WireEncode + ?Sized, P: Pass>(
    value: &T,
    ctx: T::Context,
    bytes: &mut [u8],
    (rules, limit): (Rules, usize),
    foresight: Option<&Foresight>,
) -> Result<usize, EncodeError> {
    let ledger = Ledger::new(foresight.filter(|_| !SMALL));
    let (is_full, len) = raw::overwrite(
        bytes,
        &ledger,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |window, ledger| {
            let mut out = Output::<P>::new(window, ledger, State { limit, ..State::new(rules) });
            let len = pass(value, ctx, &mut out).map(|()| out.mark());
            (out.window, len)
        },
    );
    match len {
        Ok(len) if is_full && len <= limit => Ok(len),
        Ok(_) => {
            Err(blame::<T>(Cause::Bare(if is_full { EncodeErrorKind::Overflow } else { EncodeErrorKind::SizeChanged })))
        }
        Err(_) => Err(ledger.error.take()),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn size<T: WireEncode + ?Sized>(value: &T, ctx: T::Context) -> Result<usize, EncodeError> {
    size_for(value, ctx, None)
}

/// The size pass, before a write pass with the same `foresight`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn size_for<T: WireEncode + ?Sized>(
    value: &T,
    ctx: T::Context,
    foresight: Option<&Foresight>,
) -> Result<usize, EncodeError> {
    over_slice::<T, Sizing>(value, ctx, &mut [], (SIZE, NO_LIMIT), foresight)
}

/// Reserves `len` bytes, and commits them if the write pass fills exactly those. Returns the checks that would wait for
/// any bytes after them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn append<T: WireEncode + ?Sized, S: Sink + ?Sized>(
    value: &T,
    ctx: T::Context,
    len: usize,
    sink: &mut S,
    ledger: &Ledger,
) -> Result<Lookahead, EncodeError> {
    let mut written = None;
    let appended = raw::append(
        sink,
        len,
        true,
        ledger,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |window, ledger| {
            let mut out = Output::<Writing>::new(window, ledger, State::new(WRITE));
            written = pass(value, ctx, &mut out).ok().map(|()| out.state.lookahead);
            let commits = written.is_some() && out.mark() == len;
            (out.window, commits)
        },
    );
    match (appended, written) {
        (Ok(_), Some(lookahead)) => Ok(lookahead),
        (Err(raw::NotAppended::NoRoom), _) => Err(out_of_memory::<T>(len)),
        (_, Some(_)) => Err(blame::<T>(Cause::Bare(EncodeErrorKind::SizeChanged))),
        (_, None) => Err(ledger.error.take()),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn out_of_memory<T: WireEncode + ?Sized>(len: usize) -> EncodeError {
    blame::<T>(Cause::Number(EncodeErrorKind::OutOfMemory, false, len as u64))
}

/// Appends a message, unless it has more than `max_len` bytes.
///
/// The size is needed only to reserve room. So a trial first writes into the room that there is, and the two passes
/// follow only if it runs out, meets a bad value, or meets a user's code that expects them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode_at_most<T: WireEncode + ?Sized, S: Sink + ?Sized>(
    value: &T,
    ctx: T::Context,
    max_len: usize,
    sink: &mut S,
) -> Result<usize, EncodeError> {
    #[inline(never)]
    fn outlined<T: WireEncode + ?Sized, S: Sink + ?Sized>(
        value: &T,
        ctx: T::Context,
        max_len: usize,
        sink: &mut S,
    ) -> Result<usize, EncodeError> {
        two_passes(value, ctx, max_len, sink)
    }
    // A short message of a fixed size reserves first. Its trial then fails only for a bad value, and keeps the code for
    // errors out of the way.
    let reserves = const { !SMALL && matches!(shape::<T>(), Shape { fixed: true, two_pass: false, min: ..=256, .. }) };
    if const { !has_trial::<T>() } && !reserves {
        return two_passes(value, ctx, max_len, sink);
    }
    let room = if reserves { const { shape::<T>().min } } else { TRIAL_ROOM };
    let trial = raw::append(
        sink,
        max_len.min(room),
        reserves,
        &Ledger::new(None),
        #[cfg_attr(not(debug_assertions), inline(always))]
        |window, ledger| {
            let mut out = Output::<Writing>::new(window, ledger, State::new(TRIAL));
            let commits = pass(value, ctx, &mut out).is_ok();
            (out.window, commits)
        },
    );
    match trial {
        Ok(len) => Ok(len),
        Err(raw::NotAppended::NoRoom) if reserves => Err(out_of_memory::<T>(room)),
        Err(_) => outlined(value, ctx, max_len, sink),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn two_passes<T: WireEncode + ?Sized, S: Sink + ?Sized>(
    value: &T,
    ctx: T::Context,
    max_len: usize,
    sink: &mut S,
) -> Result<usize, EncodeError> {
    let foresight = Foresight::new();
    let len = size_for(value, ctx, shared::<T>(&foresight))?;
    if len > max_len {
        return Err(blame::<T>(Cause::Limit(EncodeErrorKind::TooLong, len as u64, max_len as u64)));
    }
    append(value, ctx, len, sink, &Ledger::new(shared::<T>(&foresight))).map(|_| len)
}

/// Writes a message at the start of a slice, and leaves the bytes after it alone. A small build makes no trial, and so
/// has no code for one unless it also appends.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn to_slice<T: WireEncode + ?Sized>(
    value: &T,
    ctx: T::Context,
    buffer: &mut [u8],
) -> Result<usize, EncodeError> {
    #[cold]
    #[inline(never)]
    fn outlined<T: WireEncode + ?Sized>(value: &T, ctx: T::Context, buffer: &mut [u8]) -> Result<usize, EncodeError> {
        two_passes_to_slice(value, ctx, buffer)
    }
    if const { SMALL || !has_trial::<T>() } {
        return two_passes_to_slice(value, ctx, buffer);
    }
    // A few numbers have no lengths to gain from the cap.
    let rules = Rules { keeps_tail: true, is_uncapped: const { !shape::<T>().may_shuffle }, ..TRIAL };
    if rules.is_uncapped || buffer.len() <= TRIAL_ROOM {
        let (_, trial) = raw::overwrite(
            buffer,
            &Ledger::new(None),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window, ledger| {
                let mut out = Output::<Writing>::new(window, ledger, State::new(rules));
                let len = pass(value, ctx, &mut out).map(|()| out.mark());
                (out.window, len)
            },
        );
        if let Ok(len) = trial {
            return Ok(len);
        }
    }
    outlined(value, ctx, buffer)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn two_passes_to_slice<T: WireEncode + ?Sized>(
    value: &T,
    ctx: T::Context,
    buffer: &mut [u8],
) -> Result<usize, EncodeError> {
    let foresight = Foresight::new();
    let (len, room) = (size_for(value, ctx, shared::<T>(&foresight))?, buffer.len());
    let Some(buffer) = buffer.get_mut(..len) else { return Err(too_small(value, ctx, len, room).marked()) };
    over_slice::<T, Writing>(value, ctx, buffer, (WRITE, NO_LIMIT), shared::<T>(&foresight))
}

/// Sizes the value again to find the first field that does not fit.
#[cfg_attr(not(debug_assertions), inline(always))]
fn too_small<T: WireEncode + ?Sized>(value: &T, ctx: T::Context, len: usize, room: usize) -> EncodeError {
    #[cold]
    #[inline(never)]
    fn outlined<T: WireEncode + ?Sized>(value: &T, ctx: T::Context, len: usize, room: usize) -> EncodeError {
        find_misfit(value, ctx, len, room)
    }
    // A call would make a single number leave its register, to have an address.
    if const { !SMALL && shape::<T>().fixed && shape::<T>().min <= 8 } {
        raw::rarely();
        return find_misfit(value, ctx, len, room);
    }
    outlined(value, ctx, len, room)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find_misfit<T: WireEncode + ?Sized>(value: &T, ctx: T::Context, len: usize, room: usize) -> EncodeError {
    let cause = Cause::Limit(EncodeErrorKind::BufferTooSmall, len as u64, room as u64);
    match over_slice::<T, Sizing>(value, ctx, &mut [], (SIZE, room), None) {
        Ok(_) => blame::<T>(cause),
        Err(error) => error.restate(cause),
    }
}

/// The value's bytes, and what a message that contains them has to know.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn to_vec<T: WireEncode + ?Sized>(
    value: &T,
    ctx: T::Context,
) -> Result<(alloc::vec::Vec<u8>, Lookahead, crate::layout::Empties), EncodeError> {
    let foresight = Foresight::new();
    let len = size_for(value, ctx, shared::<T>(&foresight))?;
    let Some(mut out) = raw::allocate(len) else { return Err(out_of_memory::<T>(len)) };
    let ledger = Ledger::new(shared::<T>(&foresight));
    let lookahead = append(value, ctx, len, &mut out, &ledger)?;
    Ok((out, lookahead, ledger.empties.get()))
}
