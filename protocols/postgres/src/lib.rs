#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod array;
mod authentication;
mod catalog;
#[cfg(feature = "tokio")]
mod codec;
mod conversation;
mod copy;
mod debug;
mod description;
mod error;
mod extended;
mod framing;
mod function;
mod lazy;
mod limits;
mod message;
mod notice;
mod query;
pub mod replication;
mod row;
mod server_error;
mod startup;
mod string;
mod typed;
mod types;
mod value;

pub use array::*;
pub use authentication::*;
#[cfg(feature = "tokio")]
pub use codec::{Codec, Frame};
pub use conversation::{Conversation, Direction};
pub use copy::*;
pub use description::*;
pub use error::Error;
pub use extended::*;
pub use function::*;
pub use lazy::{LazyRow, LazyRowDescription};
pub use limits::Limits;
pub use message::{Backend, Frontend, Message};
pub use notice::*;
pub use query::*;
pub use row::*;
pub use server_error::ServerError;
pub use startup::*;
pub use string::Str;
pub use typed::*;
pub use types::{Format, Type};
pub use value::sql::*;
pub use value::{Binary, ByFormat, DecodeValue, EncodeValue, Text, Typed, Value};
