//! Session tracking: the changes that an OK reports.

use protoenc::{WireDecode, WireEncode};

/// One entry of [`OkPacket::session_state`](crate::OkPacket::session_state).
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(tag_type = u8, len = lenenc)]
#[non_exhaustive]
pub enum StateChange<'a> {
    /// A tracked variable was set.
    #[wire(tag = 0, each(len = lenenc))]
    SystemVariable {
        /// The variable.
        name: &'a [u8],
        /// Its new value.
        value: &'a [u8],
    },
    /// The name of the new current database.
    #[wire(tag = 1)]
    Schema(#[wire(len = lenenc)] &'a [u8]),
    /// `1`: something in the session changed. It has no length of its own, whatever the manual says.
    #[wire(tag = 2)]
    Changed(#[wire(rest)] &'a [u8]),
    /// Transactions were committed.
    #[wire(tag = 3)]
    Gtids {
        /// How `gtids` is written; 0 is text.
        encoding: u8,
        /// Their global ids.
        #[wire(len = lenenc)]
        gtids: &'a [u8],
    },
    /// The SQL that would start a transaction like the current one.
    #[wire(tag = 4)]
    TransactionCharacteristics(#[wire(len = lenenc)] &'a [u8]),
    /// Eight letters that say what the transaction has done.
    #[wire(tag = 5)]
    TransactionState(#[wire(len = lenenc)] &'a [u8]),
    /// A kind of change that this crate does not know.
    #[wire(other)]
    Other {
        /// Its type byte.
        kind: u8,
        /// Its data.
        #[wire(rest)]
        data: &'a [u8],
    },
}
