//! Contests of encoders and of decoders. No contender gets in until it has agreed with the first on every message.

use std::any::Any;
use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;

use bytes::BytesMut;

use crate::{Contender, Contest, Entry, Kind};

/// A buffer that is reused from message to message.
pub trait Output: Default + AsRef<[u8]> + AsMut<[u8]> + 'static {
    fn reset(&mut self);
}

impl Output for Vec<u8> {
    #[inline]
    fn reset(&mut self) {
        self.clear();
    }
}

impl Output for BytesMut {
    #[inline]
    fn reset(&mut self) {
        self.clear();
    }
}

/// A buffer that each message allocates anew. Freeing it is timed too.
#[derive(Default)]
pub struct Fresh<O>(pub O);

impl<O: Output> AsRef<[u8]> for Fresh<O> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<O: Output> AsMut<[u8]> for Fresh<O> {
    fn as_mut(&mut self) -> &mut [u8] {
        self.0.as_mut()
    }
}

impl<O: Output> Output for Fresh<O> {
    /// The encoder replaces the buffer, which frees it.
    #[inline]
    fn reset(&mut self) {}
}

/// Initialised space that never has to grow, for the peers that are faster with a slice than with a `Vec`.
pub struct Scratch {
    pub space: Box<[u8]>,
    pub len: usize,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { space: vec![0; 64 * 1024].into(), len: 0 }
    }
}

impl AsRef<[u8]> for Scratch {
    fn as_ref(&self) -> &[u8] {
        &self.space[..self.len]
    }
}

impl AsMut<[u8]> for Scratch {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.space[..self.len]
    }
}

impl Output for Scratch {
    #[inline]
    fn reset(&mut self) {
        self.len = 0;
    }
}

fn agree<T: PartialEq>(contest: &Contest, expected: &mut Vec<T>, entry: Entry, results: Vec<T>) {
    let Some(first) = contest.contenders.first() else {
        *expected = results;
        return;
    };
    let (title, name, first) = (&contest.title, entry.name, first.entry.name);
    assert_eq!(results.len(), expected.len(), "{title}: {name} and {first} have unequal numbers of messages");
    if entry.kind != Kind::OwnFormat
        && let Some(index) = results.iter().zip(expected).position(|(result, expected)| result != expected)
    {
        panic!("{title}: {name} and {first} disagree on message {index}");
    }
}

pub struct Encoders {
    contest: Contest,
    expected: Vec<Vec<u8>>,
    /// One of each type. Contenders share them, since a buffer's address alone can change the speed of a copy.
    buffers: Vec<Rc<dyn Any>>,
}

impl Encoders {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            contest: Contest { title: title.into(), contenders: Vec::new() },
            expected: Vec::new(),
            buffers: Vec::new(),
        }
    }

    fn buffer<O: Output>(&mut self) -> Rc<RefCell<O>> {
        self.buffers.iter().find_map(|buffer| buffer.clone().downcast().ok()).unwrap_or_else(|| {
            let buffer = Rc::<RefCell<O>>::default();
            self.buffers.push(buffer.clone());
            buffer
        })
    }

    pub fn with<M: 'static, O: Output>(
        mut self,
        entry: Entry,
        messages: impl IntoIterator<Item = M>,
        mut encode: impl FnMut(&M, &mut O) + 'static,
    ) -> Self {
        let messages: Vec<M> = messages.into_iter().collect();
        let results = messages.iter().map(|message| {
            // A new buffer, where nothing that another contender wrote can pass for this one's work.
            let mut out = O::default();
            encode(message, &mut out);
            let cold = out.as_ref().to_vec();
            out.as_mut().fill(0xaa);
            out.reset();
            encode(message, &mut out);
            assert!(out.as_ref() == cold, "{} writes other bytes into a warm buffer", entry.name);
            cold
        });
        agree(&self.contest, &mut self.expected, entry, results.collect());
        let buffer = self.buffer::<O>();
        encode(&messages[0], &mut buffer.borrow_mut());
        self.contest.contenders.push(Contender::new(entry, messages.len(), move || {
            let out = &mut *buffer.borrow_mut();
            for message in black_box(&messages) {
                out.reset();
                encode(message, out);
                black_box(&mut *out);
            }
        }));
        self
    }

    pub fn finish(self) -> Contest {
        self.contest
    }
}

/// Each decoder visits every field and returns the sum of the numbers and lengths that it found.
pub struct Decoders {
    contest: Contest,
    expected: Vec<u64>,
    stream: &'static [u8],
    frames: Vec<&'static [u8]>,
}

impl Decoders {
    /// The input is what `encode`, a peer, makes of `messages`.
    pub fn new<M, O: Output>(
        title: impl Into<String>,
        messages: impl IntoIterator<Item = M>,
        mut encode: impl FnMut(&M, &mut O),
    ) -> Self {
        let (mut out, mut stream, mut ranges) = (O::default(), Vec::new(), Vec::new());
        for message in messages {
            out.reset();
            encode(&message, &mut out);
            ranges.push(stream.len()..stream.len() + out.as_ref().len());
            stream.extend_from_slice(out.as_ref());
        }
        let stream: &[u8] = stream.leak();
        let frames = ranges.into_iter().map(|range| &stream[range]).collect();
        Self { contest: Contest { title: title.into(), contenders: Vec::new() }, expected: Vec::new(), stream, frames }
    }

    pub fn with(mut self, entry: Entry, mut decode: impl FnMut(&'static [u8]) -> u64 + 'static) -> Self {
        let frames = self.frames.clone();
        agree(&self.contest, &mut self.expected, entry, frames.iter().map(|frame| decode(frame)).collect());
        self.contest.contenders.push(Contender::new(entry, frames.len(), move || {
            for frame in black_box(&frames) {
                black_box(decode(frame));
            }
        }));
        self
    }

    /// Adds a decoder that splits each message off a receive buffer. Refilling the buffer is not timed.
    pub fn with_consuming(mut self, entry: Entry, mut decode: impl FnMut(&mut BytesMut) -> u64 + 'static) -> Self {
        let (stream, messages) = (self.stream, self.frames.len());
        let mut buffer = BytesMut::from(stream);
        agree(&self.contest, &mut self.expected, entry, (0..messages).map(|_| decode(&mut buffer)).collect());
        self.contest.contenders.push(Contender::self_timed(entry, messages, move |passes| {
            let pass = |_| {
                buffer.extend_from_slice(stream);
                let start = Instant::now();
                for _ in 0..messages {
                    black_box(decode(&mut buffer));
                }
                start.elapsed()
            };
            (0..passes).map(pass).sum()
        }));
        self
    }

    pub fn finish(self) -> Contest {
        self.contest
    }
}
