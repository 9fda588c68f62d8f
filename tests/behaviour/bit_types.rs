//! Types that are measured in bits.
