//! Messages of Nasdaq's TotalView-ITCH 5.0, as its files frame them, against itchy.

use protoenc::{Computed, DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_layout, assert_malformed, hex, patched};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, len = u16)]
struct Message<'a> {
    #[wire(tag_of = body, repr = u8)]
    message_type: Computed,
    stock_locate: u16,
    tracking_number: u16,
    /// Nanoseconds since midnight.
    #[wire(repr = u48)]
    timestamp: u64,
    body: Body<'a>,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
enum Body<'a> {
    #[wire(tag = b'H')]
    StockTradingAction {
        stock: Alpha<'a, 8>,
        trading_state: u8,
        #[wire(pad = 1)]
        reason: Alpha<'a, 4>,
    },
    #[wire(tag = b'A')]
    AddOrder(Order<'a>),
    #[wire(tag = b'F')]
    AddOrderWithAttribution(Order<'a>, Alpha<'a, 4>),
    #[wire(tag = b'D')]
    OrderDelete { order_reference: u64 },
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big)]
struct Order<'a> {
    order_reference: u64,
    side: Side,
    shares: u32,
    stock: Alpha<'a, 8>,
    /// With four decimal places.
    price: u32,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(tag_type = u8)]
enum Side {
    #[wire(tag = b'B')]
    Buy,
    #[wire(tag = b'S')]
    Sell,
}

/// Text that is left-justified and padded on the right with spaces.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
struct Alpha<'a, const N: usize>(#[wire(padded = N, fill = b' ')] &'a str);

fn message(body: Body<'_>) -> Message<'_> {
    Message { message_type: Computed, stock_locate: 13, tracking_number: 2, timestamp: 34_200_000_000_001, body }
}

fn order(stock: &str) -> Order<'_> {
    Order { order_reference: 1412, side: Side::Buy, shares: 100, stock: Alpha(stock), price: 10_000 }
}

/// What itchy reads from our bytes, which have to decode to the same message again.
fn their_body(body: Body<'_>) -> itchy::Body {
    let (message, mut bytes) = (message(body), Vec::new());
    message.encode(&mut bytes).unwrap();
    assert_layout((), &message, &bytes);
    let mut stream = itchy::MessageStream::from_reader(&bytes[..]);
    let theirs = stream.next().unwrap().unwrap();
    assert!(stream.next().is_none());
    assert_eq!((theirs.stock_locate, theirs.tracking_number, theirs.timestamp), (13, 2, message.timestamp));
    theirs.body
}

#[test]
fn an_order_has_the_bytes_of_itchys_sample() {
    assert_layout((), &order("ZXZZT"), &hex("0000000000000584 42 00000064 5a585a5a54202020 00002710"));
}

#[test]
fn text_is_padded_with_spaces() {
    for (stock, padded) in [("AAPL", "AAPL    "), ("BRK A", "BRK A   "), ("ABCDEFGH", "ABCDEFGH"), ("", "        ")] {
        let body = Body::AddOrderWithAttribution(Order { side: Side::Sell, ..order(stock) }, Alpha("GS"));
        let itchy::Body::AddOrder(theirs) = their_body(body) else { panic!("not an order") };
        assert_eq!((theirs.stock.as_str(), theirs.mpid.as_deref()), (padded, Some("GS  ")));
        assert_eq!(
            (theirs.reference, theirs.side, theirs.shares, theirs.price.raw()),
            (1412, itchy::Side::Sell, 100, 10_000)
        );
    }
    let halt = their_body(Body::StockTradingAction { stock: Alpha("ZXZZT"), trading_state: b'H', reason: Alpha("T1") });
    let (stock, reason) = ("ZXZZT   ".parse().unwrap(), "T1  ".parse().unwrap());
    assert_eq!(halt, itchy::Body::TradingAction { stock, trading_state: itchy::TradingState::Halted, reason });
    assert_eq!(their_body(Body::OrderDelete { order_reference: 9 }), itchy::Body::DeleteOrder { reference: 9 });
}

#[test]
fn text_that_would_not_read_back_is_refused() {
    assert_eq!(order("AAPL ").encode_to_vec().unwrap_err().kind(), EncodeErrorKind::Ambiguous);
    assert_eq!(order("NINECHARS").encode_to_vec().unwrap_err().kind(), EncodeErrorKind::TooLong);
}

#[test]
fn bad_input_names_its_field() {
    let bytes = message(Body::AddOrder(order("AAPL"))).encode_to_vec().unwrap();
    assert_malformed(
        Message::decode(&patched(&bytes, 21, b"X")),
        DecodeErrorKind::UnknownTag,
        "Message.body::AddOrder.side",
    );
    assert_malformed(
        Message::decode(&patched(&bytes, 1, &[35])),
        DecodeErrorKind::Truncated,
        "Message.body::AddOrder.price",
    );
}
