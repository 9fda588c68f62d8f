//! A session's statements or portals, in no more memory than it is allowed.

use std::collections::HashMap;

use protoenc_postgres::Str;

use super::fault::{self, Fault};

/// PostgreSQL too tells names apart by no more bytes than this.
const NAME_LEN: usize = 63;
/// Roughly what the map and the allocator take for an entry.
const OVERHEAD: usize = 128;

pub struct Named<T> {
    kind: &'static Kind,
    /// Each value, with the bytes that it counts for.
    entries: HashMap<Vec<u8>, (T, usize)>,
    bytes: usize,
    max_bytes: usize,
}

/// How errors speak of the entries.
pub struct Kind {
    noun: &'static str,
    missing: &'static str,
    duplicate: &'static str,
}

pub const STATEMENT: Kind =
    Kind { noun: "prepared statement", missing: fault::INVALID_STATEMENT_NAME, duplicate: fault::DUPLICATE_STATEMENT };
pub const PORTAL: Kind =
    Kind { noun: "portal", missing: fault::INVALID_CURSOR_NAME, duplicate: fault::DUPLICATE_CURSOR };

impl<T> Named<T> {
    pub fn new(kind: &'static Kind, max_bytes: usize) -> Self {
        Self { kind, entries: HashMap::new(), bytes: 0, max_bytes }
    }

    /// Drops the unnamed entry to make way for a new one. Any other name must be unused.
    pub fn vacate(&mut self, name: Str<'_>) -> Result<(), Fault> {
        if name.is_empty() {
            self.remove(name);
        } else if self.entries.contains_key(key(name)) {
            return Err(Fault::new(self.kind.duplicate, format!("{} already exists", self.kind.label(name))));
        }
        Ok(())
    }

    /// Adds a value that owns `heap_bytes`, under a name that has been [vacated](Self::vacate).
    pub fn insert(&mut self, name: Str<'_>, value: T, heap_bytes: usize) -> Result<(), Fault> {
        let bytes = OVERHEAD + key(name).len() + heap_bytes;
        if bytes > self.max_bytes - self.bytes {
            let (label, noun, limit) = (self.kind.label(name), self.kind.noun, self.max_bytes);
            let message = format!("no room for {label}: a session's {noun}s may take {limit} bytes, so close some");
            return Err(Fault::new(fault::PROGRAM_LIMIT_EXCEEDED, message));
        }
        self.bytes += bytes;
        self.entries.insert(key(name).to_vec(), (value, bytes));
        Ok(())
    }

    pub fn get(&mut self, name: Str<'_>) -> Result<&mut T, Fault> {
        let missing = || Fault::new(self.kind.missing, format!("{} does not exist", self.kind.label(name)));
        self.entries.get_mut(key(name)).map(|(value, _)| value).ok_or_else(missing)
    }

    pub fn remove(&mut self, name: Str<'_>) {
        self.bytes -= self.entries.remove(key(name)).map_or(0, |(_, bytes)| bytes);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes = 0;
    }
}

impl Kind {
    fn label(&self, name: Str<'_>) -> String {
        format!("{} {:?}", self.noun, Str::from_bytes(key(name)))
    }
}

fn key(name: Str<'_>) -> &[u8] {
    name.as_bytes().get(..NAME_LEN).unwrap_or(name.as_bytes())
}
