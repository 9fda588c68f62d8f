//! An ERR as an owned error.

use protoenc::{WireDecode, WireEncode};
use protoenc_mysql::{ErrPacket, ServerError};

use crate::support::hex;

#[test]
fn it_outlives_its_input_and_keeps_every_byte() {
    for (bytes, sqlstate, shown) in [
        ("ff 1604 '#3D000' 'No database selected'", Some("3D000"), "ERROR 1046 (3D000): No database selected"),
        ("ff 1004 'Zu viele' fc", None, "ERROR 1040: Zu viele\u{fffd}"),
    ] {
        let boxed: Box<dyn std::error::Error + Send + Sync> =
            ServerError::from(ErrPacket::decode_exact(&hex(bytes)).unwrap()).into();
        let error = boxed.downcast_ref::<ServerError>().unwrap();
        assert_eq!((error.sqlstate(), boxed.to_string()), (sqlstate, shown.to_owned()));
        assert_eq!(error.packet().encode_to_vec().unwrap(), hex(bytes));
    }
}
