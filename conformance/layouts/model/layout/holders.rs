//! What the Rust type of a text or a list adds to its attributes.

/// That of every type whose capacity is fixed.
const CAPACITY: usize = 6;

/// The most elements or bytes that it holds.
pub fn capacity(holder: &str) -> usize {
    if holder.starts_with("heapless::") || holder.starts_with("Array") { CAPACITY } else { usize::MAX }
}

/// Whether it is a set or a map. Its values are always listed in the order of their keys.
pub fn is_keyed(holder: &str) -> bool {
    holder.contains("Set<") || holder.contains("Map<")
}

pub fn is_lazy(holder: &str) -> bool {
    holder.starts_with("Lazy<")
}

/// Whether it may point into the input.
pub fn is_borrowed(holder: &str) -> bool {
    holder.contains("'a") || holder == "Bytes"
}
