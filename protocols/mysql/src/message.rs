//! Any message at all.

use protoenc::{EncodeError, FieldEncode, WireEncode, Writer};

use crate::packet::InPackets;
use crate::*;

/// A message with all that it takes to encode it again, headers included.
#[derive(Clone, Copy, Debug, PartialEq, WireEncode)]
pub struct Message<'a> {
    /// The sequence id of its first packet.
    #[wire(skip)]
    pub sequence: u8,
    /// The flags that it is laid out by. For the handshake response they are the server's offer.
    #[wire(skip)]
    pub capabilities: Capabilities,
    /// What it says.
    #[wire(with = InPackets, ctx = (*sequence, *capabilities))]
    pub body: Body<'a>,
}

impl Message<'_> {
    /// The specification's name for it, such as `COM_QUERY` or `ColumnDefinition41`.
    pub const fn name(&self) -> &'static str {
        self.body.name()
    }
}

/// The payload of any message. Its bytes alone do not say which, so decoding one takes a [`Conversation`].
#[derive(Clone, Copy, PartialEq, WireEncode)]
#[wire(ctx = Capabilities, each(with = AnyPayload))]
#[non_exhaustive]
pub enum Body<'a> {
    /// The server's greeting.
    Handshake(HandshakeV10<'a>),
    /// The client starts TLS.
    SslRequest(SslRequest),
    /// The client logs in.
    HandshakeResponse(HandshakeResponse41<'a>),
    /// The server asks for another plugin.
    AuthSwitchRequest(AuthSwitchRequest<'a>),
    /// The server asks for a password in its oldest form.
    OldAuthSwitchRequest(OldAuthSwitchRequest),
    /// The server asks for another factor.
    AuthNextFactor(AuthNextFactor<'a>),
    /// The client answers one of those three.
    AuthSwitchResponse(AuthResponse<'a>),
    /// The server's plugin goes on.
    AuthMoreData(AuthMoreData<'a>),
    /// The client's plugin goes on.
    AuthMoreDataResponse(AuthResponse<'a>),
    /// The client asks for something.
    Command(Command<'a>),
    /// Success, or the end of a result.
    Ok(OkPacket<'a>),
    /// The end of definitions or of a result.
    Eof(EofPacket),
    /// Failure.
    Err(ErrPacket<'a>),
    /// MariaDB is still at work.
    ProgressReport(ProgressReport<'a>),
    /// The answer to `COM_STATISTICS`.
    StatisticsResponse(StatisticsResponse<'a>),
    /// The server asks for a file.
    LocalInfileRequest(LocalInfileRequest<'a>),
    /// A piece of that file.
    LocalInfileData(LocalInfileData<'a>),
    /// A statement was prepared.
    PrepareOk(PrepareOk),
    /// A result set starts.
    ColumnCount(ColumnCount),
    /// A column or a parameter.
    ColumnDefinition(ColumnDefinition41<'a>),
    /// A column in the answer to `COM_FIELD_LIST`.
    FieldDefinition(FieldDefinition<'a>),
    /// A row of a query.
    TextRow(TextRow<TextValues<'a>>),
    /// A row of a prepared statement.
    BinaryRow(BinaryRow<'a, BinaryValues<'a>>),
    /// The payload of a binary row whose types never crossed the connection, as under MySQL's
    /// `resultset_metadata = NONE`. A client that knows them can pass it to [`BinaryRow::decode_exact`].
    UntypedRow(#[wire(rest)] &'a [u8]),
}

impl Body<'_> {
    /// The specification's name for it, such as `COM_QUERY` or `ColumnDefinition41`.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Handshake(_) => "HandshakeV10",
            Self::SslRequest(_) => "SSLRequest",
            Self::HandshakeResponse(_) => "HandshakeResponse41",
            Self::AuthSwitchRequest(_) => "AuthSwitchRequest",
            Self::OldAuthSwitchRequest(_) => "OldAuthSwitchRequest",
            Self::AuthNextFactor(_) => "AuthNextFactor",
            Self::AuthSwitchResponse(_) => "AuthSwitchResponse",
            Self::AuthMoreData(_) => "AuthMoreData",
            Self::AuthMoreDataResponse(_) => "AuthMoreDataResponse",
            Self::Command(command) => command.name(),
            Self::Ok(_) => "OK",
            Self::Eof(_) => "EOF",
            Self::Err(_) => "ERR",
            Self::ProgressReport(_) => "ProgressReport",
            Self::StatisticsResponse(_) => "StatisticsResponse",
            Self::LocalInfileRequest(_) => "LocalInfileRequest",
            Self::LocalInfileData(_) => "LocalInfileData",
            Self::PrepareOk(_) => "COM_STMT_PREPARE_OK",
            Self::ColumnCount(_) => "ColumnCount",
            Self::ColumnDefinition(_) | Self::FieldDefinition(_) => "ColumnDefinition41",
            Self::TextRow(_) => "TextRow",
            Self::BinaryRow(_) | Self::UntypedRow(_) => "BinaryRow",
        }
    }
}

/// A type that encodes as the whole payload of one message, without headers.
///
/// All the messages of this crate are. Implement it for a struct of [`Text`] fields to send that as a row through a
/// `Codec`.
pub trait Payload: WireEncode<Context: From<Capabilities>> {}

/// Writes a payload under whichever context it takes, without asking whether another starts with the same bytes.
///
/// It is not inlined, so that all the passes over a [`Body`] share one copy of each payload's code.
struct AnyPayload;

impl<T: Payload> FieldEncode<T, Capabilities> for AnyPayload {
    const ONE_PASS: bool = true;

    #[inline(never)]
    fn encoded_len(payload: &T, ctx: Capabilities) -> Result<usize, EncodeError> {
        payload.encoded_len_with(ctx.into())
    }

    #[inline(never)]
    fn encode(payload: &T, ctx: Capabilities, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_with(ctx.into(), payload)
    }
}

impl<T: Payload> Payload for &T {}
impl<R: Row> Payload for TextRow<R> {}
impl<R: Row> Payload for BinaryRow<'_, R> {}

macro_rules! payloads {
    ($($type:ty),*) => { $(impl Payload for $type {})* };
}

payloads! {
    Body<'_>, HandshakeV10<'_>, SslRequest, HandshakeResponse41<'_>, AuthSwitchRequest<'_>, OldAuthSwitchRequest,
    AuthNextFactor<'_>, AuthMoreData<'_>, AuthResponse<'_>, Command<'_>, OkPacket<'_>, EofPacket, ErrPacket<'_>,
    ProgressReport<'_>, StatisticsResponse<'_>, LocalInfileRequest<'_>, LocalInfileData<'_>, PrepareOk, ColumnCount,
    ColumnDefinition41<'_>, FieldDefinition<'_>
}
