use std::{fmt, io};

/// Why a schema or a batch cannot be sent. Nothing has been written.
///
/// It displays like ``column `at`, row 3: the value is out of PostgreSQL's range``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    column: Option<Box<str>>,
    row: Option<usize>,
    message: Box<str>,
}

/// What kind of mistake an [`Error`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The protocol has no form for a column's type or name, or for this number of columns.
    Unsupported,
    /// There are neither none, one nor as many formats as columns, or one is neither text nor binary.
    Formats,
    /// The batch has other columns than the schema, or a NULL where the schema has none.
    Mismatch,
    /// The protocol cannot hold a value, or a row of this size.
    Value,
    /// The output cannot grow enough.
    OutOfMemory,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, column: None, row: None, message: message.to_string().into() }
    }

    pub(crate) fn in_column(self, name: &str) -> Self {
        Self { column: Some(name.into()), ..self }
    }

    pub(crate) fn in_row(self, row: usize) -> Self {
        Self { row: Some(row), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The name of the column at fault, if there is one.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// The row at fault, if there is one. The batch's first is 0.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// Counts the row from the start of a result, of which `rows` came before the batch.
    #[must_use]
    pub fn offset_rows(self, rows: usize) -> Self {
        Self { row: self.row.map(|row| row.saturating_add(rows)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.column, self.row) {
            (Some(column), Some(row)) => write!(f, "column `{column}`, row {row}: ")?,
            (Some(column), None) => write!(f, "column `{column}`: ")?,
            (None, Some(row)) => write!(f, "row {row}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(io::ErrorKind::InvalidInput, error)
    }
}
