//! `offset_of`.
