//! MySQL and MariaDB: the protocol crate and the examples against independent implementations, real clients and a
//! real server.
//!
//! `PROTOENC_MYSQL_BIN` names a folder of MySQL or MariaDB programs to use in place of the installed MariaDB.

mod driver;
mod messages;
mod oddities;
mod programs;
mod proxy;
mod replay;
mod server;
mod sql;
mod values;
