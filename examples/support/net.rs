//! Accepting and opening connections.

use std::error::Error;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};

/// How much output a server collects before it sends it without being asked to.
pub const BATCH: usize = 64 * 1024;

/// Why one connection ended early.
pub type Failure = Box<dyn Error + Send + Sync>;

/// Listens on a loopback port, prints `listening on ADDRESS`, and runs `handle` in a task of its own for each
/// connection. A connection's failure is logged and touches no other. Returns only if the port cannot be opened.
pub async fn serve<F>(port: u16, mut handle: impl FnMut(TcpStream) -> F) -> ExitCode
where
    F: Future<Output = Result<(), Failure>> + Send + 'static,
{
    let listener = match listen(port).await {
        Ok(listener) => listener,
        Err(error) => {
            log(format_args!("error: cannot listen on 127.0.0.1:{port}: {error}"));
            return ExitCode::FAILURE;
        }
    };
    loop {
        let accepted = listener.accept().await.and_then(|(socket, peer)| Ok((without_delay(socket)?, peer)));
        match accepted {
            Ok((socket, peer)) => {
                let connection = handle(socket);
                tokio::spawn(async move {
                    if let Err(error) = connection.await {
                        log(format_args!("{peer}: {error}"));
                    }
                });
            }
            Err(error) => {
                log(format_args!("cannot accept a connection: {error}"));
                // Most likely out of file descriptors, so an immediate retry would only spin.
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}

/// Opens a connection to `HOST:PORT`.
pub async fn connect(address: &str) -> io::Result<TcpStream> {
    let connected = TcpStream::connect(address).await.and_then(without_delay);
    connected.map_err(|error| io::Error::new(error.kind(), format!("cannot connect to {address}: {error}")))
}

async fn listen(port: u16) -> io::Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    writeln!(io::stdout(), "listening on {}", listener.local_addr()?)?;
    Ok(listener)
}

/// Replies are written whole, so Nagle's algorithm could only hold them back.
fn without_delay(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nodelay(true)?;
    Ok(socket)
}

/// Unlike `eprintln!`, this does not bring the server down when nobody reads its log any more.
pub fn log(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{line}");
}
