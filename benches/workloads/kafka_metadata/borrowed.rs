//! The same response with a `List` for each `Vec`, so that decoding allocates nothing. Its lists have counts but no
//! lengths, so none of them can be a `Lazy`.
#![allow(dead_code, reason = "the peer's sum leaves out the same fields")]

use std::hint::black_box;

use protoenc::{List, WireDecode};

use super::{Tagged, VERSION};
use crate::workloads::data::sum;

#[derive(WireDecode, Clone)]
#[wire(big, ctx = i16)]
struct Metadata<'a> {
    throttle_time: i32,
    #[wire(count = leb128, bias = 1)]
    brokers: List<'a, Broker<'a>>,
    #[wire(len = leb128, bias = 1, null = 0)]
    cluster: Option<&'a str>,
    controller: i32,
    #[wire(count = leb128, bias = 1)]
    topics: List<'a, Topic<'a>>,
    #[wire(when = ctx <= 10)]
    operations: i32,
    #[wire(when = ctx >= 13)]
    error: i16,
    #[wire(count = leb128)]
    tagged: List<'a, Tagged<'a>>,
}

#[derive(WireDecode, Clone)]
#[wire(big)]
struct Broker<'a> {
    id: i32,
    #[wire(len = leb128, bias = 1)]
    host: &'a str,
    port: i32,
    #[wire(len = leb128, bias = 1, null = 0)]
    rack: Option<&'a str>,
    #[wire(count = leb128)]
    tagged: List<'a, Tagged<'a>>,
}

#[derive(WireDecode, Clone)]
#[wire(big, ctx = i16)]
struct Topic<'a> {
    error: i16,
    #[wire(len = leb128, bias = 1, null = 0)]
    name: Option<&'a str>,
    #[wire(when = ctx >= 10)]
    id: [u8; 16],
    internal: bool,
    #[wire(count = leb128, bias = 1)]
    partitions: List<'a, Partition<'a>>,
    operations: i32,
    #[wire(count = leb128)]
    tagged: List<'a, Tagged<'a>>,
}

#[derive(WireDecode, Clone)]
#[wire(big)]
struct Partition<'a> {
    error: i16,
    index: i32,
    leader: i32,
    leader_epoch: i32,
    #[wire(count = leb128, bias = 1)]
    replicas: List<'a, i32>,
    #[wire(count = leb128, bias = 1)]
    in_sync: List<'a, i32>,
    #[wire(count = leb128, bias = 1)]
    offline: List<'a, i32>,
    #[wire(count = leb128)]
    tagged: List<'a, Tagged<'a>>,
}

/// After `black_box` each element costs a call, which makes all its fields, as the peer does.
#[inline(never)]
pub fn decode(frame: &[u8]) -> u64 {
    let response = black_box(Metadata::decode_exact_with(black_box(VERSION), frame).unwrap());
    let brokers = response.brokers.iter().map(|b| sum!(b.id, b.host.len(), b.port));
    let partitions = response.topics.iter().flat_map(|topic| topic.partitions);
    brokers.chain(partitions.map(|p| sum!(p.index, p.leader, p.leader_epoch, p.in_sync.len()))).sum()
}
