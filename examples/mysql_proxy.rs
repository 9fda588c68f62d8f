//! A MySQL and MariaDB proxy that decodes every message and encodes it again. It declines TLS and compression.
//!
//! ```text
//! cargo run --release --example mysql_proxy -- --port 3307 --upstream 127.0.0.1:3306
//! mariadb -h 127.0.0.1 -P 3307
//! ```

mod support;

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use bytes::{Buf, BytesMut};
use protoenc_mysql::{Body, Capabilities, Codec, ErrPacket, Error, Frame, Limits};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_util::codec::{Decoder, Encoder};

use support::args::ProxyArgs;
use support::net::{self, Failure};

/// These would wrap the packets in something that the proxy cannot read.
const DECLINED: Capabilities =
    Capabilities::SSL.union(Capabilities::COMPRESS).union(Capabilities::ZSTD_COMPRESSION_ALGORITHM);

/// How much is read at a time, and how much may wait for one side before the other is no longer read.
const BATCH: usize = 64 * 1024;

/// How many commands may wait for the server's answers before the client is no longer read.
const QUEUED_COMMANDS: usize = 1024;

#[tokio::main]
async fn main() -> ExitCode {
    let ProxyArgs { port, upstream } = ProxyArgs::from_env("mysql_proxy", 3307);
    net::serve(port, |socket| proxy(socket, upstream.clone())).await
}

async fn proxy(socket: TcpStream, upstream: String) -> Result<(), Failure> {
    let mut limits = Limits::default();
    limits.queued_commands = QUEUED_COMMANDS;
    let mut client = Peer::new(socket, Codec::server().with_limits(limits));
    let outcome = match net::connect(&upstream).await {
        Ok(socket) => relay(&mut client, &mut Peer::new(socket, Codec::client())).await,
        Err(error) => Err(error.into()),
    };
    if let Err(error) = &outcome {
        client.codec.encode(ErrPacket::new(1105, b"08S01", &format!("mysql_proxy: {error}")), &mut client.output)?;
    }
    // The client may be what failed, so this is only an attempt.
    let _ = tokio::time::timeout(Duration::from_secs(60), client.socket.write_all_buf(&mut client.output)).await;
    outcome
}

/// Runs both directions at once until the server hangs up. Taking turns would deadlock with a client that sends many
/// commands before it reads.
async fn relay(client: &mut Peer, server: &mut Peer) -> Result<(), Failure> {
    let mut told_server = false;
    loop {
        // A message from one side can be what the other side's next was waiting for.
        while forward(client, server)? | forward(server, client)? {}
        if client.is_deaf {
            return Ok(());
        }
        if server.has_ended {
            return Ok(server.codec.decode_eof(&mut server.input).map(drop)?);
        }
        // The server still gets, and answers, all that came before the client's end.
        if client.has_ended && !client.codec.must_speak() && server.output.is_empty() && !told_server {
            client.codec.decode_eof(&mut client.input)?;
            told_server = true;
            let _ = server.socket.shutdown().await;
        }
        tokio::select! {
            _ = client.socket.readable(), if client.may_read_for(server) => client.read()?,
            _ = server.socket.readable(), if server.may_read_for(client) => server.read()?,
            _ = client.socket.writable(), if !client.output.is_empty() => client.write(),
            _ = server.socket.writable(), if !server.output.is_empty() => server.write(),
            else => return Err("each side waits for the other".into()),
        }
    }
}

/// Passes on all the whole messages that `from` has sent. Returns whether there were any.
fn forward(from: &mut Peer, to: &mut Peer) -> Result<bool, Failure> {
    let mut any = false;
    while let Some(frame) = from.next_frame()? {
        let mut message = frame.message()?;
        match &mut message.body {
            Body::Handshake(greeting) => greeting.set_capabilities(greeting.capabilities() - DECLINED),
            Body::HandshakeResponse(login) => login.options.set_capabilities(login.options.capabilities() - DECLINED),
            Body::SslRequest(_) => return Err("TLS is not available".into()),
            _ => {}
        }
        to.codec.encode(message, &mut to.output)?;
        any = true;
    }
    Ok(any)
}

/// One of the two connections. `Framed` would not do: it decodes again only when more bytes arrive, but a message
/// that was early becomes readable when the *other* side speaks.
struct Peer {
    socket: TcpStream,
    codec: Codec,
    input: BytesMut,
    output: BytesMut,
    /// It will send no more.
    has_ended: bool,
    /// It will receive no more.
    is_deaf: bool,
}

impl Peer {
    fn new(socket: TcpStream, codec: Codec) -> Self {
        Self { socket, codec, input: BytesMut::new(), output: BytesMut::new(), has_ended: false, is_deaf: false }
    }

    fn next_frame(&mut self) -> Result<Option<Frame>, Error> {
        match self.codec.decode(&mut self.input) {
            // The command stays in the input, and `must_speak` stops the reading until the server has caught up.
            Err(Error::TooManyCommands { .. }) => Ok(None),
            outcome => outcome,
        }
    }

    fn may_read_for(&self, other: &Self) -> bool {
        !self.has_ended && !self.codec.must_speak() && other.output.len() < BATCH
    }

    fn read(&mut self) -> Result<(), Error> {
        self.input.reserve(BATCH);
        match self.socket.try_read_buf(&mut self.input) {
            Ok(len) => self.has_ended = len == 0,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// A failure is not the end yet: a server that refuses a long message hangs up, and its ERR is still to be read.
    fn write(&mut self) {
        match self.socket.try_write(&self.output) {
            Ok(len) => self.output.advance(len),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => (self.is_deaf, self.output) = (true, BytesMut::new()),
        }
        protoenc::tokio::release_excess(&mut self.output);
    }
}
