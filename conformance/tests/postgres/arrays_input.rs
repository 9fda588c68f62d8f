//! What a client may send as an array: we take what the server takes, with the same result.

use fastrand::Rng;
use protoenc::{WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::arrays::{awkward_text, generate, rounds};
use crate::typed::{select, version};
use crate::wire::Client;

type Texts = Array<Option<String>>;

/// Spellings that every version from 15 on takes, or refuses, alike.
const SETTLED: &[&str] = &[
    "",
    "a",
    "{",
    "}",
    "{}",
    " { } ",
    "{a}",
    "{ a b , c }",
    "{,}",
    "{a,}",
    "{,a}",
    "{a,,b}",
    "{a}}",
    "{a} x",
    "{a}{b}",
    "{NULL,null, nUlL ,\"NULL\",N\\ULL,NULLS}",
    "{\"\"}",
    "{ \"a\" , \" b \" }",
    "{\"a\"b}",
    "{a\"b\"}",
    "{\"a\" \"b\"}",
    "{\\ a\\ }",
    "{a\\  }",
    "{a\\",
    "{\"a",
    "{\"a\\\"}",
    "{a{b}",
    "{\\{\\,\\}}",
    "{\x0b\x0ca\x0b\x0c}",
    "{{a},{b}}",
    "{{a}{b}}",
    "{{a},b}",
    "{a,{b}}",
    "{{a},{b,c}}",
    "{{a},{}}",
    "{{a},}",
    "{{{{{{a}}}}}}",
    "{{{{{{{a}}}}}}}",
    "[1]={a}",
    "[2]={a}",
    "[0:1]={a,b}",
    " [+0:+0] [-3:-2] = {{a,b}}",
    "[ 1]={a}",
    "[1 ]={a}",
    "[1:1]{a}",
    "[1:0]={}",
    "[1:1]={}",
    "[]={a}",
    "[:1]={a}",
    "[1:]={a}",
    "[1][1]={a}",
    "[1]={{a}}",
    "={a}",
    "[1][1][1][1][1][1][1]={a}",
    "[2147483646:2147483646]={a}",
    "[2147483647:2147483647]={a}",
    "[-2147483648:-2147483648]={a}",
    "[-2147483648:2147483646]={a}",
    "[1:100000][1:100000]={{a}}",
];

fn bytes_of(format: Format, array: &Texts) -> Vec<u8> {
    let row = MixedRow::new(&[format], (array,)).encode_to_vec().unwrap();
    DataRow::<Values<'_>>::decode_exact(&row).unwrap().values.iter().flatten().next().unwrap().to_vec()
}

fn small_array(random: &mut Rng) -> Texts {
    let mut arrays =
        std::iter::repeat_with(|| generate(random, |random| awkward_text(random).chars().take(4).collect()));
    arrays.find(|array| array.len() <= 4).unwrap()
}

fn spellings(random: &mut Rng) -> Vec<String> {
    const ALPHABET: [char; 7] = ['{', '}', ',', '"', '\\', ' ', 'a'];
    let mut all: Vec<String> = SETTLED.iter().map(|&text| text.to_owned()).collect();
    for len in 0..=if rounds() > 1 { 6 } else { 4 } {
        let inside = |number: usize| (0..len).map(move |place| ALPHABET[number / 7_usize.pow(place) % 7]);
        all.extend((0..7_usize.pow(len)).map(|number| format!("{{{}}}", String::from_iter(inside(number)))));
    }
    for _ in 0..3000 * rounds() {
        let mut text: Vec<_> =
            String::from_utf8(bytes_of(Format::TEXT, &small_array(random))).unwrap().chars().collect();
        for _ in 0..random.usize(1..=2) {
            let at = random.usize(..=text.len());
            let new =
                random.choice(b"{}{},\"\\  \x0ba[]:=+-01").map(|&byte| char::from(byte)).filter(|_| random.u8(..4) > 0);
            text.splice(at..(at + random.usize(..2)).min(text.len()), new);
        }
        all.push(text.into_iter().collect());
    }
    all
}

/// Whether a server before 17 may differ, because it is loose about bounds and about the depth of lists, or refuses
/// nested empty ones.
fn has_changed(text: &str, ours: &Result<Texts, protoenc::DecodeError>) -> bool {
    let is_loose = |error: String| error.contains("differ in length or depth") || error.contains("bound");
    !SETTLED.contains(&text) && ours.as_ref().map_or_else(|error| is_loose(error.to_string()), |array| array.is_empty())
}

pub fn text_is_read_as_the_server_reads_it(client: &mut Client) {
    let is_old = version(client) < 17;
    let function = "create function attempt(spelling text) returns text[] language plpgsql as $$ \
                    begin return spelling::text[]; exception when others then return null; end $$";
    select(client, function, &[], TypedBind::new("", ())).unwrap();

    let spellings = spellings(&mut Rng::with_seed(1));
    let bind = TypedBind::new("", (&spellings,));
    let bind = TypedBind { parameter_formats: &[Format::BINARY], result_formats: &[Format::BINARY], ..bind };
    let reply = select(client, "select s, attempt(s) from unnest($1::text[]) s", &[], bind).unwrap();
    let (mut taken, mut refused, mut excused) = (0, 0, 0);
    for (text, theirs) in reply.rows::<(&str, Option<Texts>)>() {
        let ours = <Texts as DecodeValue<Text>>::decode_value(text.as_bytes());
        if ours.as_ref().ok() == theirs.as_ref() {
            *if ours.is_ok() { &mut taken } else { &mut refused } += 1;
        } else {
            assert!(is_old && has_changed(text, &ours), "{text:?}: ours is {ours:?}, theirs {theirs:?}");
            excused += 1;
        }
    }
    println!("{taken} spellings are taken alike, {refused} refused alike, and {excused} differ before version 17");
    assert!(taken > 500 && refused > 1000 && excused < spellings.len() / 50);
}

pub fn binary_is_read_as_the_server_reads_it(client: &mut Client) {
    let random = &mut Rng::with_seed(2);
    let (mut taken, mut refused) = (0, 0);
    for _ in 0..600 * rounds() {
        let array = small_array(random).map(|text| text.map(|_| "word".to_owned()));
        let mut bytes = bytes_of(Format::BINARY, &array);
        // Every field has four bytes.
        let word = random.choice([0, 1, 2, 6, 7, -1, -2, 1 << 16, 1 << 27, i32::MAX, i32::MIN]).unwrap().to_be_bytes();
        match 4 * random.usize(..=bytes.len() / 4) {
            _ if random.u8(..10) == 0 => bytes.truncate(random.usize(..bytes.len())),
            at => drop(bytes.splice(at..bytes.len().min(at + 4), word)),
        }
        let raw = Value::Raw { data_type: Type::TEXT_ARRAY, format: Format::BINARY, bytes: bytes.as_slice().into() };
        let bind = TypedBind { parameter_formats: &[Format::BINARY], ..TypedBind::new("", (raw,)) };
        let theirs = select(client, "select $1", &[Type::TEXT_ARRAY.oid], bind);
        let theirs = theirs.map(|reply| reply.rows::<(Value<'_>,)>().remove(0).0.into_owned());
        let ours = Value::decode(Type::TEXT_ARRAY, Format::BINARY, Some(&bytes));
        assert_eq!(ours.as_ref().ok(), theirs.as_ref().ok(), "{bytes:?}: {ours:?}, {theirs:?}");
        *if ours.is_ok() { &mut taken } else { &mut refused } += 1;
    }
    println!("{taken} arrays are taken alike, and {refused} refused alike");
    assert!(taken > 50 && refused > 50);
}
