//! How the two commands that carry parameters count them.

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

use super::{NO_TYPES, Nulls, Parameter, Parameters, are_sent_alike, is_listed, sum};
use crate::{Capabilities, CommandContext, ExecuteFlags, StatementContext};

#[derive(WireEncode, WireDecode)]
struct Count(#[wire(repr = lenenc)] usize);

/// The count of attributes, and that of their sets, which is always one.
#[derive(WireEncode, WireDecode)]
struct AttributeCount(#[wire(repr = lenenc, magic_after = b"\x01")] usize);

/// The attributes of a `COM_QUERY`.
pub(crate) struct QueryAttributes;

impl QueryAttributes {
    fn check(attributes: &Parameters<'_>) -> Result<(), EncodeError> {
        if attributes.iter().any(|attribute| attribute.value.is_none()) {
            return Err(EncodeError::custom("a query has no long data"));
        }
        if !attributes.sends_types && !attributes.is_empty() {
            return Err(EncodeError::custom(NO_TYPES));
        }
        Ok(())
    }
}

impl<C> FieldEncode<Parameters<'_>, C> for QueryAttributes {
    const ONE_PASS: bool = true;

    fn encoded_len(attributes: &Parameters<'_>, _: C) -> Result<usize, EncodeError> {
        Self::check(attributes)?;
        sum(AttributeCount(attributes.len()).encoded_len()?, attributes.encoded_len(true)?)
    }

    fn encode(attributes: &Parameters<'_>, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        Self::check(attributes)?;
        writer.put(&AttributeCount(attributes.len()))?;
        attributes.encode(Capabilities::QUERY_ATTRIBUTES, writer)
    }
}

impl<'de: 'a, 'a, C> FieldDecode<'de, Parameters<'a>, C> for QueryAttributes {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<Parameters<'a>, DecodeError> {
        let AttributeCount(len) = reader.take()?;
        Parameters::decode(len, true, StatementContext::default(), reader)
    }
}

/// The values of a `COM_STMT_EXECUTE`.
pub(crate) struct ExecuteParameters;

type ExecuteContext<'a> = (CommandContext<'a>, ExecuteFlags);

/// Whether the types have names, and whether a count comes first.
fn layout((ctx, flags): ExecuteContext<'_>, parameters: usize) -> (bool, bool) {
    let named = ctx.capabilities.contains(Capabilities::QUERY_ATTRIBUTES);
    (named, named && (parameters > 0 || flags.contains(ExecuteFlags::PARAMETER_COUNT_AVAILABLE)))
}

impl<'a> FieldEncode<Option<Parameters<'_>>, ExecuteContext<'a>> for ExecuteParameters {
    const ONE_PASS: bool = true;

    fn encoded_len(parameters: &Option<Parameters<'_>>, ctx: ExecuteContext<'a>) -> Result<usize, EncodeError> {
        let Some(parameters) = parameters else { return Ok(0) };
        check(parameters, ctx)?;
        let (named, counted) = layout(ctx, parameters.len());
        sum(if counted { Count(parameters.len()).encoded_len()? } else { 0 }, parameters.encoded_len(named)?)
    }

    fn encode(
        parameters: &Option<Parameters<'_>>,
        ctx: ExecuteContext<'a>,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        let Some(parameters) = parameters else { return Ok(()) };
        check(parameters, ctx)?;
        let (_, counted) = layout(ctx, parameters.len());
        if counted {
            writer.put(&Count(parameters.len()))?;
        }
        parameters.encode(ctx.0.capabilities, writer)
    }
}

/// Refuses values that the server, knowing the statement, would read as something else.
fn check(parameters: &Parameters<'_>, ctx: ExecuteContext<'_>) -> Result<(), EncodeError> {
    let Some(statement) = ctx.0.statement else { return Ok(()) };
    let (len, declared) = (parameters.len(), usize::from(statement.parameters));
    let (_, counted) = layout(ctx, declared);
    if len < declared || len > declared && !counted {
        return Err(EncodeError::custom("the statement has another number of parameters"));
    }
    let types = parameters.iter().map(|parameter| parameter.value_type);
    if !parameters.sends_types && !are_sent_alike(types, statement.types.get(..len).unwrap_or_default()) {
        return Err(EncodeError::custom("the types differ from those sent last"));
    }
    let is_misread =
        |(index, parameter): (usize, Parameter<'_>)| is_listed(statement.long_data, index) != parameter.value.is_none();
    if parameters.iter().enumerate().any(is_misread) {
        return Err(EncodeError::custom("long data was sent for other parameters"));
    }
    Ok(())
}

impl<'de: 'a, 'a> FieldDecode<'de, Option<Parameters<'a>>, ExecuteContext<'a>> for ExecuteParameters {
    fn decode(ctx: ExecuteContext<'a>, reader: &mut Reader<'de>) -> Result<Option<Parameters<'a>>, DecodeError> {
        let Some(statement) = ctx.0.statement else { return Ok(None) };
        let declared = usize::from(statement.parameters);
        let (named, counted) = layout(ctx, declared);
        // The count stays unread until it is clear that the values can be decoded.
        let (Count(len), rest) =
            if counted { Count::decode(reader.remaining())? } else { (Count(declared), reader.remaining()) };
        if len < declared {
            return Err(DecodeError::custom("fewer values than the statement has parameters"));
        }
        if statement.types.len() < len && rest.get(Nulls::len(len)) == Some(&0) {
            return Ok(None);
        }
        reader.take_bytes(reader.remaining().len() - rest.len())?;
        Parameters::decode(len, named, statement, reader).map(Some)
    }
}
