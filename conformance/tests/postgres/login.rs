//! The login in `docs/engines.md`, against the real server.

use futures_util::{SinkExt, StreamExt};
use protoenc_postgres::{Query, ServerError};
use tokio::net::TcpStream;

use crate::programs::{PASSWORD, Postgres};

#[path = "scram.rs"]
mod scram;

#[test]
fn the_page_shows_the_code_that_is_tested() {
    assert!(include_str!("../../../docs/engines.md").contains(include_str!("scram.rs")));
}

#[tokio::test]
async fn only_a_finished_scram_exchange_logs_in() {
    let Some(server) = Postgres::start() else { return };
    let log_in = async |user, password| {
        scram::log_in(TcpStream::connect(("127.0.0.1", server.port)).await.unwrap(), user, password).await
    };

    let mut framed = log_in("postgres", PASSWORD).await.unwrap();
    framed.send(Query::new("select current_user")).await.unwrap();
    assert_eq!(framed.next().await.unwrap().unwrap().message().unwrap().name(), "RowDescription");
    assert_eq!(framed.next().await.unwrap().unwrap().as_bytes(), b"D\0\0\0\x12\0\x01\0\0\0\x08postgres");

    let refusal = log_in("postgres", "wrong").await.unwrap_err();
    assert_eq!(refusal.downcast_ref::<ServerError>().unwrap().sqlstate().unwrap(), "28P01");
    let refusal = log_in("plain", PASSWORD).await.unwrap_err();
    assert_eq!(refusal.to_string(), "cannot answer AuthenticationCleartextPassword");

    // This user is let in without a password, to the database of its name.
    framed.send(Query::new("create database trusted")).await.unwrap();
    for name in ["CommandComplete", "ReadyForQuery", "CommandComplete"] {
        assert_eq!(framed.next().await.unwrap().unwrap().message().unwrap().name(), name);
    }
    let refusal = log_in("trusted", PASSWORD).await.unwrap_err();
    assert_eq!(refusal.to_string(), "the server has not shown that it knows the password");
}
