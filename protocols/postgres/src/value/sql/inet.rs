//! `inet`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use protoenc::{DecodeError, EncodeError, Writer};

use super::print::{Out, Printed, printed};
use crate::value::bytea::hex;
use crate::{Binary, DecodeValue, EncodeValue, ValueError};

// The server's numbers for the families, which are the same on every system.
const V4: u8 = 2;
const V6: u8 = 3;

/// An `inet`: an IP address, and the length of its network's prefix. It reads a `cidr` too.
///
/// ```
/// use protoenc_postgres::Inet;
///
/// let host: Inet = "192.168.0.7/24".parse()?;
/// assert_eq!((host.addr(), host.prefix_len()), ([192, 168, 0, 7].into(), 24));
/// assert_eq!(Inet::from(host.addr()).to_string(), "192.168.0.7");
/// # Ok::<(), protoenc_postgres::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inet {
    addr: IpAddr,
    prefix_len: u8,
}

#[inline]
const fn bits(addr: IpAddr) -> u8 {
    if addr.is_ipv4() { 32 } else { 128 }
}

impl Inet {
    pub(super) const LONG_PREFIX: ValueError = ValueError("the prefix is longer than the address");

    /// `None` if the prefix has more bits than the address.
    #[inline]
    pub const fn new(addr: IpAddr, prefix_len: u8) -> Option<Self> {
        if prefix_len <= bits(addr) { Some(Self { addr, prefix_len }) } else { None }
    }

    /// The whole address, with the bits behind the prefix.
    #[inline]
    pub const fn addr(self) -> IpAddr {
        self.addr
    }

    /// The bits of the prefix. A single host has 32 or 128.
    #[inline]
    pub const fn prefix_len(self) -> u8 {
        self.prefix_len
    }

    fn print(&self, out: &mut impl Out) -> Printed {
        match self.addr {
            IpAddr::V4(addr) => print_v4(addr.octets(), out)?,
            IpAddr::V6(addr) => print_v6(addr, out)?,
        }
        if self.prefix_len == bits(self.addr) {
            return Ok(());
        }
        out.array(*b"/")?;
        out.number(self.prefix_len.into())
    }
}

/// A single host.
impl From<IpAddr> for Inet {
    #[inline]
    fn from(addr: IpAddr) -> Self {
        Self { addr, prefix_len: bits(addr) }
    }
}

fn print_v4([first, others @ ..]: [u8; 4], out: &mut impl Out) -> Printed {
    out.number(first.into())?;
    others.into_iter().try_for_each(|octet| {
        out.array(*b".")?;
        out.number(octet.into())
    })
}

/// Unlike `Ipv6Addr`, the server also ends an address in IPv4's form if just 96 zero bits come before.
fn print_v6(addr: Ipv6Addr, out: &mut impl Out) -> Printed {
    let (groups, [.., a, b, c, d]) = (addr.segments(), addr.octets());
    match groups {
        [0, 0, 0, 0, 0, 0, 1..=0xffff, _] => out.array(*b"::")?,
        [0, 0, 0, 0, 0, 0xffff, _, _] => out.array(*b"::ffff:")?,
        _ => {
            let zeros = longest_zeros(&groups);
            if zeros.len() < 2 {
                return print_groups(&groups, out);
            }
            print_groups(&groups[..zeros.start], out)?;
            out.array(*b"::")?;
            return print_groups(&groups[zeros.end..], out);
        }
    }
    print_v4([a, b, c, d], out)
}

/// The first, if several runs are as long.
fn longest_zeros(groups: &[u16; 8]) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for (index, &group) in groups.iter().enumerate() {
        if group != 0 {
            start = index + 1;
        } else if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}

fn print_groups(groups: &[u16], out: &mut impl Out) -> Printed {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            out.array(*b":")?;
        }
        let zeros = (group | 1).leading_zeros() as usize / 4;
        out.bytes(&group.to_be_bytes().map(hex).as_flattened()[zeros..])?;
    }
    Ok(())
}

printed!(Inet);

/// The family, the prefix's length, whether it is a `cidr`, the address's size, and the address.
impl EncodeValue<Binary> for Inet {
    const ONE_PASS: bool = true;

    #[inline]
    fn value_len(&self) -> Result<usize, EncodeError> {
        Ok(4 + usize::from(bits(self.addr) / 8))
    }

    #[inline]
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        match self.addr {
            IpAddr::V4(addr) => writer.put_bytes([[V4, self.prefix_len, 0, 4], addr.octets()].as_flattened()),
            IpAddr::V6(addr) => {
                writer.put_array([V6, self.prefix_len, 0, 16])?;
                writer.put_array(addr.octets())
            }
        }
    }
}

impl DecodeValue<'_, Binary> for Inet {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        let addr = match bytes {
            [V4, _, _, 4, addr @ ..] => <[u8; 4]>::try_from(addr).ok().map(|addr| Ipv4Addr::from(addr).into()),
            [V6, _, _, 16, addr @ ..] => <[u8; 16]>::try_from(addr).ok().map(|addr| Ipv6Addr::from(addr).into()),
            _ => None,
        };
        let addr =
            addr.ok_or_else(|| DecodeError::custom("the value does not have the family and size of an `inet`"))?;
        Self::new(addr, bytes[1]).ok_or_else(|| Self::LONG_PREFIX.decoding())
    }
}
