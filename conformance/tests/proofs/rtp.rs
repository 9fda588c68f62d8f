//! RTP (RFC 3550, section 5.1) with one-byte header extensions (RFC 8285, section 4.2), against packets from Pion's
//! tests and against rtp-types.

use protoenc::{Computed, DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_layout, assert_malformed, hex, patched};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
struct Header<'a> {
    #[wire(value = 2, repr = u2)]
    version: Computed,
    #[wire(repr = u1)]
    padding: bool,
    #[wire(value = extension.is_some(), repr = u1)]
    has_extension: Computed,
    #[wire(count_of = csrcs, repr = u4)]
    csrc_count: Computed,
    #[wire(repr = u1)]
    marker: bool,
    #[wire(repr = u7)]
    payload_type: u8,
    sequence_number: u16,
    timestamp: u32,
    ssrc: u32,
    csrcs: Vec<u32>,
    #[wire(some_if = *has_extension == 1)]
    extension: Option<Extension<'a>>,
}

/// The length counts 32-bit words, and covers the zeros that fill the last one.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, magic = b"\xbe\xde")]
struct Extension<'a>(#[wire(len = u16, unit = 4, pad_to = 4)] Vec<Element<'a>>);

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
enum Element<'a> {
    /// Zeros may also stand between elements.
    #[wire(magic = b"\0")]
    Padding,
    Data {
        #[wire(repr = u4)]
        id: u8,
        #[wire(len = u4, bias = -1)]
        data: &'a [u8],
    },
}

fn data(id: u8, data: &[u8]) -> Element<'_> {
    Element::Data { id, data }
}

fn header<'a>(csrcs: Vec<u32>, elements: Option<Vec<Element<'a>>>) -> Header<'a> {
    Header {
        version: Computed,
        padding: false,
        has_extension: Computed,
        csrc_count: Computed,
        marker: true,
        payload_type: 96,
        sequence_number: 27023,
        timestamp: 3_653_407_706,
        ssrc: 476_325_762,
        csrcs,
        extension: elements.map(Extension),
    }
}

fn pions(extension: &str) -> Vec<u8> {
    hex(&format!("90e0698f d9c293da 1c642782 {extension}"))
}

#[test]
fn the_padding_is_inside_the_length() {
    let (first, second, third) = (|| data(1, &[0xaa]), || data(2, &[0xbb; 2]), || data(3, &[0xcc; 4]));
    let packets = [
        (vec![data(5, &[0xaa])], "bede0001 50aa0000"),
        (vec![first(), data(2, &[0xbb])], "bede0001 10aa20bb"),
        (vec![first(), second(), third()], "bede0003 10aa21bb bb33cccc cccc0000"),
        (vec![first(), second(), Element::Padding, Element::Padding, third()], "bede0003 10aa21bb bb000033 cccccccc"),
    ];
    for (elements, extension) in packets {
        assert_layout((), &header(vec![], Some(elements)), &pions(extension));
    }
}

#[test]
fn rtp_types_finds_the_payload_after_an_extension_of_any_length() {
    for len in 1..=16 {
        let mut bytes = header(vec![7, 8], Some(vec![data(14, &[0; 16][..len])])).encode_to_vec().unwrap();
        bytes.extend(b"payload");
        let theirs = rtp_types::RtpPacket::parse(&bytes).unwrap();
        let (profile, extension) = theirs.extension().unwrap();
        assert_eq!(
            (profile, extension[0], extension.len()),
            (0xbede, 0xe0 + len as u8 - 1, (1 + len).next_multiple_of(4))
        );
        assert_eq!((theirs.csrc().collect(), theirs.payload()), (vec![7, 8], &b"payload"[..]));
        assert_eq!(
            Header::decode(&bytes).unwrap(),
            (header(vec![7, 8], Some(vec![data(14, &[0; 16][..len])])), theirs.payload())
        );
    }
}

#[test]
fn a_header_needs_no_extension() {
    let theirs =
        rtp_types::RtpPacketBuilder::<&[u8], &[u8]>::new().marker_bit(true).payload_type(96).sequence_number(27023);
    let bytes = theirs.timestamp(3_653_407_706).ssrc(476_325_762).add_csrc(7).write_vec().unwrap();
    assert_layout((), &header(vec![7], None), &bytes);
}

#[test]
fn an_element_has_1_to_16_bytes_inside_the_extension() {
    let kind = |element| Extension(vec![element]).encode_to_vec().unwrap_err().kind();
    assert_eq!(kind(data(1, &[])), EncodeErrorKind::TooShort);
    assert_eq!(kind(data(1, &[0; 17])), EncodeErrorKind::TooLong);
    assert_eq!(kind(data(0, &[1])), EncodeErrorKind::Ambiguous);
    let overrun = patched(&pions("bede0001 50aa0000 9836be88"), 16, &[0x53]);
    assert_malformed(Header::decode(&overrun), DecodeErrorKind::Truncated, "Header.extension.0[0]::Data.data");
}
