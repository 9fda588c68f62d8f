//! Simple and extended queries. Outside a transaction, every portal ends at the next ReadyForQuery.

use std::num::NonZeroU32;

use futures_util::{SinkExt, StreamExt};
use protoenc::List;
use protoenc_postgres::{
    Bind, BindComplete, Close, CloseComplete, CommandComplete, Describe, EmptyQueryResponse, ErrorField, ErrorResponse,
    Frontend, Message, NoData, ParameterDescription, Parse, ParseComplete, PortalSuspended, ReadyForQuery, Str, Target,
    TransactionStatus, Type,
};

use super::fault::{self, Fault};
use super::named::{self, Named};
use super::parameters::{formats, read_limit};
use super::{Command, Connection, Engine, Plan, Portal, flush};
use crate::support::query;

/// Answers a client until it leaves. Its statements may take `max_prepared` bytes, and so may its portals.
pub async fn run(connection: &mut Connection, engine: impl Engine, max_prepared: usize) -> Result<(), Fault> {
    let mut session = Session {
        engine,
        statements: Named::new(&named::STATEMENT, max_prepared),
        portals: Named::new(&named::PORTAL, max_prepared),
        status: TransactionStatus::Idle,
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
                // A portal that has failed must not go on with rows missing.
                session.portals.clear();
                connection.send(ErrorResponse::new(&ErrorField::required("ERROR", sqlstate, &message))).await?;
            }
        }
        if ends_cycle {
            if session.status == TransactionStatus::Idle {
                session.portals.clear();
            }
            connection.send(ReadyForQuery { status: session.status }).await?;
        }
    }
    Ok(())
}

struct Session<E: Engine> {
    engine: E,
    statements: Named<Statement<E::Plan>>,
    portals: Named<Command<<E::Plan as Plan>::Portal>>,
    status: TransactionStatus,
}

struct Statement<P> {
    command: Command<P>,
    parameter_types: Vec<u32>,
}

impl<E: Engine> Session<E> {
    async fn answer(&mut self, message: Frontend<'_>, connection: &mut Connection) -> Result<(), Fault> {
        match message {
            Frontend::Query(simple) => self.query(simple.query, connection).await?,
            Frontend::Parse(parse) => connection.feed(self.parse(parse)?).await?,
            Frontend::Bind(bind) => connection.feed(self.bind(bind)?).await?,
            Frontend::Describe(describe) => self.describe(describe, connection).await?,
            Frontend::Execute(execute) => {
                self.portals.get(execute.portal)?.execute(execute.row_limit(), &mut self.status, connection).await?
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

    fn plan(&self, sql: Str<'_>) -> Result<Command<E::Plan>, Fault> {
        match query::statement(sql.as_bytes()) {
            [] => Ok(Command::Empty),
            sql => self.engine.plan(sql),
        }
    }

    async fn query(&mut self, sql: Str<'_>, connection: &mut Connection) -> Result<(), Fault> {
        self.statements.remove(Str::new(""));
        self.portals.remove(Str::new(""));
        let command = self.plan(sql)?;
        if command.has_parameter() {
            return Err(Fault::new(fault::UNDEFINED_PARAMETER, "there is no parameter $1"));
        }
        let mut portal = command.bind(|plan| plan.bind(None, &[]))?;
        if let Command::Select(portal) = &mut portal {
            portal.describe(connection).await?;
        }
        portal.execute(None, &mut self.status, connection).await
    }

    fn parse(&mut self, parse: Parse<'_>) -> Result<ParseComplete, Fault> {
        let name = parse.statement;
        self.statements.vacate(name)?;
        let command = self.plan(parse.query)?;
        let mut parameter_types: Vec<_> = parse.parameter_types.iter().collect();
        if command.has_parameter() {
            match parameter_types.first_mut() {
                None => parameter_types.push(Type::INT8.oid),
                Some(oid) if [0, Type::UNKNOWN.oid].contains(oid) => *oid = Type::INT8.oid,
                Some(oid) if [Type::INT2.oid, Type::INT4.oid, Type::INT8.oid].contains(oid) => {}
                Some(_) => return Err(Fault::new(fault::DATATYPE_MISMATCH, "the limit must be an integer")),
            }
        }
        let heap_bytes = size_of_val(&parameter_types[..]);
        self.statements.insert(name, Statement { command, parameter_types }, heap_bytes)?;
        Ok(ParseComplete)
    }

    fn bind(&mut self, bind: Bind<'_>) -> Result<BindComplete, Fault> {
        let name = bind.portal;
        self.portals.vacate(name)?;
        let Statement { command, parameter_types } = self.statements.get(bind.statement)?;
        let (supplied, required) = (bind.parameters.len(), parameter_types.len());
        if supplied != required {
            let message = format!("Bind supplies {supplied} parameters, but the statement requires {required}");
            return Err(Fault::new(fault::PROTOCOL_VIOLATION, message));
        }
        let mut parameters = bind.parameters.iter().zip(formats(bind.parameter_formats, supplied, "parameters")?);
        let parameter = parameters.next().filter(|_| command.has_parameter());
        let limit = parameter.map(|(value, format)| read_limit(value, format, parameter_types[0])).transpose()?;
        let portal = command.bind(|plan| {
            plan.bind(limit, &formats(bind.result_formats, plan.column_count(), "columns")?.collect::<Vec<_>>())
        })?;
        self.portals.insert(name, portal, 0)?;
        Ok(BindComplete)
    }

    async fn describe(&mut self, Describe { target, name }: Describe<'_>, out: &mut Connection) -> Result<(), Fault> {
        match target {
            Target::Statement => {
                let statement = self.statements.get(name)?;
                let mut portal = statement.command.bind(|plan| plan.bind(Some(0), &[]))?;
                out.feed(ParameterDescription { parameter_types: List::new(&statement.parameter_types) }).await?;
                portal.describe(out).await
            }
            Target::Portal => self.portals.get(name)?.describe(out).await,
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

impl<P: Plan> Command<P> {
    fn has_parameter(&self) -> bool {
        matches!(self, Self::Select(plan) if plan.has_parameter())
    }

    fn bind(&self, bind: impl FnOnce(&P) -> Result<P::Portal, Fault>) -> Result<Command<P::Portal>, Fault> {
        Ok(match self {
            Self::Empty => Command::Empty,
            Self::Begin => Command::Begin,
            Self::End(tag) => Command::End(tag),
            Self::Select(plan) => Command::Select(bind(plan)?),
        })
    }
}

impl<P: Portal> Command<P> {
    async fn describe(&mut self, connection: &mut Connection) -> Result<(), Fault> {
        match self {
            Self::Select(portal) => Ok(portal.describe(connection).await?),
            _ => Ok(connection.feed(NoData).await?),
        }
    }

    async fn execute(
        &mut self,
        max_rows: Option<NonZeroU32>,
        status: &mut TransactionStatus,
        connection: &mut Connection,
    ) -> Result<(), Fault> {
        let tag = match self {
            Self::Empty => return Ok(connection.feed(EmptyQueryResponse).await?),
            Self::Begin => {
                *status = TransactionStatus::InTransaction;
                "BEGIN"
            }
            Self::End(tag) => {
                *status = TransactionStatus::Idle;
                *tag
            }
            Self::Select(portal) => {
                let max_rows = max_rows.map_or(u64::MAX, |max_rows| max_rows.get().into());
                let count = portal.send_rows(max_rows, connection).await?;
                if count == max_rows {
                    return Ok(connection.feed(PortalSuspended).await?);
                }
                &format!("SELECT {count}")
            }
        };
        Ok(connection.feed(CommandComplete::new(tag)).await?)
    }
}
