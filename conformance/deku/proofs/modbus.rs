//! Modbus coils as `bool`s, against the examples of the application protocol (6.1 and 6.11) and against rmodbus.

use fastrand::Rng;
use protoenc::{Computed, DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};
use rmodbus::ModbusProto;
use rmodbus::client::ModbusRequest;
use rmodbus::server::context::ModbusContext;
use rmodbus::server::{ModbusFrame, storage::ModbusStorage};

use crate::support::{assert_layout, assert_malformed, assert_refused, hex};

/// Numbers are big-endian, but coils fill each byte from its lowest bit. The context is their number.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(little, lsb_first, bits, ctx = u16)]
struct Coils(#[wire(len = u8, count_is = ctx, each(repr = u1))] Vec<bool>);

/// Only the request says how many coils there are.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(ctx = u16, tag_type = u8)]
enum ReadCoilsResponse {
    #[wire(tag = 0x01)]
    Status(Coils),
    #[wire(tag = 0x81)]
    Exception(u8),
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(little, lsb_first, magic = b"\x0f")]
struct WriteMultipleCoils {
    #[wire(big)]
    starting_address: u16,
    #[wire(count_of = outputs, big, repr = u16, min = 1, max = 0x7b0)]
    quantity: Computed,
    #[wire(len = u8, each(repr = u1))]
    outputs: Vec<bool>,
}

fn coils(states: &str) -> Vec<bool> {
    states.chars().filter(|&state| state != ' ').map(|state| state == '1').collect()
}

fn write(starting_address: u16, outputs: Vec<bool>) -> WriteMultipleCoils {
    WriteMultipleCoils { starting_address, quantity: Computed, outputs }
}

#[test]
fn the_examples_of_the_specification() {
    assert_layout(19, &ReadCoilsResponse::Status(Coils(coils("10110011 11010110 101"))), &hex("01 03 cd 6b 05"));
    assert_layout(19, &ReadCoilsResponse::Exception(2), &hex("81 02"));
    assert_layout((), &write(19, coils("10110011 10")), &hex("0f 0013 000a 02 cd 01"));
}

/// What Modbus over TCP puts before the function code.
const HEADER: usize = 7;

#[test]
fn random_coils_agree_with_rmodbus() {
    let mut rng = Rng::with_seed(1);
    for quantity in (1..=130).chain([0x7af, 0x7b0]) {
        let (address, states) = (rng.u16(..32), Vec::from_iter((0..quantity).map(|_| rng.bool())));
        let (mut client, mut request, mut response) = (ModbusRequest::new(1, ModbusProto::TcpUdp), vec![], vec![]);
        client.generate_set_coils_bulk(address, &states, &mut request).unwrap();
        assert_layout((), &write(address, states.clone()), &request[HEADER..]);

        let mut device = ModbusStorage::<2000, 0, 0, 0>::new();
        device.set_coils_bulk(address, &states).unwrap();
        client.generate_get_coils(address, quantity, &mut request).unwrap();
        let mut server = ModbusFrame::new(1, &request, ModbusProto::TcpUdp, &mut response);
        server.parse().unwrap();
        server.process_read(&device).unwrap();
        server.finalize_response().unwrap();
        assert_layout(quantity, &ReadCoilsResponse::Status(Coils(states)), &response[HEADER..]);
    }
}

#[test]
fn the_bits_after_the_last_coil_are_ignored() {
    let request = WriteMultipleCoils::decode_exact(&hex("0f 0013 000a 02 cd fd"));
    assert_eq!(request, Ok(write(19, coils("10110011 10"))));
}

#[test]
fn the_byte_count_has_to_suit_the_quantity() {
    use DecodeErrorKind::*;
    let request = |bytes| WriteMultipleCoils::decode(&hex(bytes)).map(|(request, _)| request);
    assert_malformed(request("0f 0013 000a 01 cd 01"), Truncated, "WriteMultipleCoils.outputs", (6, Some(0)));
    assert_malformed(request("0f 0013 000a 03 cd 01 00"), Leftover, "WriteMultipleCoils.outputs", (8, None));
    assert_malformed(request("0f 0013 0000 00"), TooShort, "WriteMultipleCoils.quantity", (3, Some(0)));
    assert_malformed(request("0f 0013 07b1"), TooLong, "WriteMultipleCoils.quantity", (3, Some(0)));
}

#[test]
fn quantities_that_cannot_be_sent_are_refused() {
    assert_refused(&write(0, vec![]), EncodeErrorKind::TooShort, "WriteMultipleCoils.quantity");
    assert_refused(&write(0, vec![true; 0x7b1]), EncodeErrorKind::TooLong, "WriteMultipleCoils.quantity");
    let error = ReadCoilsResponse::Status(Coils(vec![true; 18])).encode_to_vec_with(19).unwrap_err();
    assert_eq!(error.kind(), EncodeErrorKind::Mismatch);
}
