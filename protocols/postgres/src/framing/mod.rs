//! Where each message ends and which layout it has: the state that a conversation and a codec share.

mod endings;
mod header;
mod kind;

use protoenc::WireDecode;

use self::header::{error_v2, tagged, untagged};
pub(crate) use self::kind::Kind;
use crate::*;

/// The first byte of a TLS handshake, with which a client may open in place of an `SslRequest`.
const TLS_HANDSHAKE: u8 = 0x16;
/// The first byte of a TLS alert, with which a server may refuse that.
const TLS_ALERT: u8 = 0x15;

/// What the start of the input holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// A whole message of this many bytes.
    Frame(Kind, usize),
    /// Part of a message.
    Incomplete,
    /// Bytes whose meaning depends on something that the other side has yet to say.
    Early,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    /// The client's next message has no tag.
    #[default]
    Opening,
    SslRequested,
    GssEncRequested,
    Encrypted,
    /// A CancelRequest is all that its connection carries.
    Cancelled,
    Authenticating,
    Authenticated,
}

/// Why a side will not say what the other side's bytes are waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Silence {
    Encrypted,
    OldVersion(ProtocolVersion),
    /// It has refused the connection, or its next message cannot be found.
    Ended,
}

/// What a `p` from the client would be.
#[derive(Clone, Copy, Debug)]
struct Reply {
    kind: Kind,
    limit: usize,
}

/// Finds message boundaries from headers alone, so that asking again after each new byte costs next to nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Framing {
    pub(crate) limits: Limits,
    /// Whether the caller takes off any encryption.
    pub(crate) is_plain: bool,
    phase: Phase,
    /// Outlives the exchange, since the server's later messages may be read before the client's replies are.
    reply: Option<Reply>,
    /// Indexed by direction.
    silence: [Option<Silence>; 2],
}

impl Framing {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn established(limits: Limits) -> Self {
        Self { limits, phase: Phase::Authenticated, ..Self::default() }
    }

    /// Looks at the start of `input`, and moves past the message there if it is whole.
    #[inline]
    pub(crate) fn step(&mut self, direction: Direction, input: &[u8]) -> Result<Step, Error> {
        let Some(&tag) = input.first() else { return Ok(Step::Incomplete) };
        let step = match direction {
            Direction::Client => self.client_frame(tag, input),
            Direction::Server => self.server_frame(tag, input),
        };
        match step {
            Ok(Step::Frame(kind, len)) => self.advance(kind, &input[..len]),
            Ok(Step::Incomplete) => {}
            Ok(Step::Early) => return self.wait(direction, tag),
            Err(ref error) => self.fall_silent(direction, error),
        }
        step
    }

    /// Bytes may wait for the other side only while that can still speak.
    #[cold]
    fn wait(&self, direction: Direction, tag: u8) -> Result<Step, Error> {
        match self.silence[direction.opposite() as usize] {
            None => Ok(Step::Early),
            Some(Silence::Encrypted) => Err(Error::Encrypted),
            Some(Silence::OldVersion(version)) => Err(Error::UnsupportedVersion(version)),
            Some(Silence::Ended) => Err(Error::Unexpected { direction, tag }),
        }
    }

    #[cold]
    fn fall_silent(&mut self, direction: Direction, error: &Error) {
        self.silence[direction as usize] = Some(match *error {
            Error::Encrypted => Silence::Encrypted,
            Error::UnsupportedVersion(version) => Silence::OldVersion(version),
            _ => Silence::Ended,
        });
    }

    fn is_in_direct_tls(&self) -> bool {
        self.silence[Direction::Client as usize] == Some(Silence::Encrypted)
    }

    /// Whether what this side sends next may have to wait for the other side before it has a meaning.
    pub(crate) fn awaits_peer(&self, direction: Direction) -> bool {
        match (direction, self.phase) {
            _ if self.silence[direction.opposite() as usize].is_some() => false,
            (Direction::Client, Phase::SslRequested | Phase::GssEncRequested) => true,
            (Direction::Client, Phase::Authenticating) => self.reply.is_none(),
            (Direction::Server, Phase::Opening) => true,
            _ => false,
        }
    }

    fn client_frame(&self, tag: u8, input: &[u8]) -> Result<Step, Error> {
        let unexpected = || Err(Error::Unexpected { direction: Direction::Client, tag });
        match self.phase {
            // A plain opening starts with a zero, so a caller may still go on with what it has decrypted.
            Phase::Opening if tag == TLS_HANDSHAKE || (tag != 0 && self.is_in_direct_tls()) => Err(Error::Encrypted),
            Phase::Opening => untagged(input, self.limits.startup),
            Phase::SslRequested | Phase::GssEncRequested => Ok(Step::Early),
            Phase::Encrypted => Err(Error::Encrypted),
            Phase::Cancelled => unexpected(),
            Phase::Authenticating | Phase::Authenticated => match (tag, self.reply) {
                (b'B' | b'F' | b'P' | b'Q' | b'd', _) => tagged(Kind::Frontend, input, self.limits.large),
                (b'C' | b'D' | b'E' | b'H' | b'S' | b'X' | b'c' | b'f', _) => {
                    tagged(Kind::Frontend, input, self.limits.small)
                }
                (b'p', Some(reply)) => tagged(reply.kind, input, reply.limit),
                (b'p', None) if self.phase == Phase::Authenticating => Ok(Step::Early),
                _ => unexpected(),
            },
        }
    }

    #[inline]
    fn server_frame(&self, tag: u8, input: &[u8]) -> Result<Step, Error> {
        match (self.phase, tag) {
            (Phase::Authenticated, _) if is_backend_tag(tag) => tagged(Kind::Backend, input, self.limits.server),
            (Phase::Encrypted, _) | (Phase::Opening, TLS_HANDSHAKE | TLS_ALERT) => Err(Error::Encrypted),
            (Phase::Opening, _) if self.is_in_direct_tls() => Err(Error::Encrypted),
            // Text where the length's top byte would be: no error this early has hundreds of megabytes.
            (_, b'E') if input.get(1).is_some_and(|&byte| byte >= b' ') => error_v2(input, self.limits.startup),
            (_, b'E') => tagged(Kind::Backend, input, self.limits.server),
            (Phase::Authenticating, _) if is_backend_tag(tag) => tagged(Kind::Backend, input, self.limits.server),
            (Phase::Opening, _) => Ok(Step::Early),
            (Phase::SslRequested, b'S' | b'N') => Ok(Step::Frame(Kind::SslResponse, 1)),
            (Phase::GssEncRequested, b'G' | b'N') => Ok(Step::Frame(Kind::GssEncResponse, 1)),
            _ => Err(Error::Unexpected { direction: Direction::Server, tag }),
        }
    }

    #[inline]
    fn advance(&mut self, kind: Kind, frame: &[u8]) {
        if self.phase != Phase::Authenticated {
            self.follow_refusal(kind, frame);
        }
        match kind {
            Kind::SslRequest => self.phase = Phase::SslRequested,
            Kind::GssEncRequest => self.phase = Phase::GssEncRequested,
            Kind::SslResponse | Kind::GssEncResponse if frame == b"N" || self.is_plain => self.phase = Phase::Opening,
            Kind::SslResponse | Kind::GssEncResponse => self.phase = Phase::Encrypted,
            Kind::CancelRequest => self.phase = Phase::Cancelled,
            Kind::StartupMessage => self.phase = Phase::Authenticating,
            Kind::SaslInitialResponse => {
                self.reply = self.reply.map(|reply| Reply { kind: Kind::SaslResponse, ..reply })
            }
            Kind::Frontend if self.phase == Phase::Authenticated => self.reply = None,
            Kind::Backend if frame.starts_with(b"R") => self.follow_authentication(frame),
            _ => {}
        }
    }

    fn follow_refusal(&mut self, kind: Kind, frame: &[u8]) {
        if kind == Kind::ErrorResponseV2 || (kind == Kind::Backend && frame.starts_with(b"E")) {
            self.silence[Direction::Server as usize] = Some(Silence::Ended);
        } else if self.phase == Phase::Opening && self.is_in_direct_tls() {
            self.silence = [None; 2];
        }
    }

    fn follow_authentication(&mut self, frame: &[u8]) {
        use AuthenticationRequest as Request;
        // A malformed request asks for nothing, and is reported when it is decoded.
        let Ok(Authentication(request)) = Authentication::decode_exact(frame) else { return };
        let reply = |kind| Some(Reply { kind, limit: self.limits.authentication });
        let is_scram = |mechanism: Str<'_>| mechanism.as_bytes().starts_with(b"SCRAM-");
        match request {
            Request::Ok => self.phase = Phase::Authenticated,
            Request::CleartextPassword | Request::Md5Password { .. } => self.reply = reply(Kind::PasswordMessage),
            Request::Sasl { mechanisms } if mechanisms.iter().all(is_scram) => {
                self.reply = Some(Reply { kind: Kind::SaslInitialResponse, limit: self.limits.scram });
            }
            Request::Sasl { .. } => self.reply = reply(Kind::SaslInitialResponse),
            Request::SaslContinue { .. } => self.reply = self.reply.or(reply(Kind::SaslResponse)),
            Request::Gss | Request::GssContinue { .. } | Request::Sspi | Request::Other { .. } => {
                self.reply = reply(Kind::GssResponse);
            }
            Request::KerberosV5 | Request::ScmCredential | Request::SaslFinal { .. } => {}
        }
    }
}

#[inline]
fn is_backend_tag(tag: u8) -> bool {
    matches!(tag, b'1'..=b'3' | b'A' | b'C'..=b'E' | b'G'..=b'I' | b'K' | b'N' | b'R'..=b'T' | b'V' | b'W' | b'Z')
        || matches!(tag, b'c' | b'd' | b'n' | b's' | b't' | b'v')
}
