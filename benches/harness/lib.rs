//! What the benchmarks share: timing contenders side by side, and putting the figures in the docs.

mod callgrind;
mod codecs;
mod contest;
mod options;
mod page;

pub use codecs::{Decoders, Encoders, Fresh, Output, Scratch};
pub use contest::{Contender, Contest, Entry, Kind, Outcome, Plan};
pub use options::Options;
pub use page::{Page, Table, figure, repository};
