//! Varints and their lengths.
