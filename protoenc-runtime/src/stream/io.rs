//! Messages over blocking `std::io`, through one reused buffer each way.
//!
//! ```
//! use protoenc::io::{MessageReader, MessageWriter};
//! use protoenc::{WireDecode, WireEncode};
//!
//! #[derive(WireEncode, WireDecode)]
//! struct Line<'a>(#[wire(len = u8)] &'a str);
//!
//! let mut writer = MessageWriter::new(Vec::new());
//! writer.queue(&Line("one"))?;
//! writer.send(&Line("two"))?;
//!
//! let mut reader = MessageReader::new(writer.get_ref().as_slice());
//! assert_eq!(reader.read_borrowed::<Line>()?.map(|line| line.0), Some("one"));
//! assert_eq!(reader.read_borrowed::<Line>()?.map(|line| line.0), Some("two"));
//! assert!(reader.read_borrowed::<Line>()?.is_none());
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! An [`EncodeError`](crate::EncodeError) or a [`DecodeError`](crate::error::DecodeError) comes inside the `io::Error`. A
//! message has to show where it ends: a `rest` field outside any length would take whatever has arrived.

use core::any::type_name;
use core::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::vec::Vec;

use super::KEPT_CAPACITY;
use super::progress::{Limits, Progress};
use crate::decode::{Borrowing, WireDecode};
use crate::encode::WireEncode;
use crate::layout::NoContext;

/// How much is read at a time, and how much is queued before it is written.
const CHUNK: usize = 32 << 10;

/// Writes messages. What is still queued when it is dropped is not written.
pub struct MessageWriter<W> {
    inner: W,
    queued: Vec<u8>,
}

impl<W: Write> MessageWriter<W> {
    /// A writer with an empty queue.
    pub fn new(inner: W) -> Self {
        Self { inner, queued: Vec::new() }
    }

    /// Adds a message to the queue, after writing the queue out if it is large. On an error the message is not queued.
    pub fn queue<T: WireEncode<Context: NoContext> + ?Sized>(&mut self, message: &T) -> io::Result<()> {
        self.queue_with(NoContext::NONE, message)
    }

    /// [`queue`](Self::queue) with a context.
    pub fn queue_with<T: WireEncode + ?Sized>(&mut self, ctx: T::Context, message: &T) -> io::Result<()> {
        if self.queued.len() >= CHUNK {
            self.drain()?;
        }
        message.encode_with(ctx, &mut self.queued)?;
        Ok(())
    }

    /// Queues a message and flushes.
    ///
    /// A message that can be encoded is always queued, whatever the stream does. So after an error of the stream, such
    /// as `WouldBlock`, do not send it again: call [`flush`](Self::flush). Only an error that holds an
    /// [`EncodeError`](crate::EncodeError) means that nothing was queued.
    pub fn send<T: WireEncode<Context: NoContext> + ?Sized>(&mut self, message: &T) -> io::Result<()> {
        self.send_with(NoContext::NONE, message)
    }

    /// [`send`](Self::send) with a context.
    pub fn send_with<T: WireEncode + ?Sized>(&mut self, ctx: T::Context, message: &T) -> io::Result<()> {
        message.encode_with(ctx, &mut self.queued)?;
        self.flush()
    }

    /// Writes the queue out and flushes the stream. After an error, such as a time-out, it goes on where it stopped.
    pub fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.inner.flush()
    }

    fn drain(&mut self) -> io::Result<()> {
        let mut written = 0;
        let result = loop {
            let Some(rest @ [_, ..]) = self.queued.get(written..) else { break Ok(()) };
            match self.inner.write(rest) {
                Ok(0) => break Err(ErrorKind::WriteZero.into()),
                Ok(len) => written += len.min(rest.len()),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => break Err(error),
            }
        };
        self.queued.drain(..written);
        if self.queued.is_empty() && self.queued.capacity() > KEPT_CAPACITY {
            self.queued = Vec::new();
        }
        result
    }

    /// The bytes that the stream has not taken yet. Each failed [`send`](Self::send) adds to them.
    pub fn queued(&self) -> &[u8] {
        &self.queued
    }

    /// The stream.
    pub fn get_ref(&self) -> &W {
        &self.inner
    }

    /// The stream. Writing to it directly overtakes the queue.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.inner
    }

    /// Flushes, and gives the stream back.
    pub fn into_inner(mut self) -> io::Result<W> {
        self.flush().map(|()| self.inner)
    }
}

/// Leaves out the bytes, which may be many and may hold a password.
impl<W: fmt::Debug> fmt::Debug for MessageWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MessageWriter").field("inner", &self.inner).field("queued", &self.queued.len()).finish()
    }
}

/// Reads messages. Its buffer grows with the bytes that arrive, never with a length that a message claims.
pub struct MessageReader<R> {
    inner: R,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    progress: Progress,
    /// The type that `progress` is about.
    awaited: &'static str,
}

impl<R: Read> MessageReader<R> {
    /// A reader of messages of up to 16 MiB.
    pub fn new(inner: R) -> Self {
        Self { inner, buffer: Vec::new(), start: 0, end: 0, progress: Progress::new(Limits::DEFAULT), awaited: "" }
    }

    /// Sets the size of the largest message. One that claims more is refused from its header.
    #[must_use]
    pub fn max_len(self, max_len: usize) -> Self {
        Self { progress: Progress::new(Limits { max_len, ..self.progress.limits }), ..self }
    }

    /// Sets the budget for finding the end of a message that arrives in pieces; the default is 1,024.
    ///
    /// A list with no length around it is decoded again from its start as more of it comes. Together, the attempts may
    /// go over this many times the bytes that have come, or 64 KiB if that is more. Beyond that the message is refused
    /// as [`TooLong`](crate::error::DecodeErrorKind::TooLong). The default takes 2.9 MB in TCP segments of 1,460 bytes, or
    /// 11 kB a byte at a time; `usize::MAX` takes anything.
    #[must_use]
    pub fn max_passes(self, max_passes: usize) -> Self {
        Self { progress: Progress::new(Limits { max_passes, ..self.progress.limits }), ..self }
    }

    /// Sets how deep derived types may nest in a message that is read, as
    /// [`Source::max_depth`](crate::Source::max_depth) does.
    #[must_use]
    pub fn max_depth(self, max_depth: u32) -> Self {
        Self { progress: Progress::new(self.progress.limits.with_max_depth(max_depth)), ..self }
    }

    /// Sets how many bytes of stack reading a recursive type may take, as
    /// [`Source::max_stack`](crate::Source::max_stack) does.
    #[must_use]
    pub fn max_stack(self, bytes: usize) -> Self {
        Self { progress: Progress::new(self.progress.limits.with_max_stack(bytes)), ..self }
    }

    /// The next message, of a type that owns its data. `None` if the stream ends between messages.
    ///
    /// An error consumes nothing, so the call can be repeated, with the same context, after a time-out.
    pub fn read<T: for<'de> WireDecode<'de, Context = ()>>(&mut self) -> io::Result<Option<T>> {
        self.read_with(())
    }

    /// [`read`](Self::read) with a context.
    pub fn read_with<T: for<'de> WireDecode<'de, Context = C>, C: Copy>(&mut self, ctx: C) -> io::Result<Option<T>> {
        let found = self.find(
            type_name::<T>(),
            |progress, bytes| progress.attempt(ctx, bytes),
            |progress, bytes| progress.cut_short::<T>(ctx, bytes),
        )?;
        Ok(found.map(|(message, _)| message))
    }

    /// As [`read`](Self::read), for a type that borrows from the reader's buffer. It decodes the message twice: once to
    /// find its end, and once to lend it.
    pub fn read_borrowed<T>(&mut self) -> io::Result<Option<<T as Borrowing<'_>>::Message>>
    where
        T: for<'de> Borrowing<'de, Message: WireDecode<'de, Context = ()>>,
    {
        self.read_borrowed_with::<T, ()>(())
    }

    /// [`read_borrowed`](Self::read_borrowed) with a context.
    pub fn read_borrowed_with<T, C: Copy>(&mut self, ctx: C) -> io::Result<Option<<T as Borrowing<'_>>::Message>>
    where
        T: for<'de> Borrowing<'de, Message: WireDecode<'de, Context = C>>,
    {
        let found = self.find(
            type_name::<T>(),
            |progress, bytes| {
                Ok(progress.attempt::<<T as Borrowing<'_>>::Message>(ctx, bytes)?.map(|(_, len)| ((), len)))
            },
            |progress, bytes| progress.cut_short::<<T as Borrowing<'_>>::Message>(ctx, bytes),
        )?;
        let Some(((), len)) = found else { return Ok(None) };
        Ok(Some(self.progress.source(&self.buffer[self.start - len..self.end]).decode_with(ctx)?.0))
    }

    /// Reads until `attempt` finds a message, and consumes that.
    fn find<T>(
        &mut self,
        awaited: &'static str,
        attempt: impl Fn(&mut Progress, &[u8]) -> Result<Option<(T, usize)>, crate::error::DecodeError>,
        cut_short: impl Fn(&Progress, &[u8]) -> crate::error::DecodeError,
    ) -> io::Result<Option<(T, usize)>> {
        if self.buffer.len() > KEPT_CAPACITY && self.end - self.start <= KEPT_CAPACITY / 4 {
            self.buffer = self.buffered().to_vec();
            (self.start, self.end) = (0, self.buffer.len());
        }
        if core::mem::replace(&mut self.awaited, awaited) != awaited {
            self.progress = Progress::new(self.progress.limits);
        }
        loop {
            if let Some((message, len)) = attempt(&mut self.progress, &self.buffer[self.start..self.end])? {
                self.start += len;
                return Ok(Some((message, len)));
            }
            match self.fill() {
                Ok(0) if self.start == self.end => return Ok(None),
                Ok(0) => return Err(cut_short(&self.progress, self.buffered()).into()),
                Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
    }

    fn fill(&mut self) -> io::Result<usize> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() || self.buffer.len() < CHUNK {
            self.buffer.resize(CHUNK.max(self.end.saturating_mul(2)), 0);
        }
        let room = &mut self.buffer[self.end..];
        let len = self.inner.read(room)?.min(room.len());
        self.end += len;
        Ok(len)
    }

    /// The bytes that have been taken from the stream but are part of no message yet.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The stream.
    pub fn get_ref(&self) -> &R {
        &self.inner
    }

    /// The stream. Reading from it directly passes over [`buffered`](Self::buffered).
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.inner
    }

    /// Gives the stream back. Take [`buffered`](Self::buffered) first.
    pub fn into_inner(self) -> R {
        self.inner
    }
}

/// Leaves out the bytes, which may be many and may hold a password.
impl<R: fmt::Debug> fmt::Debug for MessageReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("MessageReader");
        fields.field("inner", &self.inner).field("buffered", &(self.end - self.start));
        fields.field("limits", &self.progress.limits).finish()
    }
}
