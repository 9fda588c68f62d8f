//! Streaming replication: what the two sides put in [`CopyData`](crate::CopyData) after `START_REPLICATION`.
//!
//! The server sends [`PrimaryMessage`]s and the client [`StandbyMessage`]s. In logical replication with the plugin
//! `pgoutput`, the data of each [`XLogData`] is one [`LogicalMessage`], which a [`LogicalDecoder`] reads.
//!
//! ```
//! use protoenc::{WireDecode, WireEncode};
//! use protoenc_postgres::replication::*;
//! use protoenc_postgres::{CopyData, Timestamptz};
//!
//! // The three layers are written in one call.
//! let (lsn, now) = (Lsn(0x1dd_35b0), Timestamptz::from_unix(1_700_000_000, 0).unwrap());
//! let begin = LogicalMessage::Begin(Begin { final_lsn: lsn, commit_time: now, xid: 875 });
//! let bytes = CopyData::of(XLogData { start: lsn, wal_end: lsn, sent_at: now, data: begin }).encode_to_vec()?;
//!
//! let payload = CopyData::decode_exact(&bytes)?.data;
//! let PrimaryMessage::XLogData(wal) = PrimaryMessage::decode_exact(payload)? else { panic!() };
//! assert_eq!(LogicalDecoder::new().decode(wal.data)?, begin);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod clock;
mod logical;
mod lsn;
mod relation;
mod stream;
mod transaction;
mod tuple;

pub use self::change::{CustomMessage, Delete, Insert, Truncate, Update};
pub use self::logical::{LogicalDecoder, LogicalMessage};
pub use self::lsn::Lsn;
pub use self::relation::{CustomType, Relation, RelationColumn, ReplicaIdentity};
pub use self::stream::{HotStandbyFeedback, Keepalive, PrimaryMessage, StandbyMessage, StatusUpdate, XLogData};
pub use self::transaction::{
    Begin, BeginPrepare, Commit, CommitPrepared, Origin, Prepare, RollbackPrepared, StreamAbort, StreamCommit,
    StreamPrepare, StreamStart, StreamStop,
};
pub use self::tuple::{OldTuple, TupleData, TupleValue};
