//! Prepared statements and their cursors.

use std::collections::HashMap;

use protoenc_mysql::{
    ColumnCount, ColumnDefinition41, ColumnType, Execute, ExecuteFlags, FromValue, PrepareOk, Status,
};

use super::session::Session;
use super::{Cursor, Engine, Fault, Format, Plan};

/// MySQL's default `max_prepared_stmt_count`.
const MAX_STATEMENTS: usize = 16_382;

pub struct Statements<P: Plan> {
    by_id: HashMap<u32, Statement<P>>,
    last_id: u32,
}

struct Statement<P: Plan> {
    plan: P,
    /// The rows that are yet to be fetched.
    cursor: Option<P::Cursor>,
}

impl<P: Plan> Statements<P> {
    pub fn new() -> Self {
        Self { by_id: HashMap::new(), last_id: 0 }
    }

    fn open(&mut self, plan: P) -> Result<u32, Fault> {
        let next_id = self.last_id.checked_add(1).filter(|_| self.by_id.len() < MAX_STATEMENTS);
        self.last_id = next_id.ok_or_else(|| Fault::new(1461, b"42000", "too many prepared statements"))?;
        self.by_id.insert(self.last_id, Statement { plan, cursor: None });
        Ok(self.last_id)
    }

    fn get(&mut self, statement_id: u32) -> Result<&mut Statement<P>, Fault> {
        self.by_id.get_mut(&statement_id).ok_or_else(|| Fault::new(1243, b"HY000", "unknown prepared statement"))
    }

    pub fn close(&mut self, statement_id: u32) {
        self.by_id.remove(&statement_id);
    }

    pub fn close_all(&mut self) {
        self.by_id.clear();
    }
}

impl<E: Engine> Session<E> {
    pub async fn prepare(&mut self, sql: &[u8]) -> Result<(), Fault> {
        let plan = self.engine.plan(sql)?;
        let definitions = plan.definitions();
        let columns = definitions.len().try_into().map_err(|_| Fault::new(1117, b"HY000", "too many columns"))?;
        let (statement_id, parameters) = (self.statements.open(plan.clone())?, plan.has_parameter().into());
        self.send(PrepareOk { statement_id, columns, parameters, warnings: 0, metadata_follows: true }).await?;
        if plan.has_parameter() {
            self.send_definitions([ColumnDefinition41::new("?", ColumnType::LONGLONG)].into_iter()).await?;
        }
        Ok(self.send_definitions(definitions).await?)
    }

    pub async fn execute(&mut self, execute: Execute<'_>) -> Result<(), Fault> {
        let statement = self.statements.get(execute.statement_id)?;
        let plan = statement.plan.clone();
        let parameter = plan.has_parameter().then(|| limit(execute)).transpose()?;
        let cursor = plan.open(parameter, Format::Binary)?;
        if !execute.flags.contains(ExecuteFlags::CURSOR_READ_ONLY) {
            statement.cursor = None;
            return self.send_result(&plan, cursor).await;
        }
        statement.cursor = Some(cursor);
        let columns = plan.definitions();
        self.send(ColumnCount::new(columns.len())).await?;
        for column in columns {
            self.send(column).await?;
        }
        // One packet ends both the definitions and the answer.
        Ok(self.send_end(Status::CURSOR_EXISTS).await?)
    }

    pub async fn fetch(&mut self, statement_id: u32, count: u32) -> Result<(), Fault> {
        let statement = self.statements.get(statement_id)?;
        // It is put back only if it can go on.
        let cursor = statement.cursor.take();
        let mut cursor = cursor.ok_or_else(|| Fault::new(1421, b"HY000", "the statement has no open cursor"))?;
        let has_more = cursor.send_rows(count.into(), &mut self.connection).await?;
        statement.cursor = has_more.then_some(cursor);
        Ok(self.send_end(if has_more { Status::CURSOR_EXISTS } else { Status::LAST_ROW_SENT }).await?)
    }

    pub async fn reset(&mut self, statement_id: u32) -> Result<(), Fault> {
        self.statements.get(statement_id)?.cursor = None;
        Ok(self.send_ok().await?)
    }
}

/// The first parameter, which clients send as an integer of any width or as digits.
fn limit(execute: Execute<'_>) -> Result<u64, Fault> {
    let value = execute.parameters.and_then(|parameters| parameters.iter().next()?.value);
    let limit = value.and_then(|value| u64::from_value(value).ok());
    limit.ok_or_else(|| Fault::new(1210, b"HY000", "the limit must be an integer, 0 or more"))
}
