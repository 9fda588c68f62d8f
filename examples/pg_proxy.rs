//! A PostgreSQL proxy that decodes every message and encodes it again. It declines TLS and GSSAPI encryption.
//!
//! ```text
//! cargo run --release --example pg_proxy -- --port 6432 --upstream 127.0.0.1:5432
//! psql -h 127.0.0.1 -p 6432
//! ```

mod support;

use std::future::poll_fn;
use std::process::ExitCode;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures_util::{SinkExt, StreamExt};
use protoenc_postgres::{
    Backend, Codec, Error, ErrorField, ErrorResponse, GssEncResponse, Limits, Message, SslResponse,
};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use support::args::{LimitOption, ProxyArgs};
use support::net::{self, Failure};

type Connection = Framed<TcpStream, Codec>;

#[tokio::main]
async fn main() -> ExitCode {
    let limit = LimitOption {
        name: "--max-message",
        default: Limits::default().server,
        meaning: "the bytes of one message from either side",
    };
    let (args, [max_message]) = ProxyArgs::with_limits("pg_proxy", 6432, [limit]);
    let limits = Limits::at_most(max_message);
    let upstream = Arc::<str>::from(args.upstream);
    net::serve(args.port, |socket| proxy(socket, upstream.clone(), limits)).await
}

async fn proxy(socket: TcpStream, upstream: Arc<str>, limits: Limits) -> Result<(), Failure> {
    // The server's messages are checked as they come in, and the proxy's own error must get through in any case.
    let mut client_limits = limits;
    client_limits.server = Limits::default().server;
    let mut client = Framed::new(socket, Codec::server().with_limits(client_limits));
    let outcome = match open(&mut client, &upstream, limits).await {
        Ok(Some(mut server)) => relay(&mut client, &mut server).await,
        other => other.map(drop),
    };
    if let Err(error) = &outcome {
        let sqlstate = if matches!(error, Error::Io(_)) { "08006" } else { "08P01" };
        // The client may be what failed, so this is only an attempt.
        let _ = client.send(ErrorResponse::new(&ErrorField::required("FATAL", sqlstate, &error.to_string()))).await;
    }
    Ok(outcome?)
}

/// Declines encryption, connects to the server, and goes on until the server has said how to authenticate: until then,
/// a password that the client has sent early cannot be decoded. `None` if either side hangs up first, or
/// the server refuses.
async fn open(client: &mut Connection, upstream: &str, limits: Limits) -> Result<Option<Connection>, Error> {
    let mut server = loop {
        let Some(frame) = client.next().await.transpose()? else { return Ok(None) };
        match frame.message()? {
            Message::SslRequest(_) => client.send(SslResponse::Declined).await?,
            Message::GssEncRequest(_) => client.send(GssEncResponse::Declined).await?,
            startup_or_cancel => {
                let mut server = Framed::new(net::connect(upstream).await?, Codec::client().with_limits(limits));
                server.send(startup_or_cancel).await?;
                break server;
            }
        }
    };
    while client.codec().must_speak() {
        let Some(frame) = server.next().await.transpose()? else { return Ok(None) };
        let message = frame.message()?;
        client.send(message).await?;
        if matches!(message, Message::Backend(Backend::ErrorResponse(_)) | Message::ErrorResponseV2(_)) {
            return Ok(None);
        }
    }
    Ok(Some(server))
}

/// Runs both directions at once until the server hangs up. Taking turns would deadlock with a peer that writes without
/// reading, as in a `COPY` or a long pipeline.
async fn relay(client: &mut Connection, server: &mut Connection) -> Result<(), Error> {
    let (mut requests, mut closed) = (Poll::Pending, false);
    let replies = poll_fn(|cx| {
        if requests.is_pending() {
            requests = forward(client, server, cx);
        }
        // The server still gets, and answers, all that came before the client's end or mistake.
        if requests.is_ready() && !closed {
            closed = SinkExt::<Message<'_>>::poll_close_unpin(server, cx).is_ready();
        }
        forward(server, client, cx)
    })
    .await;
    SinkExt::<Message<'_>>::flush(client).await?;
    match requests {
        Poll::Ready(Err(error)) => Err(error),
        _ => replies,
    }
}

/// Passes messages on until `from` ends. They are sent in batches: when the buffer is full or the input runs dry.
fn forward(from: &mut Connection, to: &mut Connection, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
    loop {
        ready!(SinkExt::<Message<'_>>::poll_ready_unpin(to, cx))?;
        match from.poll_next_unpin(cx)? {
            Poll::Ready(Some(frame)) => to.start_send_unpin(frame.message()?)?,
            Poll::Ready(None) => return Poll::Ready(Ok(())),
            Poll::Pending => {
                ready!(SinkExt::<Message<'_>>::poll_flush_unpin(to, cx))?;
                return Poll::Pending;
            }
        }
    }
}
