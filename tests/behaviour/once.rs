//! Values that are written once.
