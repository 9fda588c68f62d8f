//! Runs the code in the README and the manual.

#[doc = include_str!("../README.md")]
mod readme {}
#[doc = include_str!("../docs/guide.md")]
mod guide {}
#[doc = include_str!("../docs/attributes.md")]
mod attributes {}
#[doc = include_str!("../docs/collections.md")]
mod collections {}
#[doc = include_str!("../docs/migrating.md")]
mod migrating {}
#[doc = include_str!("../docs/firmware.md")]
mod firmware {}
#[doc = include_str!("../docs/postgres.md")]
mod postgres {}
#[doc = include_str!("../docs/mysql.md")]
mod mysql {}
#[doc = include_str!("../docs/replication.md")]
mod replication {}
