use std::fs;
use std::path::{Path, PathBuf};

use protoenc::{EncodeError, WireEncode};
use protoenc_mysql::{Capabilities, Conversation, Direction, Error, Limits};

pub const CLASSIC: Capabilities = Capabilities::PROTOCOL_41.union(Capabilities::SECURE_CONNECTION);
pub const MODERN: Capabilities = CLASSIC.union(Capabilities::DEPRECATE_EOF).union(Capabilities::SESSION_TRACK);

/// One message with its headers.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub direction: Direction,
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Bytes from hex digits, with spaces anywhere and text in single quotes.
pub fn hex(text: &str) -> Vec<u8> {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            return part.as_bytes().to_vec();
        }
        let digits = part.replace([' ', '\n'], "");
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
    };
    text.split('\'').enumerate().flat_map(part).collect()
}

/// The packets of a payload, written the plain way.
pub fn packets(mut sequence: u8, mut payload: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        let chunk;
        (chunk, payload) = payload.split_at(payload.len().min(0xff_ffff));
        out.extend_from_slice(&chunk.len().to_le_bytes()[..3]);
        out.push(sequence);
        out.extend_from_slice(chunk);
        sequence = sequence.wrapping_add(1);
        if chunk.len() < 0xff_ffff {
            return out;
        }
    }
}

fn direction(sender: &str) -> Direction {
    if sender == "C" { Direction::Client } else { Direction::Server }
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
    let parse = |line: &str| {
        let [sender, name, bytes] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        Line { direction: direction(sender), name: name.to_owned(), bytes: hex(bytes) }
    };
    fs::read_to_string(folder().join(file)).unwrap().lines().filter(|line| !line.starts_with('#')).map(parse).collect()
}

/// Every capture, with its file's name.
pub fn captures() -> Vec<(String, Vec<Line>)> {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let all: Vec<_> = files.filter(|file| file.ends_with(".txt")).map(|file| (file.clone(), capture(&file))).collect();
    assert!(all.len() >= 15, "captures are missing");
    all
}

/// The bytes of each message with this name.
pub fn captured(file: &str, name: &str) -> Vec<Vec<u8>> {
    capture(file).into_iter().filter(|line| line.name == name).map(|line| line.bytes).collect()
}

/// Messages written as `C|S SEQUENCE NAME PAYLOAD`, one a line.
pub fn script(text: &str) -> Vec<Line> {
    let parse = |line: &str| {
        let mut words = line.splitn(4, ' ');
        let mut word = || words.next().unwrap_or_default();
        let (direction, sequence, name) = (direction(word()), word().parse().unwrap(), word().to_owned());
        Line { direction, name, bytes: packets(sequence, &hex(word())) }
    };
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(parse).collect()
}

pub fn established(capabilities: Capabilities) -> Conversation {
    Conversation::established(capabilities, Limits::default())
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

/// Checks that each message gets its name and comes out as it went in: fed in order, and with all the bytes of either
/// side ahead of the other's.
#[track_caller]
pub fn assert_follows(start: &Conversation, lines: &[Line]) {
    let mut conversation = start.clone();
    for line in lines {
        let seen = exchange(&mut conversation, line.direction, &line.bytes).unwrap_or_else(|e| panic!("{line:?}: {e}"));
        assert_eq!(seen, std::slice::from_ref(line));
    }
    let sent_by =
        |lines: &[Line], side| lines.iter().filter(|line| line.direction == side).cloned().collect::<Vec<_>>();
    for first in [Direction::Client, Direction::Server] {
        let (mut conversation, mut seen) = (start.clone(), Vec::new());
        lines.iter().for_each(|line| conversation.feed(line.direction, &line.bytes));
        for _ in 0..lines.len() {
            for side in [first, first.opposite()] {
                seen.extend(exchange(&mut conversation, side, &[]).unwrap());
            }
        }
        for side in [Direction::Client, Direction::Server] {
            assert_eq!(sent_by(&seen, side), sent_by(lines, side), "the {first} ran ahead");
        }
    }
}

/// Checks that each message, fed in order, gets its name and comes out as it went in. The name `-` is for one that is
/// malformed.
#[track_caller]
pub fn assert_in_order(conversation: &mut Conversation, lines: &[Line]) {
    for line in lines {
        match exchange(conversation, line.direction, &line.bytes) {
            Err(Error::Malformed { .. }) if line.name == "-" => {}
            seen => assert_eq!(seen.unwrap_or_else(|e| panic!("{line:?}: {e}")), std::slice::from_ref(line)),
        }
    }
}
