//! IPv4 (RFC 791) with its checksum: a bare header, and a packet with options and a payload.

use etherparse::checksum::Sum16BitWords;
use etherparse::{Ipv4Header, Ipv4HeaderSlice};
use protoenc::{Computed, InternetChecksum, WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Fresh, Plan, Scratch};

use super::data::{self, ROWS, sum};
use super::outputs::{to_new, to_slice, to_warm};

pub const PLANS: &[Plan] = &[
    ("encode/ipv4_header", encode_header),
    ("encode/ipv4_header_slice", encode_header_to_slice),
    ("encode/ipv4_header_new", encode_header_to_new),
    ("encode/ipv4_packet", encode_packet),
    ("decode/ipv4_header", decode_header),
    ("decode/ipv4_packet", decode_packet),
];

const HEADER: &str = "IPv4 header with its checksum";
const PACKET: &str = "IPv4 packet, options, up to 64 bytes";
const ETHERPARSE: Entry = Entry::peer("etherparse");

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Header {
    #[wire(value = 0x45, repr = u8)]
    version_and_length: Computed,
    service: Service,
    total_length: u16,
    route: Route,
    #[wire(checksum = InternetChecksum, over = .., repr = u16)]
    checksum: Computed,
    source: [u8; 4],
    destination: [u8; 4],
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Packet<'a> {
    #[wire(value = 4, repr = u4)]
    version: Computed,
    #[wire(len_of = ..=options, min = 20, unit = 4, repr = u4)]
    header_length: Computed,
    service: Service,
    #[wire(len_of = .., repr = u16)]
    total_length: Computed,
    route: Route,
    #[wire(checksum = InternetChecksum, over = ..=options, repr = u16)]
    checksum: Computed,
    source: [u8; 4],
    destination: [u8; 4],
    options: &'a [u8],
    payload: &'a [u8],
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Service {
    #[wire(repr = u6)]
    dscp: u8,
    #[wire(repr = u2)]
    ecn: u8,
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Route {
    identification: u16,
    #[wire(pad = u1, repr = u1)]
    dont_fragment: bool,
    #[wire(repr = u1)]
    more_fragments: bool,
    #[wire(repr = u13)]
    fragment_offset: u16,
    time_to_live: u8,
    protocol: u8,
}

/// A header, and its options and payload.
type Source = (Ipv4Header, &'static [u8], &'static [u8]);

/// With `options`, one packet in eight has some.
fn sources(options: bool) -> Vec<Source> {
    let mut rng = data::rng();
    let source = |_| {
        let words = if options && rng.u8(..8) == 0 { rng.usize(1..=10) } else { 0 };
        let [options, payload] = [4 * words..=4 * words, 8..=64].map(|len| data::text(&mut rng, len).as_bytes());
        let header = Ipv4Header {
            dscp: rng.u8(..64).try_into().unwrap(),
            ecn: rng.u8(..4).try_into().unwrap(),
            total_len: (20 + options.len() + payload.len()) as u16,
            identification: rng.u16(..),
            dont_fragment: rng.bool(),
            more_fragments: rng.bool(),
            fragment_offset: rng.u16(..1 << 13).try_into().unwrap(),
            time_to_live: rng.u8(1..),
            protocol: rng.u8(..).into(),
            header_checksum: 0,
            source: rng.u32(..).to_be_bytes(),
            destination: rng.u32(..).to_be_bytes(),
            options: options.try_into().unwrap(),
        };
        (header, options, payload)
    };
    (0..ROWS).map(source).collect()
}

fn to_header((header, ..): Source) -> Header {
    let Ipv4Header { total_len: total_length, identification, dont_fragment, more_fragments, time_to_live, .. } =
        header;
    let (fragment_offset, protocol) = (header.fragment_offset.value(), header.protocol.0);
    Header {
        version_and_length: Computed,
        service: Service { dscp: header.dscp.value(), ecn: header.ecn.value() },
        total_length,
        route: Route { identification, dont_fragment, more_fragments, fragment_offset, time_to_live, protocol },
        checksum: Computed,
        source: header.source,
        destination: header.destination,
    }
}

fn to_packet(whole @ (_, options, payload): Source) -> Packet<'static> {
    let Header { service, route, checksum, source, destination, .. } = to_header(whole);
    let [version, header_length, total_length] = [Computed; 3];
    Packet { version, header_length, service, total_length, route, checksum, source, destination, options, payload }
}

fn headers() -> impl Iterator<Item = Header> {
    sources(false).into_iter().map(to_header)
}

fn peer_headers() -> impl Iterator<Item = Ipv4Header> {
    sources(false).into_iter().map(|(header, ..)| header)
}

fn encode_header() -> Contest {
    Encoders::new(HEADER)
        .with(Entry::PROTOENC, headers(), to_warm)
        .with(ETHERPARSE.floor(1.8), peer_headers(), header_with_etherparse)
        .finish()
}

fn encode_header_to_slice() -> Contest {
    Encoders::new("IPv4 header, into a slice")
        .with(Entry::PROTOENC, headers(), to_slice)
        .with(ETHERPARSE, peer_headers(), slice_with_etherparse)
        .finish()
}

fn encode_header_to_new() -> Contest {
    Encoders::new("IPv4 header, into a new `Vec`")
        .with(Entry::PROTOENC, headers(), to_new)
        .with(ETHERPARSE, peer_headers(), new_with_etherparse)
        .finish()
}

fn encode_packet() -> Contest {
    Encoders::new(PACKET)
        .with(Entry::PROTOENC, sources(true).into_iter().map(to_packet), to_warm)
        .with(ETHERPARSE, sources(true), packet_with_etherparse)
        .finish()
}

#[inline(never)]
fn header_with_etherparse(header: &Ipv4Header, out: &mut Vec<u8>) {
    header.write(out).unwrap();
}

#[inline(never)]
fn slice_with_etherparse(header: &Ipv4Header, out: &mut Scratch) {
    header.write(&mut &mut *out.space).unwrap();
    out.len = header.header_len();
}

#[inline(never)]
fn new_with_etherparse(header: &Ipv4Header, out: &mut Fresh<Vec<u8>>) {
    let mut bytes = Vec::with_capacity(header.header_len());
    header.write(&mut bytes).unwrap();
    out.0 = bytes;
}

#[inline(never)]
fn packet_with_etherparse((header, _, payload): &Source, out: &mut Vec<u8>) {
    header.write(out).unwrap();
    out.extend_from_slice(payload);
}

fn decode_header() -> Contest {
    Decoders::new(HEADER, peer_headers(), header_with_etherparse)
        .with(Entry::PROTOENC, read_header)
        .with(ETHERPARSE, read_header_with_etherparse)
        .finish()
}

fn decode_packet() -> Contest {
    Decoders::new(PACKET, sources(true), packet_with_etherparse)
        .with(Entry::PROTOENC, read_packet)
        .with(ETHERPARSE, read_packet_with_etherparse)
        .finish()
}

#[inline(always)]
fn weigh(service: Service, route: Route, addresses: [[u8; 4]; 2]) -> u64 {
    let [source, destination] = addresses.map(u32::from_be_bytes);
    let flags = sum!(service.dscp, service.ecn, route.dont_fragment, route.more_fragments);
    sum!(flags, route.identification, route.fragment_offset, route.time_to_live, route.protocol, source, destination)
}

#[inline(never)]
fn read_header(bytes: &[u8]) -> u64 {
    let (header, _) = Header::decode(bytes).unwrap();
    sum!(weigh(header.service, header.route, [header.source, header.destination]), header.total_length)
}

#[inline(never)]
fn read_packet(bytes: &[u8]) -> u64 {
    let (packet, _) = Packet::decode(bytes).unwrap();
    let fields = weigh(packet.service, packet.route, [packet.source, packet.destination]);
    sum!(fields, packet.options.len(), packet.payload.len())
}

/// Its view leaves the checksum to the caller. Summing the bytes is faster than `calc_header_checksum`.
#[inline(always)]
fn view(bytes: &[u8]) -> (Ipv4HeaderSlice<'_>, u64) {
    let header = Ipv4HeaderSlice::from_slice(bytes).unwrap();
    assert!(Sum16BitWords::new().add_slice(header.slice()).ones_complement() == 0);
    let route = Route {
        identification: header.identification(),
        dont_fragment: header.dont_fragment(),
        more_fragments: header.more_fragments(),
        fragment_offset: header.fragments_offset().value(),
        time_to_live: header.ttl(),
        protocol: header.protocol().0,
    };
    let service = Service { dscp: header.dcp().value(), ecn: header.ecn().value() };
    (header, weigh(service, route, [header.source(), header.destination()]))
}

#[inline(never)]
fn read_header_with_etherparse(bytes: &[u8]) -> u64 {
    let (header, fields) = view(bytes);
    sum!(fields, header.total_len())
}

#[inline(never)]
fn read_packet_with_etherparse(bytes: &[u8]) -> u64 {
    let (header, fields) = view(bytes);
    let payload = &bytes[header.slice().len()..header.total_len().into()];
    sum!(fields, header.options().len(), payload.len())
}
