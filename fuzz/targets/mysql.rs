//! Both sides of a MySQL connection, from its first byte and from after authentication.
#![no_main]

mod conversation;

use protocol::{Capabilities, Conversation, Limits};
use protoenc_mysql as protocol;

fn repair(packet: &mut [u8]) {
    if let Some(len) = packet.len().checked_sub(4) {
        packet[..3].copy_from_slice(&len.to_le_bytes()[..3]);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((flags, data)) = data.split_first_chunk() else { return };
    let start = match u64::from_be_bytes(*flags) {
        0 => Conversation::new(),
        // Small enough that short inputs reach them.
        flags => {
            let mut limits = Limits::default();
            (limits.queued_commands, limits.statements) = (8, 4);
            Conversation::established(Capabilities::from_bits_retain(flags), limits).with_plain_bytes()
        }
    };
    conversation::check(&start, data, repair);
});
