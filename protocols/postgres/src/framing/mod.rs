//! Where each message ends and which layout it has: the state that a conversation and a codec share.

use protoenc::WireDecode;

use crate::*;

/// The first byte of a TLS handshake, with which a client may open in place of an `SslRequest`.
const TLS_HANDSHAKE: u8 = 0x16;

/// The layout that a message is decoded with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    SslRequest,
    SslResponse,
    GssEncRequest,
    GssEncResponse,
    CancelRequest,
    StartupMessage,
    ErrorResponseV2,
    PasswordMessage,
    SaslInitialResponse,
    SaslResponse,
    GssResponse,
    Frontend,
    Backend,
}

impl Kind {
    #[inline]
    pub(crate) fn decode(self, frame: &[u8]) -> Result<Message<'_>, Error> {
        let decoded = match self {
            Self::SslRequest => WireDecode::decode_exact(frame).map(Message::SslRequest),
            Self::SslResponse => WireDecode::decode_exact(frame).map(Message::SslResponse),
            Self::GssEncRequest => WireDecode::decode_exact(frame).map(Message::GssEncRequest),
            Self::GssEncResponse => WireDecode::decode_exact(frame).map(Message::GssEncResponse),
            Self::CancelRequest => WireDecode::decode_exact(frame).map(Message::CancelRequest),
            Self::StartupMessage => WireDecode::decode_exact(frame).map(Message::StartupMessage),
            Self::ErrorResponseV2 => WireDecode::decode_exact(frame).map(Message::ErrorResponseV2),
            Self::PasswordMessage => WireDecode::decode_exact(frame).map(Message::PasswordMessage),
            Self::SaslInitialResponse => WireDecode::decode_exact(frame).map(Message::SaslInitialResponse),
            Self::SaslResponse => WireDecode::decode_exact(frame).map(Message::SaslResponse),
            Self::GssResponse => WireDecode::decode_exact(frame).map(Message::GssResponse),
            Self::Frontend => WireDecode::decode_exact(frame).map(Message::Frontend),
            Self::Backend => WireDecode::decode_exact(frame).map(Message::Backend),
        };
        decoded.map_err(|error| Error::Malformed { len: frame.len(), error })
    }
}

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
    phase: Phase,
    /// Outlives the exchange, since the server's later messages may be read before the client's replies are.
    reply: Option<Reply>,
}

impl Framing {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn established(limits: Limits) -> Self {
        Self { limits, phase: Phase::Authenticated, reply: None }
    }

    /// Looks at the start of `input`, and moves past the message there if it is whole.
    #[inline]
    pub(crate) fn step(&mut self, direction: Direction, input: &[u8]) -> Result<Step, Error> {
        let Some(&tag) = input.first() else { return Ok(Step::Incomplete) };
        let step = match direction {
            Direction::Client => self.client_frame(tag, input)?,
            Direction::Server => self.server_frame(tag, input)?,
        };
        if let Step::Frame(kind, len) = step {
            self.advance(kind, &input[..len]);
        }
        Ok(step)
    }

    /// Whether what this side sends next may have to wait for the other side before it has a meaning.
    pub(crate) fn awaits_peer(&self, direction: Direction) -> bool {
        match (direction, self.phase) {
            (Direction::Client, Phase::SslRequested | Phase::GssEncRequested) => true,
            (Direction::Client, Phase::Authenticating) => self.reply.is_none(),
            (Direction::Server, Phase::Opening) => true,
            _ => false,
        }
    }

    fn client_frame(&self, tag: u8, input: &[u8]) -> Result<Step, Error> {
        let unexpected = || Err(Error::Unexpected { direction: Direction::Client, tag });
        match self.phase {
            Phase::Opening if tag == TLS_HANDSHAKE => Err(Error::Encrypted),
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
            (Phase::Encrypted, _) => Err(Error::Encrypted),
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
        match kind {
            Kind::SslRequest => self.phase = Phase::SslRequested,
            Kind::GssEncRequest => self.phase = Phase::GssEncRequested,
            Kind::SslResponse | Kind::GssEncResponse if frame == b"N" => self.phase = Phase::Opening,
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

/// The length field at the start of `input`, once it has arrived.
#[inline]
fn length(input: &[u8], min: usize, limit: usize) -> Result<Option<usize>, Error> {
    let Some(field) = input.first_chunk().copied().map(i32::from_be_bytes) else { return Ok(None) };
    match usize::try_from(field) {
        Ok(len) if len > limit => Err(Error::TooLong { len, limit }),
        Ok(len) if len >= min => Ok(Some(len)),
        _ => Err(Error::InvalidLength(field)),
    }
}

#[inline]
fn tagged(kind: Kind, input: &[u8], limit: usize) -> Result<Step, Error> {
    Ok(match length(&input[1..], 4, limit)? {
        Some(len) if len < input.len() => Step::Frame(kind, 1 + len),
        _ => Step::Incomplete,
    })
}

fn untagged(input: &[u8], limit: usize) -> Result<Step, Error> {
    let Some(len) = length(input, 8, limit)? else { return Ok(Step::Incomplete) };
    let Ok((code, _)) = ProtocolVersion::decode(&input[4..]) else { return Ok(Step::Incomplete) };
    if input.len() < len {
        return Ok(Step::Incomplete);
    }
    let kind = match code {
        ProtocolVersion::SSL_REQUEST => Kind::SslRequest,
        ProtocolVersion::GSSENC_REQUEST => Kind::GssEncRequest,
        ProtocolVersion::CANCEL_REQUEST => Kind::CancelRequest,
        version if version.major < 3 => return Err(Error::UnsupportedVersion(version)),
        _ => Kind::StartupMessage,
    };
    Ok(Step::Frame(kind, len))
}

/// The only message that must be searched for its end. The small limit bounds what repeating the search can cost.
fn error_v2(input: &[u8], limit: usize) -> Result<Step, Error> {
    match input[1..].iter().take(limit).position(|&byte| byte == 0) {
        Some(text_len) => Ok(Step::Frame(Kind::ErrorResponseV2, text_len + 2)),
        None if input.len() > limit => Err(Error::TooLong { len: input.len(), limit }),
        None => Ok(Step::Incomplete),
    }
}
