//! PostgreSQL's Bind: a named statement with eight parameters, each with its format.

use bytes::{BufMut, Bytes, BytesMut};
use pgwire::messages::extendedquery::Bind as PgwireBind;
use pgwire::messages::{DecodeContext, Message};
use postgres_protocol::IsNull;
use postgres_protocol::message::frontend;
use protoenc::{List, WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry};
use protoenc_postgres::{Bind, Format};

use super::data::{self, Cell, sum, weigh};
use super::data_row::cells_len;
use super::unchecked::append;

const TITLE: &str = "Bind, 8 parameters";

#[derive(Clone, Copy)]
struct Call {
    portal: &'static str,
    statement: &'static str,
    formats: &'static [Format],
    parameters: &'static [Cell],
    result_formats: &'static [Format],
}

fn calls() -> Vec<Call> {
    let mut rng = data::rng();
    let call = |parameters| Call {
        portal: "",
        statement: data::text(&mut rng, 2..=12),
        formats: &[Format::BINARY; 8],
        parameters,
        result_formats: &[Format::BINARY],
    };
    data::rows(8).into_iter().map(call).collect()
}

fn to_protoenc(call: &Call) -> Bind<'static, &'static [Cell]> {
    Bind {
        portal: call.portal.into(),
        statement: call.statement.into(),
        parameter_formats: List::new(call.formats),
        parameters: call.parameters,
        result_formats: List::new(call.result_formats),
    }
}

fn to_pgwire(call: &Call) -> PgwireBind {
    let codes = |formats: &[Format]| formats.iter().map(|format| format.0).collect();
    let parameters = call.parameters.iter().map(|cell| cell.map(Bytes::from_static)).collect();
    PgwireBind::new(None, Some(call.statement.into()), codes(call.formats), parameters, codes(call.result_formats))
}

pub fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, calls().iter().map(to_protoenc), encode_with_protoenc)
        .with(Entry::UNCHECKED, calls(), encode_unchecked)
        .with(Entry::peer("postgres-protocol"), calls(), encode_with_postgres_protocol)
        .with(Entry::peer("pgwire"), calls().iter().map(to_pgwire), encode_with_pgwire)
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(bind: &Bind<&[Cell]>, out: &mut Vec<u8>) {
    bind.encode(out).unwrap();
}

#[inline(never)]
fn encode_unchecked(call: &Call, out: &mut Vec<u8>) {
    let Call { portal, statement, formats, parameters, result_formats } = *call;
    assert!((formats.len() | parameters.len() | result_formats.len()) <= u16::MAX.into());
    let lists = 4 + 2 * (formats.len() + result_formats.len()) + cells_len(parameters);
    let len = i32::try_from(4 + portal.len() + 1 + statement.len() + 1 + lists).unwrap();
    // SAFETY: the tag and `len` bytes are all that is written.
    unsafe {
        append(out, 1 + len as usize, |at| {
            at.put(*b"B");
            at.put(len.to_be_bytes());
            if !at.cstr(portal.as_bytes()) || !at.cstr(statement.as_bytes()) {
                return false;
            }
            at.put((formats.len() as u16).to_be_bytes());
            formats.iter().for_each(|format| at.put(format.0.to_be_bytes()));
            at.put((parameters.len() as u16).to_be_bytes());
            parameters.iter().for_each(|&cell| at.cell(cell));
            at.put((result_formats.len() as u16).to_be_bytes());
            result_formats.iter().for_each(|format| at.put(format.0.to_be_bytes()));
            true
        });
    }
}

#[inline(never)]
fn encode_with_postgres_protocol(call: &Call, out: &mut BytesMut) {
    let codes = |formats: &'static [Format]| formats.iter().map(|format| format.0);
    let put = |cell: &Cell, out: &mut BytesMut| {
        let Some(bytes) = cell else { return Ok(IsNull::Yes) };
        out.put_slice(bytes);
        Ok(IsNull::No)
    };
    let (formats, result_formats) = (codes(call.formats), codes(call.result_formats));
    assert!(frontend::bind(call.portal, call.statement, formats, call.parameters, put, result_formats, out).is_ok());
}

#[inline(never)]
fn encode_with_pgwire(bind: &PgwireBind, out: &mut BytesMut) {
    bind.encode(out).unwrap();
}

pub fn decode() -> Contest {
    Decoders::new(TITLE, calls(), encode_with_postgres_protocol)
        .with(Entry::PROTOENC, decode_with_protoenc)
        .with_consuming(Entry::peer("pgwire"), decode_with_pgwire)
        .with(Entry::protoenc("protoenc, UTF-8 names"), decode_with_protoenc_utf8)
        .finish()
}

#[inline(never)]
fn decode_with_protoenc(frame: &[u8]) -> u64 {
    add_up(<Bind>::decode_exact(frame).unwrap())
}

/// pgwire makes strings of the two names, so this checks them too.
#[inline(never)]
fn decode_with_protoenc_utf8(frame: &[u8]) -> u64 {
    let bind = <Bind>::decode_exact(frame).unwrap();
    assert!(str::from_utf8(bind.portal.as_bytes()).is_ok() && str::from_utf8(bind.statement.as_bytes()).is_ok());
    add_up(bind)
}

#[inline(always)]
fn add_up(bind: Bind) -> u64 {
    let formats = |list: List<Format>| list.iter().map(|format| format.0 as u64).sum::<u64>();
    let names = bind.portal.as_bytes().len() + bind.statement.as_bytes().len();
    let parameters: u64 = bind.parameters.iter().map(weigh).sum();
    sum!(names, formats(bind.parameter_formats), parameters, formats(bind.result_formats))
}

#[inline(never)]
fn decode_with_pgwire(buffer: &mut BytesMut) -> u64 {
    let bind = PgwireBind::decode(buffer, &DecodeContext::default()).unwrap().unwrap();
    let formats = |list: &[i16]| list.iter().map(|&format| format as u64).sum::<u64>();
    let names = bind.portal_name.map_or(0, |name| name.len()) + bind.statement_name.map_or(0, |name| name.len());
    let parameters: u64 = bind.parameters.iter().map(|cell| weigh(cell.as_deref())).sum();
    sum!(names, formats(&bind.parameter_format_codes), parameters, formats(&bind.result_column_format_codes))
}
