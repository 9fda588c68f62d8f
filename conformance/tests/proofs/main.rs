//! Other people's protocols, described with the derive and checked against independent implementations. Each module
//! starts with the layout, which can be read beside its specification.

mod dns;
mod http2;
mod ipv4;
mod itch;
mod kafka_metadata;
mod kafka_records;
mod mavlink;
mod minecraft;
mod mpls;
mod netlink;
mod ntlm;
mod pcap;
mod resp;
mod rtp;
mod support;
mod tls;
mod websocket;
