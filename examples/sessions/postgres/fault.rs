//! What goes into an ErrorResponse.

use protoenc_postgres::Error;

pub const CONNECTION_FAILURE: &str = "08006";
pub const PROTOCOL_VIOLATION: &str = "08P01";
pub const FEATURE_NOT_SUPPORTED: &str = "0A000";
pub const DATA_EXCEPTION: &str = "22000";
pub const INVALID_ROW_COUNT_IN_LIMIT: &str = "2201W";
pub const INVALID_PARAMETER_VALUE: &str = "22023";
pub const INVALID_TEXT_REPRESENTATION: &str = "22P02";
pub const INVALID_BINARY_REPRESENTATION: &str = "22P03";
pub const INVALID_STATEMENT_NAME: &str = "26000";
pub const INVALID_CURSOR_NAME: &str = "34000";
pub const DATATYPE_MISMATCH: &str = "42804";
pub const UNDEFINED_TABLE: &str = "42P01";
pub const UNDEFINED_PARAMETER: &str = "42P02";
pub const DUPLICATE_CURSOR: &str = "42P03";
pub const DUPLICATE_STATEMENT: &str = "42P05";
pub const PROGRAM_LIMIT_EXCEEDED: &str = "54000";
pub const IO_ERROR: &str = "58030";

/// Why a command failed.
pub struct Fault {
    pub sqlstate: &'static str,
    pub message: String,
    /// Whether the connection ends with it.
    pub fatal: bool,
}

impl Fault {
    pub fn new(sqlstate: &'static str, message: impl Into<String>) -> Self {
        Self { sqlstate, message: message.into(), fatal: false }
    }

    pub fn fatal(sqlstate: &'static str, message: impl Into<String>) -> Self {
        Self { fatal: true, ..Self::new(sqlstate, message) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Malformed { .. } => Self::new(PROTOCOL_VIOLATION, error.to_string()),
            Error::UnsupportedVersion(_) => Self::fatal(FEATURE_NOT_SUPPORTED, error.to_string()),
            Error::Io(_) => Self::fatal(CONNECTION_FAILURE, error.to_string()),
            _ => Self::fatal(PROTOCOL_VIOLATION, error.to_string()),
        }
    }
}
