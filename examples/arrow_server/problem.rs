//! Why a query fails, in either protocol.

use std::fmt;

use crate::scan::MAX_OPEN;

pub enum Problem {
    /// The query is not one that this server knows.
    Syntax,
    MissingParameter,
    UnknownTable {
        name: String,
        known: String,
    },
    BadFile {
        table: String,
        reason: String,
    },
    /// The protocol has no type for a column.
    Mapping(protoenc_arrow::Error),
    /// The protocol cannot hold a value.
    Value(protoenc_arrow::Error),
    TooManyScans,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax => write!(f, "this server only answers `select * from NAME [limit N]`"),
            Self::MissingParameter => write!(f, "only a prepared statement can have a parameter"),
            Self::UnknownTable { name, known } => write!(f, "there is no table \"{name:.255}\", only {known}"),
            // A reader may quote the file, and a PostgreSQL error cannot hold a NUL.
            Self::BadFile { table, reason } => {
                write!(f, "cannot read the file of \"{table}\": {:.500}", reason.replace('\0', "\\0"))
            }
            Self::Mapping(error) | Self::Value(error) => write!(f, "{}", error.to_string().replace('\0', "\\0")),
            Self::TooManyScans => write!(f, "a session may leave {MAX_OPEN} results unfinished, so close some"),
        }
    }
}
