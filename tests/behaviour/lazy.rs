//! Lists that are read in one pass.
