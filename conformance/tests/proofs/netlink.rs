//! Netlink's attributes, as `netlink(7)` and `linux/netlink.h` lay them out, against netlink-packet-core.

use netlink_packet_core::{DefaultNla, Emitable, NLA_F_NESTED, NlasIterator};
use protoenc::{Computed, DecodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_malformed, patched};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
struct Attributes<'a>(#[wire(rest)] Vec<Attribute<'a>>);

/// The length covers the header but not the padding, which the last attribute may lack.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(native)]
struct Attribute<'a> {
    #[wire(len_of = .., repr = u16)]
    nla_len: Computed,
    nla_type: u16,
    #[wire(ctx = nla_type & NLA_F_NESTED != 0, align_after = 4, or_end)]
    payload: Payload<'a>,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(ctx = bool)]
enum Payload<'a> {
    #[wire(when = ctx)]
    Nested(Attributes<'a>),
    #[wire(when = !ctx)]
    Bytes(#[wire(rest)] &'a [u8]),
}

fn attribute(nla_type: u16, bytes: &[u8]) -> Attribute<'_> {
    Attribute { nla_len: Computed, nla_type, payload: Payload::Bytes(bytes) }
}

fn their_bytes(attributes: &[(u16, &[u8])]) -> Vec<u8> {
    let attributes: Vec<_> = attributes.iter().map(|(kind, value)| DefaultNla::new(*kind, value.to_vec())).collect();
    let mut bytes = Vec::new();
    attributes.emit(&mut bytes).unwrap();
    bytes
}

fn their_values(bytes: &[u8]) -> Vec<&[u8]> {
    NlasIterator::new(bytes).unwrap().map(|nla| nla.value()).collect()
}

#[test]
fn the_last_attribute_may_lack_any_of_its_padding() {
    for len in 0..=8 {
        let last = &b"\x01\x02\x03\x04\x05\x06\x07\x08"[..len];
        let (ours, bytes) =
            (Attributes(vec![attribute(3, b"lo\0"), attribute(1, last)]), their_bytes(&[(3, b"lo\0"), (1, last)]));
        assert_eq!(ours.encode_to_vec().unwrap(), bytes);
        for cut in 12 + len..=bytes.len() {
            assert_eq!(their_values(&bytes[..cut]), [b"lo\0", last]);
            assert_eq!(Attributes::decode_exact(&bytes[..cut]).unwrap(), ours);
        }
    }
}

#[test]
fn so_may_the_last_one_in_a_nest() {
    let payload = Payload::Nested(Attributes(vec![attribute(1, b"veth\0")]));
    let nest = Attribute { nla_len: Computed, nla_type: 18 | NLA_F_NESTED, payload };
    let ours = Attributes(vec![nest, attribute(3, b"a\0")]);
    let inner = their_bytes(&[(1, b"veth\0")]);
    let around = |inner| their_bytes(&[(18 | NLA_F_NESTED, inner), (3, b"a\0")]);
    assert_eq!(ours.encode_to_vec().unwrap(), around(&inner));
    assert_eq!(Attributes::decode_exact(&around(&inner)).unwrap(), ours);
    assert_eq!(Attributes::decode_exact(&around(&inner[..9])).unwrap(), ours);
}

#[test]
fn only_padding_may_be_missing() {
    let bytes = their_bytes(&[(3, b"lo\0")]);
    assert!(NlasIterator::new(&bytes[..6]).is_err());
    assert_eq!(Attributes::decode(&bytes[..6]).unwrap_err().needed(), Some(1));
    let shorter_than_its_header = patched(&bytes, 0, &1u16.to_ne_bytes());
    assert!(NlasIterator::new(&shorter_than_its_header).is_err());
    assert_malformed(
        Attributes::decode(&shorter_than_its_header),
        DecodeErrorKind::InvalidLength,
        "Attributes.0[0].nla_len",
    );
}
