//! A tokio-util codec for either end of a connection.

use std::fmt;

use bytes::{Buf, Bytes, BytesMut};
use protoenc::__plumbing::{Trimmer, hung_up};
use protoenc::WireEncode;
use tokio_util::codec::{Decoder, Encoder};

use crate::conversation::kind::{Kind, Label, Shape};
use crate::conversation::state::State;
use crate::packet::{Extent, HEADER_LEN};
use crate::{Capabilities, Direction, Error, LazyRow, Limits, Message, Packet, Payload, Sequence};

/// One end of a connection, for [`tokio_util::codec::Framed`].
///
/// It decodes the other side's bytes into [`Frame`]s. It encodes any [`Payload`] with the sequence id and the
/// capabilities that are due, or a [`Message`] with its own, and follows what it has encoded as a
/// [`Conversation`](crate::Conversation) would. Its [`Limits`] hold in both directions, no memory is reserved for
/// bytes that have not arrived, and the buffers shrink after a huge message.
///
/// ```
/// use bytes::BytesMut;
/// use protoenc_mysql::{Body, Capabilities, Codec, HandshakeV10};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// let greeting = HandshakeV10::new("8.0.0", 7, Capabilities::MYSQL, b"twenty random bytes!\0", "mysql_native_password");
/// let mut wire = BytesMut::new();
/// Codec::server().encode(greeting, &mut wire)?;
///
/// let frame = Codec::client().decode(&mut wire)?.unwrap();
/// assert_eq!(frame.message()?.body, Body::Handshake(greeting));
/// # Ok::<(), protoenc_mysql::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Codec {
    /// The side that this end is.
    side: Direction,
    state: State,
    input: Trimmer,
    output: Trimmer,
}

impl Codec {
    /// The server's end of a new connection.
    pub fn server() -> Self {
        Self { side: Direction::Server, state: State::default(), input: Trimmer::new(), output: Trimmer::new() }
    }

    /// The client's end of a new connection.
    pub fn client() -> Self {
        Self { side: Direction::Client, state: State::default(), input: Trimmer::new(), output: Trimmer::new() }
    }

    /// Sets the longest messages to read and write, and the most commands and statements to remember.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.state.limits = limits;
        self
    }

    /// Says that the stream takes off any TLS and compression, as in
    /// [`Conversation::with_plain_bytes`](crate::Conversation::with_plain_bytes).
    #[must_use]
    pub fn with_plain_bytes(mut self) -> Self {
        self.state.expect_plain_bytes();
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    /// The server's offer after the greeting, and after the handshake response the flags that both sides have.
    pub fn capabilities(&self) -> Capabilities {
        self.state.capabilities
    }

    /// Whether the last attempt to decode found a message that has no meaning until this end has spoken, such as an
    /// execution before the statement's `COM_STMT_PREPARE_OK`, or one of [too many](Error::TooManyCommands) commands.
    ///
    /// An end that answers each message before it reads the next never has to ask. A proxy stops reading meanwhile,
    /// and decodes again after it has encoded something.
    pub fn must_speak(&self) -> bool {
        self.state.early[self.side.opposite() as usize]
    }

    /// Whether the server has yet to answer something, as in
    /// [`Conversation::awaits_answer`](crate::Conversation::awaits_answer).
    pub fn awaits_answer(&self) -> bool {
        self.state.awaits_answer()
    }

    /// The sequence id that this end's next message gets.
    ///
    /// Rows may be encoded straight into `Framed::write_buffer_mut` with it, once their definitions have been sent.
    /// Hand it back with [`set_sequence`](Self::set_sequence) before the next message. Every other message has to go
    /// through the codec, the one that ends the rows too.
    ///
    /// ```
    /// use bytes::BytesMut;
    /// use protoenc_mysql::{Codec, Error, TextRow};
    ///
    /// fn write_rows(codec: &mut Codec, ids: &[i64], out: &mut BytesMut) -> Result<(), Error> {
    ///     let mut sequence = codec.sequence();
    ///     for id in ids {
    ///         sequence.encode(&TextRow::new([id]), out)?;
    ///         codec.set_sequence(sequence);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn sequence(&self) -> Sequence {
        Sequence(self.state.next_sequence(self.side))
    }

    /// Takes back a [`sequence`](Self::sequence) that has counted the rows written past the codec.
    pub fn set_sequence(&mut self, sequence: Sequence) {
        self.state.sequence = sequence.0;
    }

    #[inline]
    fn send(
        &mut self,
        sequence: u8,
        capabilities: Capabilities,
        payload: &impl Payload,
        output: &mut BytesMut,
    ) -> Result<(), Error> {
        let (start, packet) = (output.len(), Packet::new(sequence, payload));
        let wire_len = self.output.append(output, |output| packet.encode_with(capabilities.into(), output))?;
        self.follow(Extent::of_encoded(sequence, wire_len), &output[start..]).inspect_err(|_| output.truncate(start))
    }

    #[inline]
    fn follow(&mut self, extent: Extent, frame: &[u8]) -> Result<(), Error> {
        let (len, limit) = (extent.payload_len(), self.state.limit(self.side));
        if len > limit {
            return Err(Error::TooLong { len, limit });
        }
        // What the state needs of a long message is all in its first packet.
        self.state.send(self.side, extent, extent.first_chunk(frame))
    }
}

impl<T: Payload> Encoder<T> for Codec {
    type Error = Error;

    #[inline]
    fn encode(&mut self, payload: T, output: &mut BytesMut) -> Result<(), Error> {
        self.send(self.state.next_sequence(self.side), self.state.capabilities, &payload, output)
    }
}

impl Encoder<Message<'_>> for Codec {
    type Error = Error;

    fn encode(&mut self, message: Message<'_>, output: &mut BytesMut) -> Result<(), Error> {
        self.send(message.sequence, message.capabilities, &message.body, output)
    }
}

impl Decoder for Codec {
    type Item = Frame;
    type Error = Error;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<Frame>, Error> {
        let direction = self.side.opposite();
        let Some(extent) = self.state.measure(direction, input)? else {
            // `Framed` goes on reading behind a message that has to wait.
            let (len, limit) = (input.len(), self.state.limit(direction));
            if self.must_speak() && len / 2 > limit {
                return Err(Error::TooLong { len, limit });
            }
            self.input.wait(input);
            return Ok(None);
        };
        let mut payload = self.input.take(input, extent.wire_len, BytesMut::split_to);
        let label = self.state.advance(direction, extent, extent.join(&mut payload))?;
        payload.advance(HEADER_LEN);
        payload.truncate(extent.payload_len());
        let shape = match label.kind {
            Kind::BinaryRow | Kind::Command { parameters: Some(_) } => self.state.shapes[direction as usize].clone(),
            _ => Shape::default(),
        };
        Ok(Some(Frame { label, shape, payload: payload.freeze() }))
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Frame>, Error> {
        let frame = self.decode(input)?;
        if frame.is_none() && !input.is_empty() {
            return Err(hung_up(self.side.opposite(), input.len()).into());
        }
        Ok(frame)
    }
}

/// One whole message, not yet decoded.
#[derive(Clone)]
pub struct Frame {
    label: Label,
    shape: Shape,
    payload: Bytes,
}

impl Frame {
    /// Decodes the message, which borrows from this frame.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`], which leaves the connection usable.
    #[inline]
    pub fn message(&self) -> Result<Message<'_>, Error> {
        self.label.decode(&self.shape, &self.payload)
    }

    /// The message if it is a text row, with none of its values checked yet.
    #[inline]
    pub fn lazy_row(&self) -> Option<LazyRow<'_>> {
        let Kind::TextRow { columns } = self.label.kind else { return None };
        Some(LazyRow::new(columns, &self.payload))
    }

    /// The sequence id of its first packet.
    #[inline]
    pub fn sequence(&self) -> u8 {
        self.label.extent.sequence
    }

    /// Its bytes without headers, to decode as a row type of your own.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// The same bytes, without a copy.
    #[inline]
    pub fn into_payload(self) -> Bytes {
        self.payload
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.message()).finish()
    }
}
