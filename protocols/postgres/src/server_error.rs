//! The server's errors, as Rust's.

use std::fmt;

use protoenc::List;

use crate::{ErrorField, ErrorFields, ErrorResponse, FieldCode, Str};

/// An [`ErrorResponse`] that owns its fields, so that it can be returned with `?` and sent to another thread.
///
/// ```
/// use protoenc::WireDecode;
/// use protoenc_postgres::{Backend, ServerError};
///
/// fn handle(bytes: &[u8]) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
///     match Backend::decode_exact(bytes)? {
///         Backend::ErrorResponse(error) => Err(ServerError::from(error))?,
///         _ => Ok(()),
///     }
/// }
///
/// let error = handle(b"E\0\0\0\x1aSERROR\0C42P01\0Mwhat?\0\0").unwrap_err();
/// assert_eq!(error.to_string(), "ERROR: what? (42P01)");
/// assert_eq!(error.downcast_ref::<ServerError>().unwrap().sqlstate().unwrap(), "42P01");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ServerError {
    fields: Vec<(FieldCode, Box<[u8]>)>,
}

impl ServerError {
    /// Every field, in the order in which they were sent. [`ErrorResponse::new`] takes them to pass the error on.
    pub fn fields(&self) -> Vec<ErrorField<'_>> {
        self.fields.iter().map(|(code, value)| ErrorField { code: *code, value: Str::from_bytes(value) }).collect()
    }

    /// The value of the first field with this code.
    pub fn get(&self, code: FieldCode) -> Option<Str<'_>> {
        self.fields.iter().find(|field| field.0 == code).map(|field| Str::from_bytes(&field.1))
    }

    /// The severity: untranslated if the server sent it so.
    pub fn severity(&self) -> Option<Str<'_>> {
        self.get(FieldCode::SEVERITY_NONLOCALIZED).or_else(|| self.get(FieldCode::SEVERITY))
    }

    /// The five-character SQLSTATE.
    pub fn sqlstate(&self) -> Option<Str<'_>> {
        self.get(FieldCode::SQLSTATE)
    }

    /// The primary message.
    pub fn message(&self) -> Option<Str<'_>> {
        self.get(FieldCode::MESSAGE)
    }
}

impl From<ErrorResponse<'_>> for ServerError {
    fn from(error: ErrorResponse<'_>) -> Self {
        Self { fields: error.fields.0.iter().map(|field| (field.code, field.value.as_bytes().into())).collect() }
    }
}

impl From<&ErrorResponse<'_>> for ServerError {
    fn from(error: &ErrorResponse<'_>) -> Self {
        Self::from(*error)
    }
}

/// Shows the severity, the message and the SQLSTATE.
impl fmt::Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ErrorFields(List::new(&self.fields())).fmt(f)
    }
}

impl fmt::Debug for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerError").field("fields", &self.fields()).finish()
    }
}

impl std::error::Error for ServerError {}
