//! What a client can ask once it has logged in.

use protoenc::{List, WireDecode, WireEncode};

use crate::ending::{Attributes, MayEnd, Name, OrElse};
use crate::handshake::AuthData;
use crate::parameters::QueryAttributes;
use crate::{BulkExecute, Capabilities, ConnectAttribute, Execute, Parameters, StatementContext};

/// What the layout of a [`Command`] depends on. A [`Conversation`](crate::Conversation) works it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandContext<'a> {
    /// The flags that both sides have.
    pub capabilities: Capabilities,
    /// The statement that an [`Execute`] or a [`BulkExecute`] names. Their parameters cannot be decoded without it;
    /// encoding checks them against it.
    pub statement: Option<StatementContext<'a>>,
}

impl<'a> CommandContext<'a> {
    /// The context of a command, which is about `statement` if that is `Some`.
    pub const fn new(capabilities: Capabilities, statement: Option<StatementContext<'a>>) -> Self {
        Self { capabilities, statement }
    }
}

impl From<Capabilities> for CommandContext<'_> {
    fn from(capabilities: Capabilities) -> Self {
        Self::new(capabilities, None)
    }
}

/// A request. Each starts a new exchange, at sequence id 0.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Capabilities, Command};
///
/// let query = Command::query("do 1");
/// assert_eq!(query.encode_to_vec_with(Capabilities::PROTOCOL_41.into())?, b"\x03do 1");
/// assert_eq!(query.encode_to_vec_with(Capabilities::QUERY_ATTRIBUTES.into())?, b"\x03\0\x01do 1");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, WireEncode, WireDecode)]
#[wire(little, tag_type = u8, ctx = CommandContext<'a>)]
#[non_exhaustive]
pub enum Command<'a> {
    /// `COM_QUIT`: the client leaves. Most servers hang up without an answer; some send an OK first.
    #[wire(tag = 0x01)]
    Quit,
    /// `COM_INIT_DB`: changes the current database.
    #[wire(tag = 0x02)]
    InitDb {
        /// Its name.
        #[wire(rest)]
        database: &'a [u8],
    },
    /// `COM_QUERY`: runs SQL, with results in the text format.
    #[wire(tag = 0x03)]
    Query {
        /// Named values that the query can read.
        #[wire(when = ctx.capabilities.contains(Capabilities::QUERY_ATTRIBUTES), with = QueryAttributes)]
        attributes: Parameters<'a>,
        /// The text, in the session's character set.
        #[wire(rest)]
        query: &'a [u8],
    },
    /// `COM_FIELD_LIST`: asks for a table's [`FieldDefinition`](crate::FieldDefinition)s.
    #[wire(tag = 0x04)]
    FieldList {
        /// The table.
        #[wire(cstr)]
        table: &'a [u8],
        /// A `LIKE` pattern for the columns; empty for all.
        #[wire(rest)]
        wildcard: &'a [u8],
    },
    /// `COM_REFRESH`: like `FLUSH`.
    #[wire(tag = 0x07)]
    Refresh {
        /// What to flush: 1 privileges, 2 logs, 4 tables, 8 hosts, 16 status, and so on.
        targets: u8,
    },
    /// `COM_SHUTDOWN`: stops the server. Success is an EOF.
    #[wire(tag = 0x08)]
    Shutdown {
        /// What to wait for; 0 is the default.
        #[wire(trailing)]
        level: Option<u8>,
    },
    /// `COM_STATISTICS`: asks for a [`StatisticsResponse`](crate::StatisticsResponse).
    #[wire(tag = 0x09)]
    Statistics,
    /// `COM_PROCESS_INFO`: like `SHOW PROCESSLIST`.
    #[wire(tag = 0x0a)]
    ProcessInfo,
    /// `COM_PROCESS_KILL`: like `KILL`.
    #[wire(tag = 0x0c)]
    ProcessKill {
        /// The connection to end.
        connection_id: u32,
    },
    /// `COM_DEBUG`: makes the server log its state. Success is an EOF.
    #[wire(tag = 0x0d)]
    Debug,
    /// `COM_PING`: asks for an OK.
    #[wire(tag = 0x0e)]
    Ping,
    /// `COM_CHANGE_USER`: resets the session and authenticates again.
    #[wire(tag = 0x11)]
    ChangeUser(#[wire(ctx = ctx.capabilities)] ChangeUser<'a>),
    /// `COM_STMT_PREPARE`: asks for a [`PrepareOk`](crate::PrepareOk).
    #[wire(tag = 0x16)]
    StmtPrepare {
        /// The text, with `?` for each parameter.
        #[wire(rest)]
        query: &'a [u8],
    },
    /// `COM_STMT_EXECUTE`: runs a prepared statement, with results in the binary format.
    #[wire(tag = 0x17)]
    StmtExecute(Execute<'a>),
    /// `COM_STMT_SEND_LONG_DATA`: appends to a parameter of the next execution. No answer.
    #[wire(tag = 0x18)]
    StmtSendLongData {
        /// The statement.
        statement_id: u32,
        /// The parameter, from 0.
        parameter: u16,
        /// The next bytes of its value.
        #[wire(rest)]
        data: &'a [u8],
    },
    /// `COM_STMT_CLOSE`: frees a statement. No answer.
    #[wire(tag = 0x19)]
    StmtClose {
        /// The statement.
        statement_id: u32,
    },
    /// `COM_STMT_RESET`: drops a statement's long data and closes its cursor.
    #[wire(tag = 0x1a)]
    StmtReset {
        /// The statement.
        statement_id: u32,
    },
    /// `COM_SET_OPTION`. Success is an EOF.
    #[wire(tag = 0x1b)]
    SetOption {
        /// 0 allows several statements in a query, 1 forbids it.
        option: u16,
    },
    /// `COM_STMT_FETCH`: asks a cursor for rows, which come without definitions.
    #[wire(tag = 0x1c)]
    StmtFetch {
        /// The statement.
        statement_id: u32,
        /// The most rows to send.
        rows: u32,
    },
    /// `COM_RESET_CONNECTION`: resets the session without authenticating again.
    #[wire(tag = 0x1f)]
    ResetConnection,
    /// MariaDB's `COM_STMT_BULK_EXECUTE`: runs a prepared statement once for each row of values.
    #[wire(tag = 0xfa)]
    StmtBulkExecute(BulkExecute<'a>),
    /// A command of replication, or one that no current server accepts.
    #[wire(other)]
    Unknown {
        /// Its first byte.
        code: u8,
        /// The others.
        #[wire(rest)]
        data: &'a [u8],
    },
}

impl<'a> Command<'a> {
    /// A query without attributes.
    pub fn query(query: &'a str) -> Self {
        Self::Query { attributes: Parameters::default(), query: query.as_bytes() }
    }

    /// The specification's name for it, such as `COM_QUERY`.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Quit => "COM_QUIT",
            Self::InitDb { .. } => "COM_INIT_DB",
            Self::Query { .. } => "COM_QUERY",
            Self::FieldList { .. } => "COM_FIELD_LIST",
            Self::Refresh { .. } => "COM_REFRESH",
            Self::Shutdown { .. } => "COM_SHUTDOWN",
            Self::Statistics => "COM_STATISTICS",
            Self::ProcessInfo => "COM_PROCESS_INFO",
            Self::ProcessKill { .. } => "COM_PROCESS_KILL",
            Self::Debug => "COM_DEBUG",
            Self::Ping => "COM_PING",
            Self::ChangeUser(_) => "COM_CHANGE_USER",
            Self::StmtPrepare { .. } => "COM_STMT_PREPARE",
            Self::StmtExecute(_) => "COM_STMT_EXECUTE",
            Self::StmtSendLongData { .. } => "COM_STMT_SEND_LONG_DATA",
            Self::StmtClose { .. } => "COM_STMT_CLOSE",
            Self::StmtReset { .. } => "COM_STMT_RESET",
            Self::SetOption { .. } => "COM_SET_OPTION",
            Self::StmtFetch { .. } => "COM_STMT_FETCH",
            Self::ResetConnection => "COM_RESET_CONNECTION",
            Self::StmtBulkExecute(_) => "COM_STMT_BULK_EXECUTE",
            Self::Unknown { .. } => "COM_UNKNOWN",
        }
    }
}

/// The fields of [`Command::ChangeUser`]. It may end as loosely as a
/// [`HandshakeResponse41`](crate::HandshakeResponse41).
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, ctx = Capabilities)]
pub struct ChangeUser<'a> {
    /// Who logs in.
    #[wire(cstr)]
    pub user: &'a [u8],
    /// The first message of the authentication plugin. Unlike the handshake's, it never exceeds 255 bytes.
    #[wire(with = AuthData, ctx = ctx - Capabilities::PLUGIN_AUTH_LENENC_CLIENT_DATA)]
    pub auth_data: &'a [u8],
    /// The database to start in; empty for none.
    #[wire(cstr)]
    pub database: &'a [u8],
    /// The collation of the new session.
    #[wire(trailing, with = MayEnd<OrElse>)]
    #[wire(ctx = (ctx.intersects(Capabilities::PLUGIN_AUTH | Capabilities::CONNECT_ATTRS), 0_u16))]
    pub collation: Option<u16>,
    /// The plugin that made `auth_data`.
    #[wire(when = ctx.contains(Capabilities::PLUGIN_AUTH), trailing)]
    #[wire(with = MayEnd<Name>, ctx = (ctx.contains(Capabilities::CONNECT_ATTRS), ()))]
    pub auth_plugin: Option<&'a [u8]>,
    /// What the client says about itself, in its own order.
    #[wire(when = ctx.contains(Capabilities::CONNECT_ATTRS), trailing)]
    #[wire(with = MayEnd<Attributes>, ctx = (false, ()))]
    pub attributes: Option<List<'a, ConnectAttribute<'a>>>,
}
