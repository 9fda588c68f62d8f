//! Simple and extended queries. There are no transactions, so every portal ends at the next ReadyForQuery.

use futures_util::{SinkExt, StreamExt};
use protoenc::{DecodeError, List};
use protoenc_postgres::{
    Binary, Bind, BindComplete, Close, CloseComplete, DecodeValue, Describe, ErrorField, ErrorResponse, Format,
    Frontend, Message, ParameterDescription, Parse, ParseComplete, ReadyForQuery, Str, Target, Text, Type,
};

use crate::fault::{self, Fault};
use crate::named::{self, Named};
use crate::portal::{Formats, Portal, describe};
use crate::support::query::{self, Limit, Query};
use crate::{Connection, flush};

/// Answers a client until it leaves. Its statements may take `max_prepared` bytes, and so may its portals.
pub async fn run(connection: &mut Connection, max_prepared: usize) -> Result<(), Fault> {
    let mut session = Session {
        statements: Named::new(&named::STATEMENT, max_prepared),
        portals: Named::new(&named::PORTAL, max_prepared),
    };
    // After an error in an extended query, everything up to the next Sync is ignored.
    let mut skipping = false;
    while let Some(frame) = connection.next().await.transpose()? {
        // The tag still says what a malformed message was meant to be.
        let ends_cycle = match frame.as_bytes()[0] {
            b'X' => break,
            b'S' => true,
            _ if skipping => continue,
            tag => matches!(tag, b'Q' | b'F'),
        };
        let outcome = match frame.message() {
            Ok(Message::Frontend(message)) => session.answer(message, connection).await,
            Ok(other) => Err(Fault::fatal(fault::PROTOCOL_VIOLATION, format!("unexpected {}", other.name()))),
            Err(error) => Err(error.into()),
        };
        skipping = outcome.is_err() && !ends_cycle;
        match outcome {
            Ok(()) => {}
            Err(fault) if fault.fatal => return Err(fault),
            Err(Fault { sqlstate, message, .. }) => {
                connection.send(ErrorResponse::new(&ErrorField::required("ERROR", sqlstate, &message))).await?;
            }
        }
        if ends_cycle {
            session.portals.clear();
            connection.send(ReadyForQuery::default()).await?;
        }
    }
    Ok(())
}

struct Session {
    statements: Named<Statement>,
    portals: Named<Portal>,
}

struct Statement {
    /// `None` is the empty query.
    query: Option<Query>,
    parameter_types: Vec<u32>,
}

impl Session {
    async fn answer(&mut self, message: Frontend<'_>, connection: &mut Connection) -> Result<(), Fault> {
        match message {
            Frontend::Query(simple) => self.query(simple.query, connection).await?,
            Frontend::Parse(parse) => connection.feed(self.parse(parse)?).await?,
            Frontend::Bind(bind) => connection.feed(self.bind(bind)?).await?,
            Frontend::Describe(describe) => self.describe(describe, connection).await?,
            Frontend::Execute(execute) => {
                self.portals.get(execute.portal)?.execute(execute.row_limit(), connection).await?
            }
            Frontend::Close(close) => connection.feed(self.close(close)?).await?,
            Frontend::Flush(_) => flush(connection).await?,
            // PostgreSQL too ignores these outside a copy: they may be the rest of one that failed.
            Frontend::CopyData(_) | Frontend::CopyDone(_) | Frontend::CopyFail(_) | Frontend::Sync(_) => {}
            other => {
                return Err(Fault::new(fault::FEATURE_NOT_SUPPORTED, format!("{} is not supported", other.name())));
            }
        }
        Ok(())
    }

    async fn query(&mut self, sql: Str<'_>, connection: &mut Connection) -> Result<(), Fault> {
        self.statements.remove(Str::new(""));
        let query = recognize(sql)?;
        if query.is_some_and(Query::has_parameter) {
            return Err(Fault::new(fault::UNDEFINED_PARAMETER, "there is no parameter $1"));
        }
        if query.is_some() {
            describe(query, Formats::TEXT, connection).await?;
        }
        Ok(Portal::new(query, Formats::TEXT).execute(None, connection).await?)
    }

    fn parse(&mut self, parse: Parse<'_>) -> Result<ParseComplete, Fault> {
        let name = parse.statement;
        self.statements.vacate(name)?;
        let query = recognize(parse.query)?;
        let mut parameter_types: Vec<_> = parse.parameter_types.iter().collect();
        if query.is_some_and(Query::has_parameter) {
            match parameter_types.first_mut() {
                None => parameter_types.push(Type::INT8.oid),
                Some(oid) if [0, Type::UNKNOWN.oid].contains(oid) => *oid = Type::INT8.oid,
                Some(oid) if [Type::INT2.oid, Type::INT4.oid, Type::INT8.oid].contains(oid) => {}
                Some(_) => return Err(Fault::new(fault::DATATYPE_MISMATCH, "the limit must be an integer")),
            }
        }
        let heap_bytes = size_of_val(&parameter_types[..]);
        self.statements.insert(name, Statement { query, parameter_types }, heap_bytes)?;
        Ok(ParseComplete)
    }

    fn bind(&mut self, bind: Bind<'_>) -> Result<BindComplete, Fault> {
        let name = bind.portal;
        self.portals.vacate(name)?;
        let Statement { mut query, ref parameter_types } = *self.statements.get(bind.statement)?;
        let (supplied, required) = (bind.parameters.len(), parameter_types.len());
        if supplied != required {
            let message = format!("Bind supplies {supplied} parameters, but the statement requires {required}");
            return Err(Fault::new(fault::PROTOCOL_VIOLATION, message));
        }
        let mut parameters = bind.parameters.iter().zip(formats(bind.parameter_formats, supplied, "parameters")?);
        if let (Some(Query::Orders(limit @ Limit::Parameter)), Some((value, format))) = (&mut query, parameters.next())
        {
            *limit = Limit::Rows(read_limit(value, format, parameter_types[0])?);
        }
        let formats = match query {
            Some(query) => formats(bind.result_formats, query.columns().len(), "columns")?.collect(),
            None => Formats::TEXT,
        };
        self.portals.insert(name, Portal::new(query, formats), 0)?;
        Ok(BindComplete)
    }

    async fn describe(&mut self, Describe { target, name }: Describe<'_>, out: &mut Connection) -> Result<(), Fault> {
        match target {
            Target::Statement => {
                let statement = self.statements.get(name)?;
                out.feed(ParameterDescription { parameter_types: List::new(&statement.parameter_types) }).await?;
                Ok(describe(statement.query, Formats::TEXT, out).await?)
            }
            Target::Portal => Ok(self.portals.get(name)?.describe(out).await?),
            _ => Err(Fault::new(fault::PROTOCOL_VIOLATION, "Describe names neither a statement nor a portal")),
        }
    }

    fn close(&mut self, Close { target, name }: Close<'_>) -> Result<CloseComplete, Fault> {
        match target {
            Target::Statement => self.statements.remove(name),
            Target::Portal => self.portals.remove(name),
            _ => return Err(Fault::new(fault::PROTOCOL_VIOLATION, "Close names neither a statement nor a portal")),
        }
        Ok(CloseComplete)
    }
}

/// `None` for the empty query.
fn recognize(sql: Str<'_>) -> Result<Option<Query>, Fault> {
    match Query::parse(sql.as_bytes(), "$1") {
        None if !query::statement(sql.as_bytes()).is_empty() => {
            Err(Fault::new(fault::FEATURE_NOT_SUPPORTED, query::SUPPORTED))
        }
        query => Ok(query),
    }
}

/// The format of each of `count` parameters or columns.
fn formats(list: List<'_, Format>, count: usize, of: &'static str) -> Result<impl Iterator<Item = Format>, Fault> {
    if let Some(Format(code)) = list.iter().find(|format| ![Format::TEXT, Format::BINARY].contains(format)) {
        return Err(Fault::new(fault::INVALID_PARAMETER_VALUE, format!("unsupported format code {code}")));
    }
    let mismatch =
        || Fault::new(fault::PROTOCOL_VIOLATION, format!("Bind has {} formats for {count} {of}", list.len()));
    Format::expand(list, count).ok_or_else(mismatch)
}

fn read_limit(value: Option<&[u8]>, format: Format, type_oid: u32) -> Result<u64, Fault> {
    let invalid = || Fault::new(fault::INVALID_ROW_COUNT_IN_LIMIT, "the limit must not be negative or NULL");
    let value = value.ok_or_else(invalid)?;
    let limit = match type_oid {
        oid if oid == Type::INT2.oid => read::<i16>(value, format).map(i64::from),
        oid if oid == Type::INT4.oid => read::<i32>(value, format).map(i64::from),
        _ => read::<i64>(value, format),
    };
    let sqlstate =
        if format == Format::TEXT { fault::INVALID_TEXT_REPRESENTATION } else { fault::INVALID_BINARY_REPRESENTATION };
    limit.map_err(|error| Fault::new(sqlstate, format!("parameter $1: {error}")))?.try_into().map_err(|_| invalid())
}

fn read<'a, T: DecodeValue<'a, Text> + DecodeValue<'a, Binary>>(
    value: &'a [u8],
    format: Format,
) -> Result<T, DecodeError> {
    match format {
        Format::TEXT => DecodeValue::<Text>::decode_value(value),
        _ => DecodeValue::<Binary>::decode_value(value),
    }
}
