//! Errors, notices and notifications, which the server may send at any time.

use std::fmt;

use protoenc::{List, WireDecode, WireEncode};

use crate::Str;

/// The server reports an error. With the severity `FATAL` or `PANIC` it then closes the connection.
///
/// It converts to a [`ServerError`](crate::ServerError), which borrows nothing and is a `std::error::Error`.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{ErrorField, ErrorResponse};
///
/// let fields = ErrorField::required("ERROR", "42P01", "no such table");
/// let bytes = ErrorResponse::new(&fields).encode_to_vec()?;
///
/// let error = ErrorResponse::decode_exact(&bytes)?;
/// assert_eq!(error.fields.sqlstate().unwrap(), "42P01");
/// assert_eq!(error.fields.to_string(), "ERROR: no such table (42P01)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"E", len = i32, includes_self)]
pub struct ErrorResponse<'a> {
    /// What went wrong.
    pub fields: ErrorFields<'a>,
}

impl<'a> ErrorResponse<'a> {
    /// An error with these fields, in this order.
    pub fn new(fields: &'a [ErrorField<'a>]) -> Self {
        Self { fields: ErrorFields(List::new(fields)) }
    }
}

/// The server reports something that does not stop the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"N", len = i32, includes_self)]
pub struct NoticeResponse<'a> {
    /// What happened.
    pub fields: ErrorFields<'a>,
}

impl<'a> NoticeResponse<'a> {
    /// A notice with these fields, in this order.
    pub fn new(fields: &'a [ErrorField<'a>]) -> Self {
        Self { fields: ErrorFields(List::new(fields)) }
    }
}

/// The fields of an error or a notice, in the order in which they were sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
pub struct ErrorFields<'a>(#[wire(until = b"\0")] pub List<'a, ErrorField<'a>>);

impl<'a> ErrorFields<'a> {
    /// The value of the first field with this code.
    pub fn get(&self, code: FieldCode) -> Option<Str<'a>> {
        self.0.iter().find(|field| field.code == code).map(|field| field.value)
    }

    /// The severity: untranslated if the server sent it so, as it has since version 9.6.
    pub fn severity(&self) -> Option<Str<'a>> {
        self.get(FieldCode::SEVERITY_NONLOCALIZED).or_else(|| self.get(FieldCode::SEVERITY))
    }

    /// The five-character SQLSTATE.
    pub fn sqlstate(&self) -> Option<Str<'a>> {
        self.get(FieldCode::SQLSTATE)
    }

    /// The primary message.
    pub fn message(&self) -> Option<Str<'a>> {
        self.get(FieldCode::MESSAGE)
    }
}

/// Shows the severity, the message and the SQLSTATE.
impl fmt::Display for ErrorFields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(severity) = self.severity() {
            write!(f, "{severity}: ")?;
        }
        write!(f, "{}", self.message().unwrap_or(Str::new("no message")))?;
        self.sqlstate().map_or(Ok(()), |sqlstate| write!(f, " ({sqlstate})"))
    }
}

/// One field of an error or a notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
pub struct ErrorField<'a> {
    /// Which field it is. Never 0, which ends the list.
    pub code: FieldCode,
    /// Its value, which may be empty.
    pub value: Str<'a>,
}

impl<'a> ErrorField<'a> {
    /// A field from its code and value.
    pub const fn new(code: FieldCode, value: &'a str) -> Self {
        Self { code, value: Str::new(value) }
    }

    /// The four fields that every error and notice has.
    pub const fn required(severity: &'a str, sqlstate: &'a str, message: &'a str) -> [Self; 4] {
        [
            Self::new(FieldCode::SEVERITY, severity),
            Self::new(FieldCode::SEVERITY_NONLOCALIZED, severity),
            Self::new(FieldCode::SQLSTATE, sqlstate),
            Self::new(FieldCode::MESSAGE, message),
        ]
    }
}

/// The byte that names an [`ErrorField`]. Servers may add new ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash, WireEncode, WireDecode)]
pub struct FieldCode(pub u8);

impl FieldCode {
    /// `ERROR`, `WARNING` and so on, perhaps translated.
    pub const SEVERITY: Self = Self(b'S');
    /// The severity, never translated.
    pub const SEVERITY_NONLOCALIZED: Self = Self(b'V');
    /// The SQLSTATE.
    pub const SQLSTATE: Self = Self(b'C');
    /// The primary message.
    pub const MESSAGE: Self = Self(b'M');
    /// A longer, secondary message.
    pub const DETAIL: Self = Self(b'D');
    /// What to do about it.
    pub const HINT: Self = Self(b'H');
    /// Where in the query it happened, in characters from 1.
    pub const POSITION: Self = Self(b'P');
    /// The same for the internal query.
    pub const INTERNAL_POSITION: Self = Self(b'p');
    /// The failed command, if the server made it up itself.
    pub const INTERNAL_QUERY: Self = Self(b'q');
    /// The call stack.
    pub const WHERE: Self = Self(b'W');
    /// The schema of the object concerned.
    pub const SCHEMA_NAME: Self = Self(b's');
    /// The table concerned.
    pub const TABLE_NAME: Self = Self(b't');
    /// The column concerned.
    pub const COLUMN_NAME: Self = Self(b'c');
    /// The data type concerned.
    pub const DATA_TYPE_NAME: Self = Self(b'd');
    /// The constraint concerned.
    pub const CONSTRAINT_NAME: Self = Self(b'n');
    /// The server's source file that reported it.
    pub const FILE: Self = Self(b'F');
    /// The line in that file.
    pub const LINE: Self = Self(b'L');
    /// The function in that file.
    pub const ROUTINE: Self = Self(b'R');
}

impl fmt::Debug for FieldCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldCode(b'{}')", self.0.escape_ascii())
    }
}

/// An error as protocol 2.0 frames it, without a length. Current servers still send one to refuse that protocol, or
/// when they cannot start a process for the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"E")]
pub struct ErrorResponseV2<'a> {
    /// The whole report.
    pub message: Str<'a>,
}

/// The server passes on a `NOTIFY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"A", len = i32, includes_self)]
pub struct NotificationResponse<'a> {
    /// The server process of the notifying session.
    pub process_id: i32,
    /// The channel.
    pub channel: Str<'a>,
    /// The payload, which may be empty.
    pub payload: Str<'a>,
}
