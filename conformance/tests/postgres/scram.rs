use futures_util::{SinkExt, StreamExt};
use postgres_protocol::authentication::sasl::{ChannelBinding, SCRAM_SHA_256, ScramSha256};
use protoenc_postgres::{
    Authentication, AuthenticationRequest as Request, Backend, Codec, Message, SaslInitialResponse, SaslResponse,
    ServerError, StartupMessage, StartupParameter,
};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub async fn log_in(socket: TcpStream, user: &str, password: &str) -> Result<Framed<TcpStream, Codec>, Failure> {
    let mut framed = Framed::new(socket, Codec::client());
    framed.send(StartupMessage::new(&[StartupParameter::new("user", user)])).await?;
    let mut scram = ScramSha256::new(password.as_bytes(), ChannelBinding::unsupported());
    let mut verified = false;
    loop {
        let frame = framed.next().await.ok_or("the server hung up")??;
        let Message::Backend(message) = frame.message()? else { continue };
        match message {
            Backend::Authentication(Authentication(request)) => match request {
                Request::Sasl { mechanisms } if mechanisms.iter().any(|name| name == SCRAM_SHA_256) => {
                    let data = Some(scram.message());
                    framed.send(SaslInitialResponse { mechanism: SCRAM_SHA_256.into(), data }).await?;
                }
                Request::SaslContinue { data } => {
                    scram.update(data)?;
                    framed.send(SaslResponse { data: scram.message() }).await?;
                }
                Request::SaslFinal { data } => {
                    scram.finish(data)?;
                    verified = true;
                }
                Request::Ok => {}
                other => return Err(format!("cannot answer {}", other.name()).into()),
            },
            Backend::ErrorResponse(error) => return Err(ServerError::from(error).into()),
            Backend::ReadyForQuery(_) if verified => return Ok(framed),
            Backend::ReadyForQuery(_) => return Err("the server has not shown that it knows the password".into()),
            _ => {}
        }
    }
}
