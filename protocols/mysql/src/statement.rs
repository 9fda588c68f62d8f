//! Preparing and executing statements.

use protoenc::{WireDecode, WireEncode};

use crate::ending::OrElse;
use crate::parameters::ExecuteParameters;
use crate::{Capabilities, CommandContext, Parameters, ValueType};

/// To MariaDB, the id of whichever statement was prepared last. With it, a client can execute a statement without
/// waiting for its [`PrepareOk`].
pub const LAST_STATEMENT: u32 = u32::MAX;

/// `COM_STMT_PREPARE_OK`. The definitions of the parameters follow it, and then those of the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, magic = b"\0", ctx = Capabilities)]
pub struct PrepareOk {
    /// What later commands call the statement.
    pub statement_id: u32,
    /// How many columns its result has.
    pub columns: u16,
    /// How many parameters it has.
    pub parameters: u16,
    /// How many warnings there are. The message may end before it.
    #[wire(pad = 1, with = OrElse, ctx = 0_u16)]
    pub warnings: u16,
    /// Whether the definitions follow.
    #[wire(when = ctx.contains(Capabilities::OPTIONAL_RESULTSET_METADATA), default = true, with = OrElse, ctx = true)]
    pub metadata_follows: bool,
}

/// What earlier messages said about a statement, and an execution does not repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatementContext<'a> {
    /// The count from its [`PrepareOk`].
    pub parameters: u16,
    /// The types that were sent last, if any were.
    pub types: &'a [ValueType],
    /// The parameters that have had long data since it last ran, in ascending order.
    pub long_data: &'a [u16],
}

impl<'a> StatementContext<'a> {
    /// A statement with this many `parameters`, which were last sent with these `types` and have no long data.
    pub const fn new(parameters: u16, types: &'a [ValueType]) -> Self {
        Self { parameters, types, long_data: &[] }
    }
}

bitflags::bitflags! {
    /// Options of an [`Execute`]. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
    pub struct ExecuteFlags: u8 {
        /// Open a cursor, and send rows only when they are fetched.
        const CURSOR_READ_ONLY = 1;
        /// A kind of cursor that no server has.
        const CURSOR_FOR_UPDATE = 2;
        /// A kind of cursor that no server has.
        const CURSOR_SCROLLABLE = 4;
        /// With [`Capabilities::QUERY_ATTRIBUTES`]: the values are counted even if the statement has no parameters.
        const PARAMETER_COUNT_AVAILABLE = 8;

        const _ = !0;
    }
}

/// The fields of [`Command::StmtExecute`](crate::Command::StmtExecute).
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Capabilities, ColumnType, Command, Execute, Parameter, Parameters};
///
/// let values = [Parameter::new(ColumnType::SHORT, &7)];
/// let command = Command::StmtExecute(Execute::new(1, Parameters::new(&values)));
/// assert_eq!(
///     command.encode_to_vec_with(Capabilities::PROTOCOL_41.into())?,
///     b"\x17\x01\0\0\0\0\x01\0\0\0\0\x01\x02\0\x07\0"
/// );
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, WireEncode, WireDecode)]
#[wire(little, ctx = CommandContext<'a>)]
pub struct Execute<'a> {
    /// The statement.
    pub statement_id: u32,
    /// Options.
    pub flags: ExecuteFlags,
    /// Always 1.
    pub iterations: u32,
    /// The parameters, and after them any query attributes. `None` if the statement or its types are unknown, which
    /// is the server's to refuse.
    #[wire(with = ExecuteParameters, ctx = (ctx, *flags))]
    pub parameters: Option<Parameters<'a>>,
    /// The bytes of unknown parameters; or what some clients send after the last one, and servers ignore.
    #[wire(rest)]
    pub unread: &'a [u8],
}

impl<'a> Execute<'a> {
    /// Runs a statement once, without a cursor.
    pub const fn new(statement_id: u32, parameters: Parameters<'a>) -> Self {
        Self { statement_id, flags: ExecuteFlags::empty(), iterations: 1, parameters: Some(parameters), unread: &[] }
    }
}
