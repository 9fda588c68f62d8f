//! From knowing what a payload is to its typed fields.

use std::sync::Arc;

use protoenc::{DecodeError, WireDecode};

use crate::packet::Extent;
use crate::row::decode_counted;
use crate::{BinaryRow, Body, Capabilities, Command, CommandContext, Error, Message, StatementContext, ValueType};

/// Which message a payload is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Handshake,
    SslRequest,
    HandshakeResponse,
    AuthSwitchRequest,
    OldAuthSwitchRequest,
    AuthNextFactor,
    AuthSwitchResponse,
    AuthMoreData,
    AuthMoreDataResponse,
    /// `parameters` is the count of the statement that it executes.
    Command {
        parameters: Option<u16>,
    },
    Ok,
    Eof,
    Err,
    ProgressReport,
    StatisticsResponse,
    LocalInfileRequest,
    LocalInfileData,
    PrepareOk,
    ColumnCount,
    ColumnDefinition,
    FieldDefinition,
    TextRow {
        columns: usize,
    },
    BinaryRow,
    UntypedRow,
}

/// What an execution or a binary row does not say about its own values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub(crate) types: Option<Arc<[ValueType]>>,
    pub(crate) long_data: Vec<u16>,
}

impl Shape {
    pub(crate) fn types(&self) -> &[ValueType] {
        self.types.as_deref().unwrap_or_default()
    }

    pub(crate) fn statement(&self, parameters: u16) -> StatementContext<'_> {
        StatementContext { parameters, types: self.types(), long_data: &self.long_data }
    }
}

/// A message that the conversation has moved past, but whose fields are not decoded yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub(crate) kind: Kind,
    pub(crate) capabilities: Capabilities,
    pub(crate) extent: Extent,
}

impl Label {
    #[inline]
    pub(crate) fn decode<'a>(self, shape: &'a Shape, payload: &'a [u8]) -> Result<Message<'a>, Error> {
        match self.body(shape, payload) {
            Ok(body) => Ok(Message { sequence: self.extent.sequence, capabilities: self.capabilities, body }),
            Err(error) => Err(Error::Malformed { len: self.extent.wire_len, error }),
        }
    }

    fn body<'a>(self, shape: &'a Shape, payload: &'a [u8]) -> Result<Body<'a>, DecodeError> {
        let capabilities = self.capabilities;
        Ok(match self.kind {
            Kind::Handshake => Body::Handshake(decode(capabilities, payload)?),
            Kind::SslRequest => Body::SslRequest(decode(capabilities, payload)?),
            Kind::HandshakeResponse => Body::HandshakeResponse(decode(capabilities, payload)?),
            Kind::AuthSwitchRequest => Body::AuthSwitchRequest(decode(capabilities, payload)?),
            Kind::OldAuthSwitchRequest => Body::OldAuthSwitchRequest(decode(capabilities, payload)?),
            Kind::AuthNextFactor => Body::AuthNextFactor(decode(capabilities, payload)?),
            Kind::AuthSwitchResponse => Body::AuthSwitchResponse(decode(capabilities, payload)?),
            Kind::AuthMoreData => Body::AuthMoreData(decode(capabilities, payload)?),
            Kind::AuthMoreDataResponse => Body::AuthMoreDataResponse(decode(capabilities, payload)?),
            Kind::Command { parameters } => {
                let statement = parameters.map(|parameters| shape.statement(parameters));
                Body::Command(command(CommandContext { capabilities, statement }, payload)?)
            }
            Kind::Ok => Body::Ok(decode(capabilities, payload)?),
            Kind::Eof => Body::Eof(decode(capabilities, payload)?),
            Kind::Err => Body::Err(decode(capabilities, payload)?),
            Kind::ProgressReport => Body::ProgressReport(decode(capabilities, payload)?),
            Kind::StatisticsResponse => Body::StatisticsResponse(decode(capabilities, payload)?),
            Kind::LocalInfileRequest => Body::LocalInfileRequest(decode(capabilities, payload)?),
            Kind::LocalInfileData => Body::LocalInfileData(decode(capabilities, payload)?),
            Kind::PrepareOk => Body::PrepareOk(decode(capabilities, payload)?),
            Kind::ColumnCount => Body::ColumnCount(decode(capabilities, payload)?),
            Kind::ColumnDefinition => Body::ColumnDefinition(decode(capabilities, payload)?),
            Kind::FieldDefinition => Body::FieldDefinition(decode(capabilities, payload)?),
            Kind::TextRow { columns } => Body::TextRow(decode_counted(columns, payload)?),
            Kind::BinaryRow => Body::BinaryRow(BinaryRow::decode_exact(shape.types(), payload)?),
            Kind::UntypedRow => Body::UntypedRow(payload),
        })
    }
}

/// A function of its own, so that the crate has one copy of this large decoder.
#[inline(never)]
pub(crate) fn command<'a>(ctx: CommandContext<'a>, payload: &'a [u8]) -> Result<Command<'a>, DecodeError> {
    Command::decode_exact_with(ctx, payload)
}

/// Decodes a payload under whichever context its type takes.
pub(crate) fn decode<'a, T>(capabilities: Capabilities, payload: &'a [u8]) -> Result<T, DecodeError>
where
    T: WireDecode<'a, Context: From<Capabilities>>,
{
    T::decode_exact_with(capabilities.into(), payload)
}
