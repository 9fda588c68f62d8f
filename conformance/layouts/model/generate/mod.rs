//! Makes up layouts that the derives have to accept.

mod boundaries;
mod computed;
mod enums;
mod fields;
mod frames;
mod lists;
mod parts;
mod runs;
mod slots;
mod types;

use super::layout::{Layout, Operand};
use super::{Dice, Verdict};
use boundaries::Flow;

impl Layout {
    pub fn generate(seed: u64) -> Self {
        let layout = Self { types: Vec::new() };
        let mut generator = Generator { layout, dice: Dice::new(seed), reusable: Vec::new(), budget: 14 };
        let has_ctx = generator.dice.one_in(2);
        generator.any_type(has_ctx, None);
        generator.layout
    }

    /// Whether enough of its values encode for the laws to have something to test. Few do where, say, bytes follow a
    /// field that takes all the rest.
    pub fn is_usable(&self) -> bool {
        let mut dice = Dice::new(0);
        let encodes = |ctx: &u8| matches!(self.write(*ctx, &self.draw(*ctx, &mut dice)), Verdict::Encodes { .. });
        (0..24).filter(encodes).count() >= 6
    }
}

struct Generator {
    layout: Layout,
    dice: Dice,
    /// Finished types that can be a field by themselves.
    reusable: Vec<usize>,
    /// How many more fields there may be before only simple ones are added. It keeps a layout quick to compile.
    budget: usize,
}

/// What is allowed where a field or an element goes.
#[derive(Clone, Default)]
struct Place {
    /// The type that declares it.
    owner: usize,
    has_ctx: bool,
    operands: Vec<Operand>,
    /// A type may have alignment or lengths of variable width, since the one cannot be inside the other.
    aligns: bool,
    is_bits: bool,
    /// Set if fields may be narrower than a byte wherever they lie. Otherwise they come in whole words.
    flow: Option<Flow>,
    /// Whether to prefer what can start inside a byte.
    is_loose: bool,
    /// An enum without a tag of its own cannot hold itself, nor can a type that is sent as its field, or a `bits` type
    /// that needs a byte boundary.
    cannot_recurse: bool,
    /// How many lists it is in, and whether one of them is a `List` or a `Lazy`.
    lists: usize,
    is_in_view: bool,
}
