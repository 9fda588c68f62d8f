//! MQTT 3.1.1's PUBLISH, with a topic of 8 to 40 bytes and a payload of 4 to 200.

use bytes::BytesMut;
use mqttbytes::v4;
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Fresh, Plan};

use super::data::{self, ROWS, sum};
use super::outputs::{to_new, to_slice, to_warm};

pub const PLANS: &[Plan] = &[("encode/mqtt", encode), ("encode/mqtt_new", encode_to_new), ("decode/mqtt", decode)];

const TITLE: &str = "MQTT PUBLISH, 4 to 200 bytes";
const MAX_LEN: usize = 268_435_455;

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Publish<'a> {
    #[wire(value = 3, repr = u4)]
    kind: protoenc::Computed,
    #[wire(repr = u1)]
    dup: bool,
    #[wire(repr = u2)]
    qos: Qos,
    #[wire(repr = u1)]
    retain: bool,
    #[wire(len = leb128, max = MAX_LEN, ctx = *qos)]
    body: Body<'a>,
}

#[derive(WireEncode, WireDecode, Clone, Copy, PartialEq)]
#[wire(tag_type = u8)]
#[expect(clippy::enum_variant_names, reason = "they are the specification's")]
enum Qos {
    AtMostOnce = 0,
    AtLeastOnce = 1,
    ExactlyOnce = 2,
}

#[derive(WireEncode, WireDecode)]
#[wire(big, ctx = Qos)]
struct Body<'a> {
    #[wire(len = u16)]
    topic: &'a str,
    #[wire(some_if = ctx != Qos::AtMostOnce)]
    id: Option<std::num::NonZero<u16>>,
    #[wire(rest)]
    payload: &'a [u8],
}

fn messages() -> impl Iterator<Item = Publish<'static>> {
    let mut rng = data::rng();
    (0..ROWS).map(move |_| {
        let qos = [Qos::AtMostOnce, Qos::AtLeastOnce, Qos::ExactlyOnce][rng.usize(..3)];
        let id = rng.u16(1..).try_into().ok().filter(|_| qos != Qos::AtMostOnce);
        let body = Body { topic: data::text(&mut rng, 8..=40), id, payload: data::text(&mut rng, 4..=200).as_bytes() };
        Publish { kind: protoenc::Computed, dup: id.is_some() && rng.bool(), qos, retain: rng.bool(), body }
    })
}

fn peer_messages() -> impl Iterator<Item = v4::Publish> {
    messages().map(|Publish { dup, qos, retain, body, .. }| v4::Publish {
        dup,
        qos: mqttbytes::qos(qos as u8).unwrap(),
        retain,
        topic: body.topic.into(),
        pkid: body.id.map_or(0, u16::from),
        payload: body.payload.into(),
    })
}

fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, messages(), to_warm)
        .with(Entry::peer("mqttbytes").floor(1.8), peer_messages(), with_mqttbytes)
        .with(Entry::protoenc("protoenc, slice"), messages(), to_slice)
        .finish()
}

fn encode_to_new() -> Contest {
    Encoders::new("MQTT PUBLISH, into a new buffer")
        .with(Entry::PROTOENC, messages(), to_new)
        .with(Entry::peer("mqttbytes"), peer_messages(), new_with_mqttbytes)
        .finish()
}

#[inline(never)]
fn with_mqttbytes(message: &v4::Publish, out: &mut BytesMut) {
    message.write(out).unwrap();
}

#[inline(never)]
fn new_with_mqttbytes(message: &v4::Publish, out: &mut Fresh<BytesMut>) {
    let mut bytes = BytesMut::with_capacity(5 + message.len());
    message.write(&mut bytes).unwrap();
    out.0 = bytes;
}

fn decode() -> Contest {
    Decoders::new(TITLE, peer_messages(), with_mqttbytes)
        .with(Entry::PROTOENC, read)
        .with_consuming(Entry::peer("mqttbytes"), read_with_mqttbytes)
        .finish()
}

#[inline(never)]
fn read(bytes: &[u8]) -> u64 {
    let (Publish { dup, qos, retain, body, .. }, _) = Publish::decode(bytes).unwrap();
    sum!(dup, qos, retain, body.topic.len(), body.id.map_or(0, u16::from), body.payload.len())
}

#[inline(never)]
fn read_with_mqttbytes(buffer: &mut BytesMut) -> u64 {
    let Ok(v4::Packet::Publish(message)) = v4::read(buffer, MAX_LEN) else { panic!("not a PUBLISH") };
    sum!(message.dup, message.qos, message.retain, message.topic.len(), message.pkid, message.payload.len())
}
