//! The exchange between the handshake response (or `COM_CHANGE_USER`) and the OK that ends it.
//!
//! What the data means is up to the plugin; hashing and encryption are not part of this crate.

use protoenc::{WireDecode, WireEncode};

/// The server wants the client to start again with another plugin.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\xfe")]
pub struct AuthSwitchRequest<'a> {
    /// The plugin's name.
    #[wire(cstr)]
    pub plugin: &'a [u8],
    /// Its first message. The password plugins send a scramble and a zero, `client_ed25519` 32 bytes without one.
    #[wire(rest)]
    pub data: &'a [u8],
}

/// The server wants a password hashed the way it was before 4.1, with the greeting's scramble.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\xfe")]
pub struct OldAuthSwitchRequest;

/// One factor has passed, and the server starts the next.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\x02")]
pub struct AuthNextFactor<'a> {
    /// The next plugin's name.
    #[wire(cstr)]
    pub plugin: &'a [u8],
    /// Its first message.
    #[wire(rest)]
    pub data: &'a [u8],
}

/// A further message from the server's plugin.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(validate = Self::is_unmistakable)]
pub enum AuthMoreData<'a> {
    /// After the byte 1, as MySQL always sends it.
    #[wire(magic = b"\x01")]
    Marked(#[wire(rest)] &'a [u8]),
    /// Without that byte, as MariaDB sends data that looks like no other message.
    Bare(#[wire(rest)] &'a [u8]),
}

impl<'a> AuthMoreData<'a> {
    /// `caching_sha2_password` knew the password. The OK follows with no message from the client.
    pub const FAST_AUTH_SUCCESS: Self = Self::Marked(&[3]);

    /// `caching_sha2_password` needs the password itself.
    pub const PERFORM_FULL_AUTHENTICATION: Self = Self::Marked(&[4]);

    /// The plugin's message.
    pub const fn data(&self) -> &'a [u8] {
        let (Self::Marked(data) | Self::Bare(data)) = *self;
        data
    }

    fn is_unmistakable(&self) -> Result<(), &'static str> {
        match self {
            Self::Bare([0x00 | 0x01 | 0xfe | 0xff, ..]) => Err("bare data starts like another message"),
            _ => Ok(()),
        }
    }
}

/// A message from the client's plugin. It has no header and may be empty.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
pub struct AuthResponse<'a> {
    /// The plugin's message.
    #[wire(rest)]
    pub data: &'a [u8],
}
