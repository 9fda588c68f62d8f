//! All of the crate's `unsafe` code, behind safe functions. `docs/safety.md` is a guide to it.

mod copy;
mod cpu;
mod erased;
mod hint;
mod number;
mod sink;
mod text;
mod vector;
mod window;

pub(crate) use cpu::stack_position;
pub use cpu::widest;
pub(crate) use erased::Erased;
pub(crate) use hint::{len_of, rarely};
pub use number::Number;
pub use sink::Sink;
pub use text::Text;
#[cfg(feature = "alloc")]
pub(crate) use window::allocate;
pub(crate) use window::{Excess, NotAppended, Window, Zeros, append, overwrite};
