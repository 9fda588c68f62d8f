//! Padded, flagged and textual values.
