//! The twin of `derived.rs`: the same bytes and checks, written by hand, with errors that say nothing.
#![no_std]
#![no_main]

include!("start.rs");

enum Message<'a> {
    M0(u8),
    M1(u16, u16),
    M2(u32, u8, u8, u8),
    M3(i16, i16, i16, u32),
    M4(u8, &'a [u8]),
    M5(u32, u16, &'a [u8]),
    M6(u64, i32, i32, i32, u16, u16, u8, u8),
    M7(u16, u8, u8, u16, u32),
    M8(&'a [u8], &'a [u8]),
    M9(i32, i32, u16, u16, u16, i16, u8),
    M10(u8, u8, u32, u32, u32, u32),
    M11(u32, &'a [u8], u16),
}

struct In<'a>(&'a [u8]);

impl<'a> In<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        let (head, tail) = self.0.split_at_checked(len)?;
        self.0 = tail;
        Some(head)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let [len] = self.array()?;
        self.take(len.into())
    }
}

struct Out<'a>(&'a mut [u8], usize);

impl Out<'_> {
    fn put(&mut self, bytes: &[u8]) -> Option<()> {
        self.0.get_mut(self.1..)?.get_mut(..bytes.len())?.copy_from_slice(bytes);
        self.1 += bytes.len();
        Some(())
    }

    fn bytes(&mut self, bytes: &[u8]) -> Option<()> {
        self.put(&[bytes.len().try_into().ok()?])?;
        self.put(bytes)
    }
}

fn read(input: &[u8]) -> Option<Message<'_>> {
    let mut r = In(input);
    let [0x7e, tag, high, low] = r.array()? else { return None };
    if r.0.len() != u16::from_be_bytes([high, low]).into() {
        return None;
    }
    let message = match tag {
        0 => Message::M0(u8::from_be_bytes(r.array()?)),
        1 => Message::M1(u16::from_be_bytes(r.array()?), u16::from_be_bytes(r.array()?)),
        2 => Message::M2(
            u32::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
        ),
        3 => Message::M3(
            i16::from_be_bytes(r.array()?),
            i16::from_be_bytes(r.array()?),
            i16::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
        ),
        4 => Message::M4(u8::from_be_bytes(r.array()?), r.bytes()?),
        5 => Message::M5(u32::from_be_bytes(r.array()?), u16::from_be_bytes(r.array()?), r.bytes()?),
        6 => Message::M6(
            u64::from_be_bytes(r.array()?),
            i32::from_be_bytes(r.array()?),
            i32::from_be_bytes(r.array()?),
            i32::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
        ),
        7 => Message::M7(
            u16::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
        ),
        8 => Message::M8(r.bytes()?, r.bytes()?),
        9 => Message::M9(
            i32::from_be_bytes(r.array()?),
            i32::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            u16::from_be_bytes(r.array()?),
            i16::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
        ),
        10 => Message::M10(
            u8::from_be_bytes(r.array()?),
            u8::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
            u32::from_be_bytes(r.array()?),
        ),
        11 => Message::M11(u32::from_be_bytes(r.array()?), r.bytes()?, u16::from_be_bytes(r.array()?)),
        _ => return None,
    };
    r.0.is_empty().then_some(message)
}

fn write(message: &Message, out: &mut [u8]) -> Option<usize> {
    let mut w = Out(out, 4);
    let tag = match message {
        Message::M0(f0) => {
            w.put(&f0.to_be_bytes())?;
            0
        }
        Message::M1(f0, f1) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            1
        }
        Message::M2(f0, f1, f2, f3) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            2
        }
        Message::M3(f0, f1, f2, f3) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            3
        }
        Message::M4(f0, f1) => {
            w.put(&f0.to_be_bytes())?;
            w.bytes(f1)?;
            4
        }
        Message::M5(f0, f1, f2) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.bytes(f2)?;
            5
        }
        Message::M6(f0, f1, f2, f3, f4, f5, f6, f7) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            w.put(&f4.to_be_bytes())?;
            w.put(&f5.to_be_bytes())?;
            w.put(&f6.to_be_bytes())?;
            w.put(&f7.to_be_bytes())?;
            6
        }
        Message::M7(f0, f1, f2, f3, f4) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            w.put(&f4.to_be_bytes())?;
            7
        }
        Message::M8(f0, f1) => {
            w.bytes(f0)?;
            w.bytes(f1)?;
            8
        }
        Message::M9(f0, f1, f2, f3, f4, f5, f6) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            w.put(&f4.to_be_bytes())?;
            w.put(&f5.to_be_bytes())?;
            w.put(&f6.to_be_bytes())?;
            9
        }
        Message::M10(f0, f1, f2, f3, f4, f5) => {
            w.put(&f0.to_be_bytes())?;
            w.put(&f1.to_be_bytes())?;
            w.put(&f2.to_be_bytes())?;
            w.put(&f3.to_be_bytes())?;
            w.put(&f4.to_be_bytes())?;
            w.put(&f5.to_be_bytes())?;
            10
        }
        Message::M11(f0, f1, f2) => {
            w.put(&f0.to_be_bytes())?;
            w.bytes(f1)?;
            w.put(&f2.to_be_bytes())?;
            11
        }
    };
    let len = w.1;
    let [high, low] = u16::try_from(len - 4).ok()?.to_be_bytes();
    w.1 = 0;
    w.put(&[0x7e, tag, high, low])?;
    Some(len)
}
