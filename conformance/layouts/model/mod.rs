//! Random layouts, and what the attribute reference says that their bytes are. Nothing here uses protoenc.

mod bits;
mod dice;
mod draw;
mod generate;
mod ints;
mod layout;
mod print;
mod read;
mod scope;
mod value;
mod via;
mod write;

pub use dice::Dice;
pub use layout::Layout;
pub use value::Value;
pub use write::Verdict;
