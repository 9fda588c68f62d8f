//! How messages appear in logs: without secrets, with bytes as escaped text, and with names for types and formats.

use std::fmt::{self, Debug, Formatter};

use protoenc::__plumbing::{Escaped, Redacted};
use protoenc::{DecodeError, List};

use crate::catalog::Entry;
use crate::replication::{CustomMessage, RelationColumn};
use crate::*;

/// Implements `Debug` as a derive would, but with each field after `=>` shown by way of that function.
macro_rules! debug {
    ($([$($generics:tt)*] $name:ident $(<$($argument:tt),*>)? { $($field:ident $(=> $show:expr)?),* })*) => {$(
        impl<$($generics)*> Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                // This pattern stops compiling if a field is left out.
                let Self { $($field),* } = self;
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &$($show)?($field)))*.finish()
            }
        }
    )*};
}

debug! {
    [] PasswordMessage<'_> { password => secret }
    [] SaslInitialResponse<'_> { mechanism, data => |data: &Option<_>| data.map(|_| Redacted) }
    [] SaslResponse<'_> { data => secret }
    [] GssResponse<'_> { data => secret }
    [] CancelRequest<'_> { process_id, secret_key => secret }
    [] BackendKeyData<'_> { process_id, secret_key => secret }
    [] CopyData<'_> { data => Escaped }
    [] CopyHeader<'_> { flags, extension => Escaped }
    [V: Debug] CopyTuple<V> { values => Cells }
    [] CustomMessage<'_> { xid, flags, lsn, prefix, content => Escaped }
    [] RelationColumn<'_> { flags, name, type_oid => TypeOid, type_modifier }
    [] FunctionCallResponse<'_> { result => |result: &Option<_>| result.map(Escaped) }
    [V: Debug] DataRow<V> { values => Cells }
    [V: Debug] Bind<'_, V> { portal, statement, parameter_formats, parameters => Cells, result_formats }
    [V: Debug] FunctionCall<'_, V> { function_oid, argument_formats, arguments => Cells, result_format }
    [] Parse<'_> { statement, query, parameter_types => TypeOids }
    [] ParameterDescription<'_> { parameter_types => TypeOids }
    [] FieldDescription<'_> { name, table_oid, column_number, type_oid => TypeOid, type_size, type_modifier, format }
}

fn secret<T>(_: T) -> Redacted {
    Redacted
}

/// The server's part of an exchange is left out too: SCRAM's lets a reader test guesses at the password.
impl Debug for AuthenticationRequest<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ok => f.write_str("Ok"),
            Self::KerberosV5 => f.write_str("KerberosV5"),
            Self::CleartextPassword => f.write_str("CleartextPassword"),
            Self::Md5Password { .. } => f.debug_struct("Md5Password").field("salt", &Redacted).finish(),
            Self::ScmCredential => f.write_str("ScmCredential"),
            Self::Gss => f.write_str("Gss"),
            Self::GssContinue { .. } => f.debug_struct("GssContinue").field("data", &Redacted).finish(),
            Self::Sspi => f.write_str("Sspi"),
            Self::Sasl { mechanisms } => f.debug_struct("Sasl").field("mechanisms", mechanisms).finish(),
            Self::SaslContinue { .. } => f.debug_struct("SaslContinue").field("data", &Redacted).finish(),
            Self::SaslFinal { .. } => f.debug_struct("SaslFinal").field("data", &Redacted).finish(),
            Self::Other { code, .. } => f.debug_struct("Other").field("code", code).field("data", &Redacted).finish(),
        }
    }
}

impl Debug for Format {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TEXT => f.write_str("TEXT"),
            Self::BINARY => f.write_str("BINARY"),
            Self(code) => f.debug_tuple("Format").field(&code).finish(),
        }
    }
}

impl Debug for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match Entry::find(self.oid).filter(|entry| entry.data_type == *self) {
            Some(entry) => f.write_str(entry.constant),
            None => f.debug_struct("Type").field("oid", &self.oid).field("size", &self.size).finish(),
        }
    }
}

/// The name of a type that has a constant, and the number of any other.
struct TypeOid<'a>(&'a u32);

impl Debug for TypeOid<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match Entry::find(*self.0) {
            Some(entry) => f.write_str(entry.constant),
            None => self.0.fmt(f),
        }
    }
}

struct TypeOids<'a>(&'a List<'a, u32>);

impl Debug for TypeOids<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for oid in self.0.iter() {
            list.entry(&TypeOid(&oid));
        }
        list.finish()
    }
}

impl Debug for LazyRow<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let values = Checked(self.iter().map(|value| value.map(|value| value.map(Escaped))));
        f.debug_struct("LazyRow").field("values", &values).finish()
    }
}

impl Debug for LazyRowDescription<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyRowDescription").field("fields", &Checked(self.iter())).finish()
    }
}

/// The elements of a lazy list, and the error that ends them, if any.
struct Checked<I>(I);

impl<T: Debug, I: Iterator<Item = Result<T, DecodeError>> + Clone> Debug for Checked<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for element in self.0.clone() {
            match element {
                Ok(element) => list.entry(&element),
                Err(error) => list.entry(&error),
            };
        }
        list.finish()
    }
}

/// A list of optional byte strings or strings, with `Some([52, 50])` shown as `Some("42")`.
///
/// The list may be of any type that has `Debug`, such as an `Iter`, so its printed form is all that there is to go by.
struct Cells<'a, V>(&'a V);

impl<V: Debug> Debug for Cells<'_, V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const START: &str = "Some([";
        let printed = format!("{:?}", self.0);
        // Cells that are strings are readable already, and may hold anything.
        if printed.contains('"') {
            return self.0.fmt(f);
        }
        let mut parts = printed.split(START);
        f.write_str(parts.next().unwrap_or_default())?;
        parts.try_for_each(|part| match printed_bytes(part) {
            Some((bytes, rest)) => write!(f, "Some({:?}{rest}", Escaped(&bytes)),
            None => write!(f, "{START}{part}"),
        })
    }
}

/// The numbers up to a closing bracket, and the text after that.
fn printed_bytes(text: &str) -> Option<(Vec<u8>, &str)> {
    let (numbers, rest) = text.split_once(']')?;
    Some((numbers.split_terminator(", ").map(|number| number.parse().ok()).collect::<Option<_>>()?, rest))
}
