//! `protoenc::io` and `protoenc::tokio` over loopback sockets.

mod blocking;
mod budget;
mod capacity;
mod debug;
mod depth;
mod framed;
mod memory;
mod messages;
mod sockets;
mod trickle;
