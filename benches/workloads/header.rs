//! A header of 16 big-endian fields of mixed widths, 56 bytes in all.

use binrw::BinWrite;
use binrw::io::NoSeek;
use bytes::{BufMut, BytesMut};
use deku::{DekuWrite, DekuWriter};
use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry, Fresh, Plan, Scratch};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned, big_endian};

use super::data::{self, ROWS};
use super::outputs::{to_new, to_slice, to_warm};
use super::unchecked::append;

pub const PLANS: &[Plan] =
    &[("encode/header", encode), ("encode/header_slice", encode_to_slice), ("encode/header_new", encode_to_new)];

const ZEROCOPY: Entry = Entry::peer("zerocopy").floor(0.95);

/// The type that zerocopy has for a big-endian number.
macro_rules! unaligned {
    (u8) => {
        u8
    };
    (u16) => {
        big_endian::U16
    };
    (u32) => {
        big_endian::U32
    };
    (u64) => {
        big_endian::U64
    };
}

/// Lists the fields once, for the type and for the code that has to spell them all out.
macro_rules! header {
    ($($field:ident: $type:ident => $put:ident),+ $(,)?) => {
        #[derive(WireEncode, BinWrite, DekuWrite)]
        #[wire(big)]
        #[bw(big)]
        #[deku(endian = "big")]
        struct Header {
            $($field: $type),+
        }

        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        struct Image {
            $($field: unaligned!($type)),+
        }

        #[inline(always)]
        fn image(header: &Header) -> Image {
            Image { $($field: header.$field.into()),+ }
        }

        fn headers() -> Vec<Header> {
            let mut rng = data::rng();
            (0..ROWS).map(|_| Header { $($field: rng.$type(..)),+ }).collect()
        }

        #[inline(never)]
        fn unchecked(header: &Header, out: &mut Vec<u8>) {
            // SAFETY: each field is counted and written once.
            unsafe {
                append(out, 0 $(+ size_of::<$type>())+, |at| {
                    $(at.put(header.$field.to_be_bytes());)+
                    true
                });
            }
        }

        #[inline(never)]
        fn with_bytes_mut(header: &Header, out: &mut BytesMut) {
            $(out.$put(header.$field);)+
        }
    };
}

header! {
    version: u8 => put_u8,
    kind: u8 => put_u8,
    flags: u16 => put_u16,
    length: u32 => put_u32,
    session: u64 => put_u64,
    sequence: u32 => put_u32,
    acknowledged: u32 => put_u32,
    source: u16 => put_u16,
    destination: u16 => put_u16,
    timestamp: u64 => put_u64,
    window: u16 => put_u16,
    priority: u8 => put_u8,
    hops: u8 => put_u8,
    stream: u32 => put_u32,
    offset: u64 => put_u64,
    checksum: u32 => put_u32,
}

fn encode() -> Contest {
    Encoders::new("fixed header, 16 fields")
        .with(Entry::PROTOENC, headers(), to_warm)
        .with(Entry::UNCHECKED, headers(), unchecked)
        .with(ZEROCOPY, headers(), with_zerocopy)
        .with(Entry::peer("`BytesMut` by field").floor(2.0), headers(), with_bytes_mut)
        .with(Entry::peer("binrw").floor(2.0), headers(), with_binrw)
        .with(Entry::peer("deku"), headers(), with_deku)
        .finish()
}

fn encode_to_slice() -> Contest {
    Encoders::new("fixed header, into a slice")
        .with(Entry::PROTOENC, headers(), to_slice)
        .with(ZEROCOPY, headers(), slice_with_zerocopy)
        .finish()
}

fn encode_to_new() -> Contest {
    Encoders::new("fixed header, into a new `Vec`")
        .with(Entry::PROTOENC, headers(), to_new)
        .with(ZEROCOPY, headers(), new_with_zerocopy)
        .finish()
}

#[inline(never)]
fn with_zerocopy(header: &Header, out: &mut Vec<u8>) {
    out.extend_from_slice(image(header).as_bytes());
}

#[inline(never)]
fn slice_with_zerocopy(header: &Header, out: &mut Scratch) {
    *Image::mut_from_prefix(&mut out.space).unwrap().0 = image(header);
    out.len = size_of::<Image>();
}

#[inline(never)]
fn new_with_zerocopy(header: &Header, out: &mut Fresh<Vec<u8>>) {
    out.0 = image(header).as_bytes().to_vec();
}

#[inline(never)]
fn with_binrw(header: &Header, out: &mut Vec<u8>) {
    header.write(&mut NoSeek::new(out)).unwrap();
}

#[inline(never)]
fn with_deku(header: &Header, out: &mut Vec<u8>) {
    header.to_writer(&mut deku::writer::Writer::new(NoSeek::new(out)), ()).unwrap();
}
