use std::fs;
use std::path::{Path, PathBuf};

use protoenc::{EncodeError, WireEncode};
use protoenc_postgres::{Conversation, Direction, Error};

/// A StartupMessage for protocol 3.0 and the user `app`.
pub const STARTUP: &[u8] = b"\0\0\0\x12\0\x03\0\0user\0app\0\0";

pub const SSL_REQUEST: &[u8] = b"\0\0\0\x08\x04\xd2\x16\x2f";

/// One message of a capture.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub direction: Direction,
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Encodes into a new buffer, and into one that has room and so needs no size pass. The two must agree.
pub trait EncodeTwice: WireEncode {
    #[track_caller]
    fn encode_twice_with(&self, ctx: Self::Context) -> Result<Vec<u8>, EncodeError> {
        let cold = self.encode_to_vec_with(ctx);
        let mut warm = Vec::with_capacity(cold.as_ref().map_or(1 << 20, Vec::len) + 100);
        assert!(self.encode_with(ctx, &mut warm).map(|_| warm) == cold, "room changes the result");
        cold
    }

    #[track_caller]
    fn encode_twice(&self) -> Result<Vec<u8>, EncodeError>
    where
        Self: WireEncode<Context = ()>,
    {
        self.encode_twice_with(())
    }
}

impl<T: WireEncode + ?Sized> EncodeTwice for T {}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/captures")
}

pub fn capture(file: &str) -> Vec<Line> {
    let text = fs::read_to_string(folder().join(file)).unwrap();
    let parse = |line: &str| {
        let [sender, name, hex] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        Line {
            direction: if sender == "C" { Direction::Client } else { Direction::Server },
            name: name.to_owned(),
            bytes: (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect(),
        }
    };
    text.lines().filter(|line| !line.starts_with('#')).map(parse).collect()
}

/// Every capture of protocol 3, with its file's name.
pub fn captures() -> Vec<(String, Vec<Line>)> {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let all: Vec<_> = files.filter(|file| file.starts_with("pg")).map(|file| (file.clone(), capture(&file))).collect();
    assert!(all.len() >= 31, "captures are missing");
    all
}

/// The bytes of each message with this name.
pub fn captured(file: &str, name: &str) -> Vec<Vec<u8>> {
    capture(file).into_iter().filter(|line| line.name == name).map(|line| line.bytes).collect()
}

/// A tag, a length and a body.
pub fn frame(tag: u8, body: &[u8]) -> Vec<u8> {
    [&header(tag, body.len() as u32 + 4), body].concat()
}

pub fn header(tag: u8, len: u32) -> [u8; 5] {
    let [a, b, c, d] = len.to_be_bytes();
    [tag, a, b, c, d]
}

/// Feeds some bytes, and takes and encodes again every message that is then ready.
pub fn exchange(conversation: &mut Conversation, direction: Direction, bytes: &[u8]) -> Result<Vec<Line>, Error> {
    conversation.feed(direction, bytes);
    let mut lines = Vec::new();
    while let Some(message) = conversation.next_message(direction)? {
        lines.push(Line { direction, name: message.name().to_owned(), bytes: message.encode_twice()? });
    }
    Ok(lines)
}
