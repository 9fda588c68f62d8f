//! What is remembered about prepared statements.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{LAST_STATEMENT, PrepareOk, ValueType};

#[derive(Clone, Debug, Default)]
pub(super) struct Statement {
    pub(super) parameters: u16,
    pub(super) parameter_types: Option<Arc<[ValueType]>>,
    /// Sorted, and no longer than the statement has parameters.
    pub(super) long_data: Vec<u16>,
    /// From the last definitions that the server sent for it.
    pub(super) column_types: Option<Arc<[ValueType]>>,
    pub(super) had_cursor: bool,
}

impl Statement {
    pub(super) fn note_long_data(&mut self, parameter: u16) {
        if let (true, Err(at)) = (parameter < self.parameters, self.long_data.binary_search(&parameter)) {
            self.long_data.insert(at, parameter);
        }
    }
}

/// Stores `types`. Most executions repeat them, and then nothing is allocated.
pub(super) fn remember(known: &mut Option<Arc<[ValueType]>>, types: impl Iterator<Item = ValueType> + Clone) {
    if !known.as_deref().is_some_and(|known| types.clone().eq(known.iter().copied())) {
        *known = Some(types.collect());
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Statements {
    by_id: HashMap<u32, Statement>,
    last: Option<u32>,
    /// How many `COM_STMT_PREPARE`s are not answered yet.
    unanswered: usize,
}

impl Statements {
    pub(super) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Statement> {
        self.by_id.get_mut(&self.resolve(id))
    }

    fn resolve(&self, id: u32) -> u32 {
        self.last.filter(|_| id == LAST_STATEMENT).unwrap_or(id)
    }

    /// Whether `id` may mean a statement whose `COM_STMT_PREPARE_OK` is still to come.
    pub(super) fn may_be_pending(&self, id: u32) -> bool {
        self.unanswered > 0 && (id == LAST_STATEMENT || !self.by_id.contains_key(&id))
    }

    pub(super) fn preparing(&mut self) {
        self.unanswered += 1;
    }

    /// `None` if the server refused.
    pub(super) fn prepared(&mut self, answer: Option<PrepareOk>) {
        self.unanswered -= 1;
        self.last = answer.map(|ok| ok.statement_id);
        self.by_id.extend(
            answer.map(|ok| (ok.statement_id, Statement { parameters: ok.parameters, ..Statement::default() })),
        );
    }

    pub(super) fn close(&mut self, id: u32) {
        self.by_id.remove(&self.resolve(id));
    }

    pub(super) fn close_all(&mut self) {
        (self.by_id, self.last) = Default::default();
    }
}
