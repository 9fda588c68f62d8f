#[wire(big, magic = b"D", len = i32, includes_self)]
struct DataRow<'a> {
    #[wire(count = u16, each(len = i32, null = -1))]
    values: Vec<Option<&'a [u8]>>,
}

#[wire(big)]
struct Http2Frame<'a> {
    #[wire(len_of = payload, repr = u24, max = 1 << 14)]
    length: Computed,
    r#type: u8,
    #[wire(repr = u1)]
    reserved: bool,
    #[wire(repr = u31)]
    stream: u32,
    payload: &'a [u8],
}

#[wire(little, ctx = Capabilities)]
struct Greeting<'a> {
    #[wire(cstr, max = 64)]
    version: &'a str,
    #[wire(pad_after = 1)]
    salt: [u8; 8],
    #[wire(when = ctx.contains(Capabilities::A | Capabilities::B) && !salt.is_empty())]
    status: u16,
    #[wire(len_is = usize::from(*status).checked_sub(8))]
    data: Cow<'a, [u8]>,
    #[wire(skip)]
    cache: u64,
    #[wire(until = b"\0", each(cstr))]
    options: List<'a, &'a str>,
    #[wire(trailing, len = lenenc, decimal)]
    rows: Option<u64>,
}

#[wire(big, tag_type = u8)]
enum Record {
    #[wire(tag = b'E')]
    Empty,
    #[wire(tag = TEXT)]
    Text(#[wire(align = 4, nul_padded = 16)] String),
    #[wire(tag = 0x10)]
    Summed {
        #[wire(checksum = InternetChecksum, over = .., repr = u16)]
        sum: Computed,
        #[wire(count_of = words, repr = u8, bias = 1)]
        count: Computed,
        words: Vec<u16>,
    },
    #[wire(other)]
    Unknown(u8, #[wire(rest)] Vec<u8>),
}

struct Nothing;

#[wire(little, magic = 0xcafeu16)]
struct Values {
    #[wire(offset_of = name, repr = ascii(width = 4, radix = 16))]
    at: Computed,
    #[wire(value = 1, unchecked, repr = ascii(until = b";"))]
    again: Computed,
    #[wire(via = u16, flag = u8)]
    level: Option<Percent>,
    #[wire(padded = 8, fill = b' ')]
    symbol: String,
    #[wire(len = u8, pad_to = 4, last = |label| label.is_bottom)]
    labels: Vec<Label>,
    #[wire(len = u8, trim_zeros = 255, align_after = 4, or_end)]
    payload: Message,
    #[wire(utf16, cstr)]
    name: String,
}

#[wire(via = u32, repr = leb128)]
struct VarInt(i32);
