//! `via`, `into` and `from`.
