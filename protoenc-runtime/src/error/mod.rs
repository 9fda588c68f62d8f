//! Errors, and how they travel.
//!
//! Inside the runtime a failure is the zero-sized [`Stop`]. The error itself waits in a [`Slot`], which only cold
//! functions touch, so the hot path never builds, moves or drops one.

mod cause;
mod decode;
mod encode;
mod path;
mod position;

use core::cell::Cell;
use core::mem::ManuallyDrop;

pub use cause::{Cause, Reason};
pub use decode::{DecodeError, DecodeErrorKind};
pub use encode::{EncodeError, EncodeErrorKind};
pub(crate) use path::Step;
pub use path::{FieldPath, Names, Site};

pub(crate) const BAD_AMOUNT: &str = "an expression gave no valid size";

/// Says that encoding or decoding has failed.
#[derive(Debug)]
pub struct Stop(());

/// The result of a step of encoding or decoding.
pub type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    /// Also marks the branch that calls it as unlikely.
    #[cold]
    #[inline]
    pub(crate) fn now() -> Self {
        Self(())
    }
}

/// What the two errors share.
pub trait Fault: Sized {
    /// The error of a failure that has recorded none.
    const UNRECORDED: Self;

    fn path_mut(&mut self) -> &mut FieldPath;

    /// For an error that has just come from a cold function: see [`FieldPath::mark`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn marked(mut self) -> Self {
        self.path_mut().mark();
        self
    }
}

/// Holds the error while a [`Stop`] unwinds and collects its path.
pub struct Slot<E> {
    // Whoever makes a slot takes the error out after a failure; without drop glue, success has nothing to check.
    error: ManuallyDrop<Cell<Option<E>>>,
    /// The one site that a path has without `alloc`. Noting it here takes less flash than rebuilding the error.
    #[cfg(not(feature = "alloc"))]
    site: Cell<Option<Site>>,
}

impl<E: Fault> Slot<E> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            error: ManuallyDrop::new(Cell::new(None)),
            #[cfg(not(feature = "alloc"))]
            site: Cell::new(None),
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn record(&self, error: E) -> Stop {
        self.error.set(Some(error));
        Stop(())
    }

    /// Adds the step that encloses the ones so far.
    #[cfg(feature = "alloc")]
    #[cold]
    #[inline(never)]
    pub(crate) fn unwind(&self, step: Step) {
        let mut error = self.take();
        error.path_mut().enclose(step);
        self.record(error);
    }

    #[cfg(not(feature = "alloc"))]
    #[inline]
    pub(crate) fn unwind(&self, step: Step) {
        if let (None, Step::Site(site)) = (self.site.get(), step) {
            self.site.set(Some(site));
        }
    }

    /// The same, with arguments that stay in registers.
    #[cold]
    #[inline(never)]
    pub(crate) fn unwind_site(&self, site: Site) {
        self.unwind(Step::Site(site));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&self) -> E {
        self.take_coldly().marked()
    }

    #[cold]
    #[cfg_attr(not(small), inline(never))]
    fn take_coldly(&self) -> E {
        #[cfg_attr(feature = "alloc", allow(unused_mut))]
        let mut error = self.error.take().unwrap_or(E::UNRECORDED);
        #[cfg(not(feature = "alloc"))]
        if let Some(site) = self.site.take() {
            error.path_mut().enclose(Step::Site(site));
        }
        error
    }
}
