//! From the first byte to the first ReadyForQuery.

use std::sync::atomic::{AtomicI32, Ordering};

use futures_util::{SinkExt, StreamExt};
use protoenc::List;
use protoenc_postgres::{
    Authentication, AuthenticationRequest, BackendKeyData, Error, GssEncResponse, Message, NegotiateProtocolVersion,
    ParameterStatus, ProtocolVersion, ReadyForQuery, SslResponse, StartupMessage,
};

use super::Connection;
use super::fault::Fault;

/// The settings that drivers look for.
const SETTINGS: [ParameterStatus<'static>; 7] = [
    ParameterStatus::new("server_version", "15.0 (protoenc example)"),
    ParameterStatus::new("server_encoding", "UTF8"),
    ParameterStatus::new("client_encoding", "UTF8"),
    ParameterStatus::new("DateStyle", "ISO, MDY"),
    ParameterStatus::new("TimeZone", "UTC"),
    ParameterStatus::new("integer_datetimes", "on"),
    ParameterStatus::new("standard_conforming_strings", "on"),
];

/// Returns whether the client has started a session, rather than hung up or asked to cancel a query.
pub async fn accept(connection: &mut Connection, more_settings: &[ParameterStatus<'_>]) -> Result<bool, Fault> {
    while let Some(frame) = connection.next().await.transpose()? {
        match frame.message()? {
            Message::SslRequest(_) => connection.send(SslResponse::Declined).await?,
            Message::GssEncRequest(_) => connection.send(GssEncResponse::Declined).await?,
            Message::StartupMessage(startup) => {
                welcome(connection, startup, more_settings).await?;
                return Ok(true);
            }
            _ => break,
        }
    }
    Ok(false)
}

async fn welcome(
    connection: &mut Connection,
    startup: StartupMessage<'_>,
    more_settings: &[ParameterStatus<'_>],
) -> Result<(), Error> {
    static SESSIONS: AtomicI32 = AtomicI32::new(1);

    if startup.version.major != 3 {
        return Err(Error::UnsupportedVersion(startup.version));
    }
    let version = startup.version.min(ProtocolVersion::V3_2);
    let names = startup.parameters.iter().map(|parameter| parameter.name);
    let options: Vec<_> = names.filter(|name| name.as_bytes().starts_with(b"_pq_.")).collect();
    if version != startup.version || !options.is_empty() {
        connection.feed(NegotiateProtocolVersion { version, unrecognized_options: List::new(&options) }).await?;
    }
    connection.feed(Authentication(AuthenticationRequest::Ok)).await?;
    for setting in SETTINGS.iter().chain(more_settings) {
        connection.feed(setting).await?;
    }
    // Some drivers insist on a key. Nothing can be cancelled here, so it need not be secret.
    let process_id = SESSIONS.fetch_add(1, Ordering::Relaxed);
    connection.feed(BackendKeyData { process_id, secret_key: &[0; 4] }).await?;
    connection.send(ReadyForQuery::default()).await
}
