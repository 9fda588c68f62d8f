//! IPv4 (RFC 791) with options, and UDP (RFC 768), against etherparse.

use std::net::Ipv4Addr;

use etherparse::{IpNumber, Ipv4Header, UdpHeader};
use protoenc::{
    Checksum, Computed, DecodeErrorKind, EncodeErrorKind, InternetChecksum, UdpChecksum, WireDecode, WireEncode,
};

use crate::support::{assert_layout, assert_malformed, patched};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
struct Ipv4<'a> {
    #[wire(value = 4, repr = u4)]
    version: Computed,
    #[wire(len_of = ..=options, min = 20, unit = 4, repr = u4)]
    ihl: Computed,
    #[wire(repr = u6)]
    dscp: u8,
    #[wire(repr = u2)]
    ecn: u8,
    #[wire(len_of = .., min = 20, repr = u16)]
    total_length: Computed,
    identification: u16,
    #[wire(pad = u1, repr = u1)]
    dont_fragment: bool,
    #[wire(repr = u1)]
    more_fragments: bool,
    #[wire(repr = u13)]
    fragment_offset: u16,
    time_to_live: u8,
    #[wire(tag_of = payload, repr = u8)]
    protocol: Computed,
    #[wire(checksum = InternetChecksum, over = ..=options, repr = u16)]
    header_checksum: Computed,
    source: Ipv4Addr,
    destination: Ipv4Addr,
    options: Vec<IpOption<'a>>,
    #[wire(ctx = Carrier {
        source: *source,
        destination: *destination,
        is_fragment: *more_fragments || *fragment_offset > 0,
    })]
    payload: Payload<'a>,
}

/// An option's length covers its type byte too, hence the bias of 2.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, tag_type = u8)]
enum IpOption<'a> {
    /// Repeated, it is also the padding that fills the header's last word.
    #[wire(tag = 0)]
    End,
    #[wire(tag = 1)]
    NoOperation,
    #[wire(tag = 7, len = u8, bias = 2)]
    RecordRoute {
        pointer: u8,
        #[wire(rest)]
        route: Vec<Ipv4Addr>,
    },
    #[wire(other)]
    Other(u8, #[wire(len = u8, bias = 2)] &'a [u8]),
}

/// What a payload has to know of the header before it.
#[derive(Clone, Copy)]
struct Carrier {
    source: Ipv4Addr,
    destination: Ipv4Addr,
    is_fragment: bool,
}

const UDP: u8 = 17;

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(ctx = Carrier)]
enum Payload<'a> {
    #[wire(tag = UDP, when = !ctx.is_fragment)]
    Udp(Udp<'a>),
    #[wire(other)]
    Opaque(u8, #[wire(rest)] &'a [u8]),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, ctx = Carrier)]
struct Udp<'a> {
    source_port: u16,
    destination_port: u16,
    #[wire(len_of = .., repr = u16)]
    length: Computed,
    #[wire(checksum = WithPseudoHeader, over = .., repr = u16)]
    checksum: Computed,
    data: &'a [u8],
}

/// UDP's checksum over a pseudo-header and the datagram.
struct WithPseudoHeader {
    sum: UdpChecksum,
    length: u16,
}

impl Checksum<Carrier> for WithPseudoHeader {
    type Value = u16;

    fn new(carrier: Carrier) -> Self {
        let mut sum = UdpChecksum::new();
        sum.update(&carrier.source.octets());
        sum.update(&carrier.destination.octets());
        sum.update(&[0, UDP]);
        Self { sum, length: 0 }
    }

    fn update(&mut self, bytes: &[u8]) {
        self.sum.update(bytes);
        self.length += bytes.len() as u16;
    }

    fn finish(mut self) -> u16 {
        // The pseudo-header's length can come last, as long as it starts a word.
        self.sum.update(&[0][..usize::from(self.length % 2)]);
        self.sum.update(&self.length.to_be_bytes());
        self.sum.finish()
    }

    fn accepts(stored: u16, computed: u16) -> bool {
        <UdpChecksum as Checksum>::accepts(stored, computed)
    }
}

const SOURCE: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
const DESTINATION: Ipv4Addr = Ipv4Addr::new(198, 51, 100, 7);
/// Where the UDP checksum is in a packet without options.
const UDP_CHECKSUM: usize = 26;

fn ours<'a>(options: Vec<IpOption<'a>>, data: &'a [u8]) -> Ipv4<'a> {
    Ipv4 {
        version: Computed,
        ihl: Computed,
        dscp: 46,
        ecn: 1,
        total_length: Computed,
        identification: 0xbeef,
        dont_fragment: true,
        more_fragments: false,
        fragment_offset: 0,
        time_to_live: 64,
        protocol: Computed,
        header_checksum: Computed,
        source: SOURCE,
        destination: DESTINATION,
        options,
        payload: Payload::Udp(Udp {
            source_port: 5353,
            destination_port: 53,
            length: Computed,
            checksum: Computed,
            data,
        }),
    }
}

fn their_header(options: &[u8]) -> Ipv4Header {
    Ipv4Header {
        dscp: 46.try_into().unwrap(),
        ecn: 1.try_into().unwrap(),
        identification: 0xbeef,
        dont_fragment: true,
        time_to_live: 64,
        protocol: IpNumber::UDP,
        source: SOURCE.octets(),
        destination: DESTINATION.octets(),
        options: options.try_into().unwrap(),
        ..Ipv4Header::default()
    }
}

fn their_packet(mut header: Ipv4Header, payload: &[u8]) -> Vec<u8> {
    header.set_payload_len(payload.len()).unwrap();
    header.header_checksum = header.calc_header_checksum();
    [&header.to_bytes(), payload].concat()
}

fn theirs(options: &[u8], data: &[u8]) -> Vec<u8> {
    let header = their_header(options);
    let udp = UdpHeader::with_ipv4_checksum(5353, 53, &header, data).unwrap();
    their_packet(header, &[&udp.to_bytes(), data].concat())
}

#[test]
fn datagrams_of_odd_and_even_lengths() {
    let data: Vec<u8> = (0..=255).rev().collect();
    for len in (0..20).chain([255, 256]) {
        assert_layout((), &ours(vec![], &data[..len]), &theirs(&[], &data[..len]));
    }
}

#[test]
fn options_known_and_unknown() {
    let options = vec![
        IpOption::NoOperation,
        IpOption::RecordRoute { pointer: 8, route: vec![SOURCE, Ipv4Addr::UNSPECIFIED] },
        IpOption::Other(148, &[0, 0]),
        IpOption::NoOperation,
        IpOption::NoOperation,
        IpOption::End,
        IpOption::End,
    ];
    let bytes = [1, 7, 11, 8, 192, 0, 2, 1, 0, 0, 0, 0, 148, 4, 0, 0, 1, 1, 0, 0];
    assert_layout((), &ours(options, b"hello"), &theirs(&bytes, b"hello"));
    assert_layout((), &ours(vec![IpOption::Other(68, &[0; 38])], b""), &theirs(&patched(&[0; 40], 0, &[68, 40]), b""));
}

#[test]
fn fragments_and_other_protocols_stay_opaque() {
    let packet = Ipv4 { payload: Payload::Opaque(253, b"abc"), ..ours(vec![], b"") };
    assert_layout((), &packet, &their_packet(Ipv4Header { protocol: IpNumber(253), ..their_header(&[]) }, b"abc"));

    let (dont_fragment, more_fragments) = (false, true);
    let packet = Ipv4 {
        dont_fragment,
        more_fragments,
        fragment_offset: 0x1234,
        payload: Payload::Opaque(UDP, b"abc"),
        ..packet
    };
    let fragment_offset = 0x1234.try_into().unwrap();
    let header = Ipv4Header { dont_fragment, more_fragments, fragment_offset, ..their_header(&[]) };
    assert_layout((), &packet, &their_packet(header, b"abc"));
}

#[test]
fn link_layer_padding_is_left_unread() {
    let frame = [theirs(&[], b"hi"), vec![0; 16]].concat();
    assert_eq!(Ipv4::decode(&frame).unwrap(), (ours(vec![], b"hi"), &[0; 16][..]));
}

#[test]
fn a_udp_checksum_of_zero_is_sent_as_ones() {
    // Data that equals the checksum without it brings the sum to zero.
    let data = &theirs(&[], &[0, 0])[UDP_CHECKSUM..][..2];
    let bytes = theirs(&[], data);
    assert_eq!(bytes[UDP_CHECKSUM..][..2], [0xff, 0xff]);
    assert_layout((), &ours(vec![], data), &bytes);
}

#[test]
fn a_stored_udp_checksum_of_zero_is_not_checked() {
    let bytes = patched(&theirs(&[], b"hi"), UDP_CHECKSUM, &[0, 0]);
    assert_eq!(Ipv4::decode_exact(&bytes).unwrap(), ours(vec![], b"hi"));
}

#[test]
fn every_flipped_bit_is_noticed() {
    let bytes = theirs(&[148, 4, 0, 0], b"hello");
    for bit in 0..bytes.len() * 8 {
        let damaged = patched(&bytes, bit / 8, &[bytes[bit / 8] ^ 1 << (bit % 8)]);
        assert!(Ipv4::decode_exact(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn malformed_packets_name_their_field() {
    use DecodeErrorKind::*;
    let bytes = theirs(&[], b"hello");
    assert_malformed(Ipv4::decode(&patched(&bytes, 8, &[63])), WrongChecksum, "Ipv4.header_checksum");
    assert_malformed(Ipv4::decode(&patched(&bytes, 28, b"j")), WrongChecksum, "Ipv4.payload::Udp.checksum");
    assert_malformed(Ipv4::decode(&patched(&bytes, 0, &[0x65])), Mismatch, "Ipv4.version");
    assert_malformed(Ipv4::decode(&patched(&bytes, 0, &[0x44])), TooShort, "Ipv4.ihl");
    assert_malformed(Ipv4::decode(&patched(&bytes, 2, &[0, 19])), TooShort, "Ipv4.total_length");
    assert_malformed(Ipv4::decode(&theirs(&[148, 1, 0, 0], b"")), InvalidLength, "Ipv4.options[0]::Other.1");
    assert_malformed(Ipv4::decode(&theirs(&[148, 5, 0, 0], b"hello")), Truncated, "Ipv4.options[0]::Other.1");
}

#[test]
fn what_the_header_cannot_hold_is_refused() {
    let refusal = |packet: Ipv4| packet.encode_to_vec().map_err(|error| (error.kind(), error.path().to_string()));
    assert_eq!(refusal(ours(vec![IpOption::NoOperation], b"")), Err((EncodeErrorKind::Mismatch, "Ipv4.ihl".into())));
    let options = vec![IpOption::Other(68, &[0; 42])];
    assert_eq!(refusal(ours(options, b"")), Err((EncodeErrorKind::TooLong, "Ipv4.ihl".into())));
    assert_eq!(refusal(ours(vec![], &[0; 65508])), Err((EncodeErrorKind::TooLong, "Ipv4.total_length".into())));
    assert_eq!(refusal(ours(vec![], &[7; 65507])), Ok(theirs(&[], &[7; 65507])));
}
