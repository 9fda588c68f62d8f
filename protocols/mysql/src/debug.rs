//! How messages appear in logs: bytes as escaped text, and nothing of what a client authenticates with.

use std::fmt::{self, Debug, Formatter};

use protoenc::__plumbing::{Escaped, Redacted};

use crate::*;

fn escaped(bytes: &impl AsRef<[u8]>) -> Escaped<'_> {
    Escaped(bytes.as_ref())
}

fn optional(bytes: &Option<impl AsRef<[u8]>>) -> Option<Escaped<'_>> {
    bytes.as_ref().map(escaped)
}

fn secret(_: &[u8]) -> Redacted {
    Redacted
}

fn write_struct(f: &mut Formatter<'_>, name: &str, fields: &[(&str, &dyn Debug)]) -> fmt::Result {
    let mut out = f.debug_struct(name);
    for (name, value) in fields {
        out.field(name, value);
    }
    out.finish()
}

/// Prints what `#[derive(Debug)]` would, but passes some fields through one of the functions above. The patterns name
/// every field and variant, so a new one cannot be forgotten. As with the derive, `#[inline]` puts off generating the
/// code until a program uses it.
macro_rules! debug {
    ($(struct $type:ident $fields:tt)*) => {$(
        impl Debug for $type<'_> {
            #[inline]
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let debug!(@pattern [Self] $fields) = self;
                debug!(@write f $type $fields)
            }
        }
    )*};
    ($(enum $type:ident { $($variant:ident $fields:tt)* })*) => {$(
        impl Debug for $type<'_> {
            #[inline]
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                match self {
                    $(debug!(@pattern [Self::$variant] $fields) => debug!(@write f $variant $fields),)*
                }
            }
        }
    )*};
    (@pattern [$($path:tt)*] { $($field:ident $(: $show:ident)?),* $(,)? }) => { $($path)* { $($field),* } };
    (@pattern [$($path:tt)*] ($field:ident $(: $show:ident)?)) => { $($path)*($field) };
    (@write $f:ident $name:ident { $($field:ident $(: $show:ident)?),* $(,)? }) => {
        write_struct($f, stringify!($name), &[$((stringify!($field), &$($show)?($field))),*])
    };
    (@write $f:ident $name:ident ($field:ident $(: $show:ident)?)) => {
        $f.debug_tuple(stringify!($name)).field(&$($show)?($field)).finish()
    };
}

debug! {
    struct HandshakeResponse41 {
        options, user: escaped, auth_data: secret, database: optional, auth_plugin: optional, attributes,
        zstd_level,
    }
    struct ChangeUser {
        user: escaped, auth_data: secret, database: escaped, collation, auth_plugin: optional, attributes,
    }
    struct ConnectAttribute { name: escaped, value: escaped }
    struct AuthSwitchRequest { plugin: escaped, data: escaped }
    struct AuthNextFactor { plugin: escaped, data: escaped }
    struct AuthResponse { data: secret }
    struct Execute { statement_id, flags, iterations, parameters, unread: escaped }
    struct BulkExecute { statement_id, flags, rows, unread: escaped }
    struct Parameter { value_type, name: escaped, value }
    struct OkPacket { header, affected_rows, last_insert_id, status, warnings, info: optional, session_state }
    struct ErrPacket { code, sqlstate: optional, message: escaped }
    struct ProgressReport { stage, max_stage, progress, info: escaped }
    struct StatisticsResponse { text: escaped }
    struct LocalInfileRequest { file_name: escaped }
    struct LocalInfileData { data: escaped }
    struct ColumnDefinition41 {
        catalog: escaped, schema: escaped, table: escaped, org_table: escaped, name: escaped,
        org_name: escaped, extended, collation, column_length, column_type, flags, decimals,
    }
    struct FieldDefinition { column, default: optional }
}

debug! {
    enum AuthMoreData { Marked(data: escaped) Bare(data: escaped) }
    enum Command {
        Quit {}
        InitDb { database: escaped }
        Query { attributes, query: escaped }
        FieldList { table: escaped, wildcard: escaped }
        Refresh { targets }
        Shutdown { level }
        Statistics {}
        ProcessInfo {}
        ProcessKill { connection_id }
        Debug {}
        Ping {}
        ChangeUser(change)
        StmtPrepare { query: escaped }
        StmtExecute(execute)
        StmtSendLongData { statement_id, parameter, data: escaped }
        StmtClose { statement_id }
        StmtReset { statement_id }
        SetOption { option }
        StmtFetch { statement_id, rows }
        ResetConnection {}
        StmtBulkExecute(bulk)
        Unknown { code, data: escaped }
    }
    enum StateChange {
        SystemVariable { name: escaped, value: escaped }
        Schema(name: escaped)
        Changed(data: escaped)
        Gtids { encoding, gtids: escaped }
        TransactionCharacteristics(sql: escaped)
        TransactionState(letters: escaped)
        Other { kind, data: escaped }
    }
    enum ExtendedMetadata { TypeName(name: escaped) Format(name: escaped) Other { kind, data: escaped } }
    enum Value {
        Null {} Int(number) UInt(number) Float(number) Double(number) Bytes(bytes: escaped) Date(date) DateTime(moment)
        Time(time) Computed(value)
    }
    enum Body {
        Handshake(body) SslRequest(body) HandshakeResponse(body) AuthSwitchRequest(body) OldAuthSwitchRequest(body)
        AuthNextFactor(body) AuthSwitchResponse(body) AuthMoreData(body) AuthMoreDataResponse(body) Command(body)
        Ok(body) Eof(body) Err(body) ProgressReport(body) StatisticsResponse(body) LocalInfileRequest(body)
        LocalInfileData(body) PrepareOk(body) ColumnCount(body) ColumnDefinition(body) FieldDefinition(body)
        TextRow(body) BinaryRow(body) UntypedRow(payload: escaped)
    }
}

/// The flags and the scramble are each shown whole, not in the pieces that are sent.
impl Debug for HandshakeV10<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("HandshakeV10")
            .field("server_version", &Escaped(self.server_version))
            .field("connection_id", &self.connection_id)
            .field("scramble", &Escaped(&self.scramble()))
            .field("capabilities", &self.capabilities())
            .field("collation", &self.collation)
            .field("status", &self.status)
            .field("auth_plugin", &Escaped(self.auth_plugin))
            .finish_non_exhaustive()
    }
}

impl Debug for ClientOptions {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientOptions")
            .field("capabilities", &self.capabilities())
            .field("max_packet_size", &self.max_packet_size)
            .field("collation", &self.collation)
            .finish_non_exhaustive()
    }
}
