//! The lengths that the size pass hands on to the write pass, for prefixes whose payloads must not be moved.

use core::cell::RefCell;

/// A longer payload is outside the first-level cache, and is not worth moving.
pub(super) const LARGE: usize = 32 * 1024;

/// As many as a decoder nests by default. Without `alloc`, the stack is too scarce to hold any.
const CAPACITY: usize = if cfg!(feature = "alloc") { 128 } else { 0 };

#[derive(Clone, Copy)]
struct Entry {
    /// Where the prefix starts.
    position: u32,
    len: u32,
}

#[allow(clippy::large_enum_variant, reason = "a size pass must not allocate")]
enum Known {
    /// No payload minds being moved.
    Nothing,
    /// The first `count` entries, in order of position, are all that do.
    Some { entries: [Entry; CAPACITY], count: usize },
    /// Not all of them could be noted.
    TooMany,
}

/// How the write pass is to find the length of a payload, for a prefix whose width varies.
pub(crate) enum Plan {
    /// Write the payload, and move it if the prefix needs more room than it was left.
    Move,
    /// The size pass has found it.
    Known(usize),
    /// Give the payload a size pass of its own.
    Measure,
}

pub(super) struct Foresight(RefCell<Known>);

impl Foresight {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new() -> Self {
        Self(RefCell::new(Known::Nothing))
    }

    /// Notes a prefix, given as the `gap` that was left for it and the `width` that it has, and its payload's `len`.
    #[cold]
    #[inline(never)]
    pub(super) fn note(&self, gap: [usize; 2], width: usize, len: usize) {
        let Ok(mut known) = self.0.try_borrow_mut() else { return };
        if let Known::Nothing = *known {
            *known = Known::Some { entries: [Entry { position: 0, len: 0 }; CAPACITY], count: 0 };
        }
        let Known::Some { entries, count } = &mut *known else { return };
        // A prefix without bytes would share its position with the next.
        let fits = width > 0 && u32::try_from(gap[0].saturating_add(width).saturating_add(len)).is_ok();
        let (Some(entries), true) = (entries.get_mut(..*count + 1), fits) else { return *known = Known::TooMany };
        *count += 1;
        // Those inside the payload were noted first. They move up a place, and along by what the gap lacked.
        let (mut carried, lack) =
            (Entry { position: gap[0] as u32, len: len as u32 }, (gap[0] + width - gap[1]) as u32);
        let inside = entries[..entries.len() - 1].partition_point(|entry| (entry.position as usize) < gap[1]);
        for entry in entries.iter_mut().skip(inside) {
            carried = core::mem::replace(entry, carried);
            carried.position = carried.position.wrapping_add(lack);
        }
    }

    /// For a prefix whose position is not known.
    #[cold]
    #[inline(never)]
    pub(super) fn give_up(&self) {
        if let Ok(mut known) = self.0.try_borrow_mut() {
            *known = Known::TooMany;
        }
    }

    /// The plan for the prefix that starts at `position`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plan(&self, position: usize) -> Plan {
        #[cold]
        #[inline(never)]
        fn look_up(entries: &[Entry], position: usize) -> Plan {
            let index = entries.binary_search_by_key(&position, |entry| entry.position as usize).ok();
            index.and_then(|index| entries.get(index)).map_or(Plan::Move, |entry| Plan::Known(entry.len as usize))
        }
        match self.0.try_borrow().as_deref() {
            Ok(Known::Nothing) => Plan::Move,
            Ok(Known::Some { entries, count }) => look_up(entries.get(..*count).unwrap_or_default(), position),
            Ok(Known::TooMany) | Err(_) => Plan::Measure,
        }
    }
}
