//! Both derives with nothing but `core`. `.ci/platforms` builds this for a Cortex-M0, which has no allocator, no
//! compare-and-swap and no unaligned access.
#![no_std]

#[cfg(feature = "mavlink")]
mod mavlink;

use core::fmt::Write;

use protoenc::{Computed, InternetChecksum, Iter, List, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(big, magic = b"\x7e", len = leb128)]
struct Frame<T> {
    #[wire(checksum = InternetChecksum, over = .., repr = u16)]
    checksum: Computed,
    #[wire(repr = u3)]
    priority: u8,
    #[wire(repr = u13)]
    address: u16,
    body: T,
}

#[derive(WireEncode, WireDecode)]
#[wire(little, tag_type = u8)]
enum Request<'a> {
    Name(#[wire(cstr)] &'a str),
    Double(#[wire(count = u8)] List<'a, u16>),
}

#[derive(WireEncode)]
struct Reply<I>(#[wire(until = b"\n", each(until = b" ", decimal))] Iter<I>);

fn answer(request: &[u8], reply: &mut [u8], log: &mut dyn Write) -> Option<usize> {
    let frame = Frame::<Request<'_>>::decode_exact(request).map_err(|error| write!(log, "{error}")).ok()?;
    let Frame { checksum, priority, address, body: Request::Double(numbers) } = frame else {
        return frame.encode_to_slice(reply).ok();
    };
    let body = Reply(Iter(numbers.iter().map(|number| 2 * u32::from(number))));
    Frame { checksum, priority, address, body }.encode_to_slice(reply).map_err(|error| write!(log, "{error}")).ok()
}

/// Keeps `answer` in the library, so that code is generated for all that it uses.
#[used]
static ENTRY: fn(&[u8], &mut [u8], &mut dyn Write) -> Option<usize> = answer;

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
