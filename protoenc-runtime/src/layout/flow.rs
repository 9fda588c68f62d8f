//! Where in a byte a value can start and end, worked out at compile time.
//!
//! Code that handles whole bytes knows nothing of the bit cursor. These types prove that it only runs on a boundary.

/// A set of places in a byte. Bit 0 is the boundary. Bits 1 to 7 are that many bits below the top, and bits 8 to 14 are
/// 1 to 7 bits above the bottom.
pub(super) type Places = u16;

pub(super) const BOUNDARY: Places = 1;
pub(super) const PLACES: usize = 15;

/// The places that bits reach if they flow in this direction.
pub(super) const fn places(lsb_first: bool) -> Places {
    BOUNDARY | if lsb_first { 0x7f << 8 } else { 0x7f << 1 }
}

const fn place(lsb_first: bool, used: u32) -> usize {
    if used % 8 == 0 { 0 } else { (used % 8) as usize + if lsb_first { 7 } else { 0 } }
}

/// How a value moves the bit cursor.
#[derive(Clone, Copy)]
pub struct Flow {
    /// For each place, those in which the value may end if it starts there. None if it cannot.
    ends: [Places; PLACES],
    /// Whether it uses the bit cursor at all.
    pub(crate) has_bits: bool,
    /// How many bits every value starts with. A decoder may fetch that many at once.
    pub lead: u32,
    /// Whether those are all that it has.
    pub(super) is_exact: bool,
    /// The fewest bits that a value has, as far as that is below a byte.
    fewest: u8,
    /// Whether it looks at the byte boundaries, so that a length around it has to start on one.
    pub(super) is_anchored: bool,
    pub(super) role: Role,
}

/// What a flow stands for, which picks the words of a compile error.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Value,
    RangeStart,
    RangeEnd,
    /// What ends with the payload of a length, which needs a boundary.
    Payload,
    /// A type whose mistake has been reported, or what holds one.
    Reported,
}

impl Flow {
    /// No place to start.
    const NEVER: Self = Self {
        ends: [0; PLACES],
        has_bits: false,
        lead: 0,
        is_exact: false,
        fewest: 0,
        is_anchored: true,
        role: Role::Value,
    };
    /// Whole bytes from a boundary.
    pub const BYTES: Self = {
        let mut flow = Self::NEVER;
        flow.ends[0] = BOUNDARY;
        flow
    };
    /// Zeros up to the next boundary.
    pub const FILL: Self = Self { ends: [BOUNDARY; PLACES], ..Self::NEVER };
    pub const REPORTED: Self = Self { role: Role::Reported, ..Self::FILL };
    /// The edges of what a length or a checksum covers, which are on boundaries.
    pub const RANGE_START: Self = Self { role: Role::RangeStart, ..Self::BYTES };
    pub const RANGE_END: Self = Self { role: Role::RangeEnd, ..Self::BYTES };
    /// Nothing, anywhere.
    pub const EMPTY: Self = {
        let (mut flow, mut start) = (Self { is_exact: true, is_anchored: false, ..Self::NEVER }, 0);
        while start < PLACES {
            (flow.ends[start], start) = (1 << start, start + 1);
        }
        flow
    };

    /// Exactly `width` bits. Unless they may `cross` a boundary, they have to fit into one byte.
    pub const fn bits(lsb_first: bool, width: u32, crosses: bool) -> Self {
        let (mut flow, mut used) = (Self { ends: [0; PLACES], has_bits: true, lead: width, ..Self::EMPTY }, 0);
        flow.fewest = if width < 8 { width as u8 } else { 8 };
        while used < 8 && (crosses || used + width <= 8) {
            flow.ends[place(lsb_first, used)] = 1 << place(lsb_first, used + width % 8);
            used += 1;
        }
        flow
    }

    /// Any number of bits. It stands for a `bits` type inside itself, whose flow would be circular.
    pub const fn any(lsb_first: bool) -> Self {
        Self::bits(lsb_first, 1, true).repeated()
    }

    /// Whether [`any`](Self::any) can stand for it.
    pub const fn starts_anywhere(&self, lsb_first: bool) -> bool {
        self.is_reported() || (self.after(places(lsb_first)) != 0 && !self.is_anchored)
    }

    /// What choosing among variants by these magics needs.
    pub const fn of_dispatch(mut magics: &[&[u8]]) -> Self {
        while let [[], rest @ ..] = magics {
            magics = rest;
        }
        if magics.is_empty() { Self::EMPTY } else { Self::BYTES }
    }

    /// `len` bytes, in the direction of an [`Order`](super::Order).
    pub(crate) const fn of_bytes(lsb_first: Option<bool>, len: usize) -> Self {
        match lsb_first {
            _ if len == 0 => Self::EMPTY,
            Some(lsb_first) => Self::bits(lsb_first, 8, true).times(len),
            None => Self::BYTES,
        }
    }

    /// Where it may end, if it can start in each of `starts`. Otherwise nowhere.
    pub(super) const fn after(&self, mut starts: Places) -> Places {
        let mut ends = 0;
        while starts != 0 {
            match self.ends[starts.trailing_zeros() as usize] {
                0 => return 0,
                own => (ends, starts) = (ends | own, starts & (starts - 1)),
            }
        }
        ends
    }

    pub(super) const fn is_reported(&self) -> bool {
        matches!(self.role, Role::Reported)
    }

    /// Where it may end, wherever it starts.
    pub(super) const fn after_any(&self) -> Places {
        let (mut ends, mut start) = (0, 0);
        while start < PLACES {
            (ends, start) = (ends | self.ends[start], start + 1);
        }
        ends
    }

    /// Whether it is [`BYTES`](Self::BYTES), which most layouts are made of and which needs no working out.
    pub(super) const fn is_bytes(&self) -> bool {
        !self.has_bits && self.ends[1] == 0
    }

    /// Whether it can end inside a byte after starting on a boundary.
    const fn is_partial(&self) -> bool {
        self.ends[0] > BOUNDARY
    }

    /// Whether zeros may have to follow it, where it is all of a message or of a length.
    pub(crate) const fn needs_fill(&self) -> bool {
        assert!(
            self.ends[0] != 0,
            "this `bits` type cannot stand alone: if it starts on a byte boundary, a field that needs one does not. \
             Give that field `align = 1`, or put `pad = uN` before its length"
        );
        self.has_bits
    }

    /// What the two share, with no ends yet.
    const fn merged(self, other: Self) -> Self {
        Self {
            has_bits: self.has_bits || other.has_bits,
            is_anchored: self.is_anchored || other.is_anchored,
            role: match (self.role, other.role) {
                (Role::Reported, _) | (_, Role::Reported) => Role::Reported,
                (_, Role::Payload) => Role::Payload,
                _ => Role::Value,
            },
            ..Self::NEVER
        }
    }

    /// This value and then `next`.
    pub const fn then(self, next: Self) -> Self {
        if self.is_bytes() && next.is_bytes() {
            return self;
        }
        let (mut flow, mut start) = (self.merged(next), 0);
        (flow.lead, flow.is_exact) = match self.lead.checked_add(next.lead) {
            Some(lead) if self.is_exact => (lead, next.is_exact),
            _ => (self.lead, false),
        };
        flow.fewest = if self.fewest + next.fewest < 8 { self.fewest + next.fewest } else { 8 };
        while start < PLACES {
            (flow.ends[start], start) = (next.after(self.ends[start]), start + 1);
        }
        flow
    }

    /// This value or `other`.
    pub const fn or(self, other: Self) -> Self {
        if self.is_bytes() && other.is_bytes() {
            return self;
        }
        let (mut flow, mut start) = (self.merged(other), 0);
        flow.lead = if self.lead < other.lead { self.lead } else { other.lead };
        flow.fewest = if self.fewest < other.fewest { self.fewest } else { other.fewest };
        flow.is_exact = self.is_exact && other.is_exact && self.lead == other.lead;
        while start < PLACES {
            if self.ends[start] != 0 && other.ends[start] != 0 {
                flow.ends[start] = self.ends[start] | other.ends[start];
            }
            start += 1;
        }
        flow
    }

    /// This value or nothing.
    pub const fn optional(self) -> Self {
        if self.is_bytes() { self } else { self.or(Self::EMPTY) }
    }

    pub(crate) const fn times(self, count: usize) -> Self {
        match count {
            _ if self.is_bytes() => self,
            0 => Self::EMPTY,
            _ if count % 2 == 0 => self.then(self).times(count / 2),
            _ => self.then(self.times(count - 1)),
        }
    }

    /// A list of them, which has `count` if that is known.
    pub const fn list(self, count: Option<usize>) -> Self {
        if let Some(count) = count { self.times(count) } else { self.repeated() }
    }

    /// A list of them whose end is looked for in bytes, so that each has to be whole bytes.
    pub(crate) const fn bytewise(self) -> Self {
        if self.ends[0] == BOUNDARY { Self::BYTES } else { Self::NEVER }
    }

    /// A list of them that takes all that is left of its length.
    pub const fn open_list(self) -> Self {
        if self.is_partial() { self.repeated().anchored() } else { self.repeated() }
    }

    /// How many bits have to be left in the last byte for such a list to have another element.
    pub(crate) const fn least(&self) -> u8 {
        match self.fewest {
            _ if !self.is_partial() => 8,
            0 => 1,
            fewest => fewest,
        }
    }

    /// Any number of them. Fifteen reach every place that more could.
    pub(crate) const fn repeated(self) -> Self {
        self.optional().times(16)
    }

    /// This value, where the bytes that have been read have to be known before and after it.
    pub const fn apart(self) -> Self {
        Self { lead: 0, is_exact: false, ..self }
    }

    /// This value, in a type whose order no run can share with it.
    pub const fn alone(self) -> Self {
        if self.is_partial() { Self { has_bits: true, ..Self::NEVER } } else { Self::BYTES.then(self) }
    }

    /// This value, where it ends with the bytes of the length around it.
    const fn anchored(self) -> Self {
        Self { is_anchored: true, ..self }
    }

    /// This value, filled up to a whole number of bytes from its start.
    pub(crate) const fn enclosed(self) -> Self {
        let (mut flow, mut start) = (self.apart(), 0);
        if self.is_anchored && !self.is_reported() {
            flow.role = Role::Payload;
        }
        while start < PLACES {
            let can_start = self.ends[start] != 0 && (start == 0 || !self.is_anchored);
            (flow.ends[start], start) = (if can_start { 1 << start } else { 0 }, start + 1);
        }
        flow
    }
}
