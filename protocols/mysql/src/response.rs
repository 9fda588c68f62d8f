//! The server's answers other than result sets.

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, List, Reader, WireDecode, WireEncode, Writer};

use crate::ending::Info;
use crate::{Capabilities, StateChange};

bitflags::bitflags! {
    /// The state of the session, as an OK or an EOF reports it. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
    #[wire(little)]
    pub struct Status: u16 {
        /// A transaction is open.
        const IN_TRANS = 0x0001;
        /// Autocommit is on.
        const AUTOCOMMIT = 0x0002;
        /// Another result follows this one.
        const MORE_RESULTS_EXIST = 0x0008;
        /// The query used no good index.
        const NO_GOOD_INDEX_USED = 0x0010;
        /// The query used no index.
        const NO_INDEX_USED = 0x0020;
        /// A cursor is open; `COM_STMT_FETCH` gets its rows.
        const CURSOR_EXISTS = 0x0040;
        /// The cursor has no more rows.
        const LAST_ROW_SENT = 0x0080;
        /// The current database was dropped.
        const DB_DROPPED = 0x0100;
        /// A backslash in a string is an ordinary character.
        const NO_BACKSLASH_ESCAPES = 0x0200;
        /// The statement was prepared again, and its columns changed.
        const METADATA_CHANGED = 0x0400;
        /// The query counts as slow.
        const QUERY_WAS_SLOW = 0x0800;
        /// This result holds a procedure's OUT parameters.
        const PS_OUT_PARAMS = 0x1000;
        /// The open transaction is read-only.
        const IN_TRANS_READONLY = 0x2000;
        /// The OK has [`session_state`](OkPacket::session_state). MariaDB also sets it in an EOF, which has none.
        const SESSION_STATE_CHANGED = 0x4000;
        /// MariaDB: double quotes enclose names.
        const ANSI_QUOTES = 0x8000;

        const _ = !0;
    }
}

/// The first byte of an [`OkPacket`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
#[wire(tag_type = u8)]
pub enum OkHeader {
    /// An ordinary OK.
    #[default]
    Ok = 0x00,
    /// An OK that stands in for an EOF under [`Capabilities::DEPRECATE_EOF`].
    Eof = 0xfe,
}

/// A command succeeded, or a result ends.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Capabilities, OkPacket, Status};
///
/// let ok = OkPacket { affected_rows: 3, info: Some(b"hi"), ..OkPacket::new(Status::AUTOCOMMIT) };
/// assert_eq!(ok.encode_to_vec_with(Capabilities::PROTOCOL_41)?, b"\0\x03\0\x02\0\0\0\x02hi");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, ctx = Capabilities)]
pub struct OkPacket<'a> {
    /// Whether it stands in for an EOF.
    pub header: OkHeader,
    /// How many rows changed.
    #[wire(repr = lenenc)]
    pub affected_rows: u64,
    /// The first value that `AUTO_INCREMENT` gave out.
    #[wire(repr = lenenc)]
    pub last_insert_id: u64,
    /// The session's status.
    pub status: Status,
    /// How many warnings there are.
    pub warnings: u16,
    /// Text for people. It has a length even without session tracking, whatever the manuals say, though their form is
    /// read too. Before `session_state` it must be `Some`, if only empty.
    #[wire(trailing, with = Info, ctx = ctx.contains(Capabilities::SESSION_TRACK))]
    pub info: Option<&'a [u8]>,
    /// What changed in the session. Clients read it if `status` has [`Status::SESSION_STATE_CHANGED`].
    #[wire(when = ctx.contains(Capabilities::SESSION_TRACK), trailing, len = lenenc)]
    pub session_state: Option<List<'a, StateChange<'a>>>,
}

impl OkPacket<'_> {
    /// An OK with nothing to report but `status`.
    pub fn new(status: Status) -> Self {
        Self { status, ..Self::default() }
    }
}

/// The end of definitions or of rows, without [`Capabilities::DEPRECATE_EOF`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, magic = b"\xfe")]
pub struct EofPacket {
    /// How many warnings there are.
    pub warnings: u16,
    /// The session's status.
    pub status: Status,
}

impl EofPacket {
    /// An EOF without warnings.
    pub const fn new(status: Status) -> Self {
        Self { warnings: 0, status }
    }
}

/// A command failed, or the server is closing the connection.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, magic = b"\xff", validate = Self::is_unmistakable)]
pub struct ErrPacket<'a> {
    /// The server's error number.
    pub code: u16,
    /// The SQLSTATE. An error in place of the greeting may have none.
    #[wire(with = SqlState)]
    pub sqlstate: Option<[u8; 5]>,
    /// Text for people, in the session's character set.
    #[wire(rest)]
    pub message: &'a [u8],
}

impl<'a> ErrPacket<'a> {
    /// An error with a SQLSTATE.
    pub const fn new(code: u16, sqlstate: &[u8; 5], message: &'a str) -> Self {
        Self { code, sqlstate: Some(*sqlstate), message: message.as_bytes() }
    }

    fn is_unmistakable(&self) -> Result<(), &'static str> {
        match self.sqlstate {
            None if MarkedState::opens(self.message) => Err("the message would be read as a SQLSTATE"),
            _ => Ok(()),
        }
    }
}

/// A SQLSTATE that is there only if its marker is.
struct SqlState;

#[derive(WireEncode, WireDecode)]
#[wire(magic = b"#")]
struct MarkedState([u8; 5]);

impl MarkedState {
    fn opens(bytes: &[u8]) -> bool {
        matches!(bytes, [b'#', _, _, _, _, _, ..])
    }
}

impl<C> FieldEncode<Option<[u8; 5]>, C> for SqlState {
    const ONE_PASS: bool = true;

    fn encoded_len(state: &Option<[u8; 5]>, _: C) -> Result<usize, EncodeError> {
        state.map_or(Ok(0), |state| MarkedState(state).encoded_len())
    }

    fn encode(state: &Option<[u8; 5]>, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        state.map_or(Ok(()), |state| writer.put(&MarkedState(state)))
    }
}

impl<C> FieldDecode<'_, Option<[u8; 5]>, C> for SqlState {
    fn decode(_: C, reader: &mut Reader<'_>) -> Result<Option<[u8; 5]>, DecodeError> {
        MarkedState::opens(reader.remaining()).then(|| reader.take().map(|MarkedState(state)| state)).transpose()
    }
}

/// How far MariaDB has got with a long command. The real answer is still to come.
///
/// It looks like an ERR with the code 65535, and without [`Capabilities::MARIADB_PROGRESS`] it is one.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, magic = b"\xff\xff\xff\x01")]
pub struct ProgressReport<'a> {
    /// The current stage, from 1.
    pub stage: u8,
    /// The last stage.
    pub max_stage: u8,
    /// Thousandths of a percent of this stage.
    #[wire(repr = u24)]
    pub progress: u32,
    /// What the server is doing.
    #[wire(len = lenenc)]
    pub info: &'a [u8],
}

/// The answer to `COM_STATISTICS`.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
pub struct StatisticsResponse<'a> {
    /// Counters, as text for people.
    #[wire(rest)]
    pub text: &'a [u8],
}

/// The server asks for a file, in answer to `LOAD DATA LOCAL INFILE`.
///
/// A server may name any file, so a client should send only the one that its own query named.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\xfb")]
pub struct LocalInfileRequest<'a> {
    /// The path on the client's machine.
    #[wire(rest)]
    pub file_name: &'a [u8],
}

/// A piece of the file that a [`LocalInfileRequest`] asked for.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
pub struct LocalInfileData<'a> {
    /// The next bytes. An empty piece ends the file.
    #[wire(rest)]
    pub data: &'a [u8],
}
