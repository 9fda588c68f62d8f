#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod auth;
mod bulk;
mod capabilities;
#[cfg(feature = "tokio")]
mod codec;
mod column;
mod command;
mod conversation;
mod debug;
mod ending;
mod error;
mod handshake;
mod limits;
mod message;
mod packet;
mod parameters;
mod response;
mod row;
mod server_error;
mod session;
mod statement;
mod types;
mod value;

pub use auth::{AuthMoreData, AuthNextFactor, AuthResponse, AuthSwitchRequest, OldAuthSwitchRequest};
pub use bulk::{BulkExecute, BulkFlags, BulkRows, BulkValue};
pub use capabilities::Capabilities;
#[cfg(feature = "tokio")]
pub use codec::{Codec, Frame};
pub use column::{ColumnCount, ColumnDefinition41, ColumnFlags, ExtendedMetadata, FieldDefinition};
pub use command::{ChangeUser, Command, CommandContext};
pub use conversation::{Conversation, Direction};
pub use error::Error;
pub use handshake::{ClientOptions, ConnectAttribute, HandshakeResponse41, HandshakeV10, SslRequest};
pub use limits::Limits;
pub use message::{Body, Message, Payload};
pub use packet::{MAX_PACKET_LEN, Packet, Sequence};
pub use parameters::{Parameter, ParameterIter, Parameters};
pub use response::{
    EofPacket, ErrPacket, LocalInfileData, LocalInfileRequest, OkHeader, OkPacket, ProgressReport, StatisticsResponse,
    Status,
};
pub use row::{BinaryIter, BinaryRow, BinaryValues, FromRow, LazyRow, Row, TextIter, TextRow, TextValues};
pub use server_error::ServerError;
pub use session::StateChange;
pub use statement::{Execute, ExecuteFlags, LAST_STATEMENT, PrepareOk, StatementContext};
pub use types::{ColumnType, ValueType};
pub use value::{
    Binary, Bits, Date, DateTime, Decimal, FromValue, PaddedTime, Text, Time, ToValue, Value, ValueWriter, WriteValue,
};

/// What [`row!`] names. Not public API.
#[doc(hidden)]
pub mod __private {
    pub type Encoding = Result<(), protoenc::EncodeError>;
    pub type Decoding<T> = Result<T, protoenc::DecodeError>;
}
