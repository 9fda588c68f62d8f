//! Kafka's Metadata response for 3 brokers and about 60 partitions. Like the peer, the derived type is told the
//! version at run time; it covers the flexible versions, 9 to 13.

mod borrowed;

use std::hint::black_box;

use bytes::Bytes;
use kafka_protocol::messages::metadata_response::{
    MetadataResponse, MetadataResponseBroker, MetadataResponsePartition, MetadataResponseTopic,
};
use kafka_protocol::messages::{BrokerId, TopicName};
use kafka_protocol::protocol::{Decodable, Encodable, StrBytes};
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry};

use super::data::{self, sum};
use super::unchecked::{Cursor, append};

const TITLE: &str = "Kafka Metadata response";
const VERSION: i16 = 12;

#[derive(WireEncode, WireDecode)]
#[wire(big, ctx = i16)]
struct Metadata<'a> {
    throttle_time: i32,
    #[wire(count = leb128, bias = 1)]
    brokers: Vec<Broker<'a>>,
    #[wire(len = leb128, bias = 1, null = 0)]
    cluster: Option<&'a str>,
    controller: i32,
    #[wire(count = leb128, bias = 1)]
    topics: Vec<Topic<'a>>,
    #[wire(when = ctx <= 10)]
    operations: i32,
    #[wire(when = ctx >= 13)]
    error: i16,
    #[wire(count = leb128)]
    tagged: Vec<Tagged<'a>>,
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Broker<'a> {
    id: i32,
    #[wire(len = leb128, bias = 1)]
    host: &'a str,
    port: i32,
    #[wire(len = leb128, bias = 1, null = 0)]
    rack: Option<&'a str>,
    #[wire(count = leb128)]
    tagged: Vec<Tagged<'a>>,
}

#[derive(WireEncode, WireDecode)]
#[wire(big, ctx = i16)]
struct Topic<'a> {
    error: i16,
    #[wire(len = leb128, bias = 1, null = 0)]
    name: Option<&'a str>,
    #[wire(when = ctx >= 10)]
    id: [u8; 16],
    internal: bool,
    #[wire(count = leb128, bias = 1)]
    partitions: Vec<Partition<'a>>,
    operations: i32,
    #[wire(count = leb128)]
    tagged: Vec<Tagged<'a>>,
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Partition<'a> {
    error: i16,
    index: i32,
    leader: i32,
    leader_epoch: i32,
    #[wire(count = leb128, bias = 1)]
    replicas: Vec<i32>,
    #[wire(count = leb128, bias = 1)]
    in_sync: Vec<i32>,
    #[wire(count = leb128, bias = 1)]
    offline: Vec<i32>,
    #[wire(count = leb128)]
    tagged: Vec<Tagged<'a>>,
}

#[derive(WireEncode, WireDecode, Clone)]
struct Tagged<'a> {
    #[wire(repr = leb128)]
    tag: u32,
    #[wire(len = leb128)]
    value: &'a [u8],
}

/// Twenty responses, which hold over a thousand partitions between them.
fn responses() -> Vec<Metadata<'static>> {
    let rng = &mut data::rng();
    let partition = |rng: &mut fastrand::Rng, index| {
        let mut replicas = vec![1, 2, 3];
        rng.shuffle(&mut replicas);
        let (in_sync, offline) = replicas.split_at(if rng.u8(..10) == 0 { 2 } else { 3 });
        let (leader, leader_epoch, in_sync, offline) = (replicas[0], rng.i32(0..50), in_sync.into(), offline.into());
        Partition { error: 0, index, leader, leader_epoch, replicas, in_sync, offline, tagged: Vec::new() }
    };
    let topic = |rng: &mut fastrand::Rng| Topic {
        error: 0,
        name: Some(data::text(rng, 5..=30)),
        id: rng.u128(..).to_be_bytes(),
        internal: rng.u8(..10) == 0,
        partitions: (0..rng.i32(1..12)).map(|index| partition(rng, index)).collect(),
        operations: i32::MIN,
        tagged: Vec::new(),
    };
    let broker = |rng: &mut fastrand::Rng, id| {
        let (host, rack) = (data::text(rng, 12..=30), rng.bool().then(|| data::text(rng, 4..=10)));
        Broker { id, host, port: 9092, rack, tagged: Vec::new() }
    };
    let response = |_| Metadata {
        throttle_time: 0,
        brokers: (1..=3).map(|id| broker(rng, id)).collect(),
        cluster: Some(data::text(rng, 22..=22)),
        controller: 1,
        topics: (0..10).map(|_| topic(rng)).collect(),
        operations: 0,
        error: 0,
        tagged: Vec::new(),
    };
    (0..20).map(response).collect()
}

fn to_peer(response: &Metadata<'static>) -> MetadataResponse {
    let text = StrBytes::from_static_str;
    let ids = |ids: &[i32]| ids.iter().copied().map(BrokerId).collect();
    let partition = |partition: &Partition| {
        MetadataResponsePartition::default()
            .with_partition_index(partition.index)
            .with_leader_id(BrokerId(partition.leader))
            .with_leader_epoch(partition.leader_epoch)
            .with_replica_nodes(ids(&partition.replicas))
            .with_isr_nodes(ids(&partition.in_sync))
            .with_offline_replicas(ids(&partition.offline))
    };
    let topic = |topic: &Topic<'static>| {
        MetadataResponseTopic::default()
            .with_name(topic.name.map(text).map(TopicName))
            .with_topic_id(topic.id.to_vec().try_into().unwrap())
            .with_is_internal(topic.internal)
            .with_partitions(topic.partitions.iter().map(partition).collect())
    };
    let broker = |broker: &Broker<'static>| {
        MetadataResponseBroker::default()
            .with_node_id(BrokerId(broker.id))
            .with_host(text(broker.host))
            .with_port(broker.port)
            .with_rack(broker.rack.map(text))
    };
    MetadataResponse::default()
        .with_brokers(response.brokers.iter().map(broker).collect())
        .with_cluster_id(response.cluster.map(text))
        .with_controller_id(BrokerId(response.controller))
        .with_topics(response.topics.iter().map(topic).collect())
}

pub fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, responses(), encode_with_protoenc)
        .with(Entry::UNCHECKED, responses(), encode_unchecked)
        .with(Entry::peer("kafka-protocol"), responses().iter().map(to_peer), encode_with_kafka_protocol)
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(response: &Metadata, out: &mut Vec<u8>) {
    response.encode_with(black_box(VERSION), out).unwrap();
}

#[inline(never)]
fn encode_with_kafka_protocol(response: &MetadataResponse, out: &mut Vec<u8>) {
    response.encode(out, black_box(VERSION)).unwrap();
}

/// Allows ten bytes for every varint rather than sizing each.
#[inline(always)]
fn at_most(response: &Metadata) -> usize {
    let text = |text: Option<&str>| 10 + text.map_or(0, str::len);
    let tagged = |fields: &[Tagged]| 10 + fields.iter().map(|field| 20 + field.value.len()).sum::<usize>();
    let partition = |p: &Partition| 44 + 4 * (p.replicas.len() + p.in_sync.len() + p.offline.len()) + tagged(&p.tagged);
    let topic = |t: &Topic| 33 + text(t.name) + t.partitions.iter().map(partition).sum::<usize>() + tagged(&t.tagged);
    let broker = |b: &Broker| 8 + text(Some(b.host)) + text(b.rack) + tagged(&b.tagged);
    let lists = response.brokers.iter().map(broker).sum::<usize>() + response.topics.iter().map(topic).sum::<usize>();
    34 + text(response.cluster) + lists + tagged(&response.tagged)
}

#[inline(never)]
fn encode_unchecked(response: &Metadata, out: &mut Vec<u8>) {
    let version = black_box(VERSION);
    // SAFETY: `at_most` counts every field that is written here.
    unsafe {
        append(out, at_most(response), |at| {
            at.put(response.throttle_time.to_be_bytes());
            at.leb128(response.brokers.len() + 1);
            for broker in &response.brokers {
                at.put(broker.id.to_be_bytes());
                put_text(at, Some(broker.host));
                at.put(broker.port.to_be_bytes());
                put_text(at, broker.rack);
                put_tagged(at, &broker.tagged);
            }
            put_text(at, response.cluster);
            at.put(response.controller.to_be_bytes());
            at.leb128(response.topics.len() + 1);
            for topic in &response.topics {
                put_topic(at, topic, version);
            }
            if version <= 10 {
                at.put(response.operations.to_be_bytes());
            }
            if version >= 13 {
                at.put(response.error.to_be_bytes());
            }
            put_tagged(at, &response.tagged);
            true
        });
    }
}

#[inline(always)]
unsafe fn put_topic(at: &mut Cursor, topic: &Topic, version: i16) {
    // SAFETY: the caller leaves the room that `at_most` counts, as for the functions below.
    unsafe {
        at.put(topic.error.to_be_bytes());
        put_text(at, topic.name);
        if version >= 10 {
            at.put(topic.id);
        }
        at.put([topic.internal.into()]);
        at.leb128(topic.partitions.len() + 1);
        for partition in &topic.partitions {
            at.put(partition.error.to_be_bytes());
            at.put(partition.index.to_be_bytes());
            at.put(partition.leader.to_be_bytes());
            at.put(partition.leader_epoch.to_be_bytes());
            for ids in [&partition.replicas, &partition.in_sync, &partition.offline] {
                at.leb128(ids.len() + 1);
                ids.iter().for_each(|id| at.put(id.to_be_bytes()));
            }
            put_tagged(at, &partition.tagged);
        }
        at.put(topic.operations.to_be_bytes());
        put_tagged(at, &topic.tagged);
    }
}

#[inline(always)]
unsafe fn put_text(at: &mut Cursor, text: Option<&str>) {
    unsafe {
        at.leb128(text.map_or(0, |text| text.len() + 1));
        at.bytes(text.unwrap_or_default().as_bytes());
    }
}

#[inline(always)]
unsafe fn put_tagged(at: &mut Cursor, fields: &[Tagged]) {
    unsafe {
        at.leb128(fields.len());
        for field in fields {
            at.leb128(field.tag as usize);
            at.leb128(field.value.len());
            at.bytes(field.value);
        }
    }
}

pub fn decode() -> Contest {
    Decoders::new(TITLE, responses().iter().map(to_peer), encode_with_kafka_protocol)
        .with(Entry::protoenc("protoenc, `List`"), borrowed::decode)
        .with(Entry::peer("kafka-protocol").floor(3.0), decode_with_kafka_protocol)
        .with(Entry::protoenc("protoenc, `Vec`"), decode_with_protoenc)
        .finish()
}

#[inline(never)]
fn decode_with_protoenc(frame: &[u8]) -> u64 {
    let response = black_box(Metadata::decode_exact_with(black_box(VERSION), frame).unwrap());
    let brokers = response.brokers.iter().map(|b| sum!(b.id, b.host.len(), b.port));
    let partitions = response.topics.iter().flat_map(|topic| &topic.partitions);
    brokers.chain(partitions.map(|p| sum!(p.index, p.leader, p.leader_epoch, p.in_sync.len()))).sum()
}

/// From `Bytes` the peer shares its strings with the input, and static ones spare it the reference count too.
#[inline(never)]
fn decode_with_kafka_protocol(frame: &'static [u8]) -> u64 {
    let response = black_box(MetadataResponse::decode(&mut Bytes::from_static(frame), black_box(VERSION)).unwrap());
    let brokers = response.brokers.iter().map(|b| sum!(b.node_id.0, b.host.len(), b.port));
    let partitions = response.topics.iter().flat_map(|topic| &topic.partitions);
    brokers.chain(partitions.map(|p| sum!(p.partition_index, p.leader_id.0, p.leader_epoch, p.isr_nodes.len()))).sum()
}
