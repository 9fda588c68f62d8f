//! Tag patterns, and tags that are bytes.
