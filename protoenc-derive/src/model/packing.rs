//! How a body shares bytes among its fields.

/// What a body's attributes say about its bits.
#[derive(Clone, Copy, Default)]
pub struct Packing {
    pub mode: Mode,
    pub lsb_first: bool,
    pub across: Across,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// The attributes show where every run starts and ends, so each is one word of whole bytes.
    #[default]
    Runs,
    /// Wire integers and reserved bits take the next bits from the cursor.
    Cursor,
    /// It is a `bits` type, in which plain numbers, magic and padding do so too.
    Anywhere,
}

/// Whether bits flow from one byte into the next.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Across {
    /// The type is `big`, or `little, lsb_first`.
    Flows,
    /// It has no byte order.
    #[default]
    Unstated,
    Never,
}

/// How an integer takes its bits from the cursor.
#[derive(Clone, Copy)]
pub struct Flowing {
    pub lsb_first: bool,
    /// Whether it may lie in more than one byte.
    pub crosses: bool,
}

impl Packing {
    pub fn has_cursor(self) -> bool {
        self.mode != Mode::Runs
    }
}
