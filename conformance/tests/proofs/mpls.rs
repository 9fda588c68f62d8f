//! The MPLS label stack (RFC 3032, section 2.1), against a packet from libtins's tests and one that Scapy built.

use protoenc::{EncodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_layout, hex};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
struct LabelStack(#[wire(last = |entry| entry.bottom_of_stack)] heapless::Vec<Entry, 8>);

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
struct Entry {
    #[wire(repr = u20)]
    label: u32,
    #[wire(repr = u3)]
    traffic_class: u8,
    #[wire(repr = u1)]
    bottom_of_stack: bool,
    ttl: u8,
}

fn stack(entries: &[(u32, u8, bool, u8)]) -> LabelStack {
    let entry = |&(label, traffic_class, bottom_of_stack, ttl)| Entry { label, traffic_class, bottom_of_stack, ttl };
    LabelStack(entries.iter().map(entry).collect())
}

#[test]
fn the_packet_starts_after_the_bottom_of_the_stack() {
    let bytes = hex("003e9080 003ea080 003eb180
        4500002793a300008011a9207f0000017f000001 0007000700132322 48656c6c6f204d504c5321");
    let expected = stack(&[(1001, 0, false, 128), (1002, 0, false, 128), (1003, 0, true, 128)]);
    assert_layout((), &expected, &bytes[..12]);
    let (_, packet) = LabelStack::decode(&bytes).unwrap();
    let Some(etherparse::TransportSlice::Udp(udp)) = etherparse::SlicedPacket::from_ip(packet).unwrap().transport
    else {
        panic!("not UDP");
    };
    assert_eq!(udp.payload(), b"Hello MPLS!");
}

#[test]
fn each_field_keeps_to_its_bits() {
    let expected = stack(&[(0xfffff, 0, false, 1), (0, 7, false, 0), (0x12345, 5, true, 255)]);
    assert_layout((), &expected, &hex("fffff001 00000e00 12345bff"));
}

#[test]
fn only_the_last_entry_is_the_bottom() {
    let kind = |entries| stack(entries).encode_to_vec().unwrap_err().kind();
    assert_eq!(kind(&[]), EncodeErrorKind::TooShort);
    assert_eq!(kind(&[(16, 0, false, 64)]), EncodeErrorKind::Mismatch);
    assert_eq!(kind(&[(16, 0, true, 64), (17, 0, true, 64)]), EncodeErrorKind::Mismatch);
}

#[test]
fn a_stack_with_no_bottom_ends_at_the_capacity() {
    let bytes = hex("003e9080").repeat(8);
    assert!(LabelStack::decode(&bytes[..28]).unwrap_err().needed().is_some());
    assert_eq!(LabelStack::decode(&bytes).unwrap_err().kind(), protoenc::DecodeErrorKind::TooLong);
}
