//! The model's decoder. An error is the name of its kind.

use super::Value;
use super::layout::*;
use super::scope::Scope;

pub const FREE_EMPTY_ELEMENTS: usize = 1024;
const MAX_DEPTH: usize = 128;

type Read<T = Value> = Result<T, &'static str>;

impl Layout {
    /// The message at the start of `bytes` and its size, or the errors of which a decoder may give any.
    pub fn read(&self, ctx: u8, bytes: &[u8]) -> Result<(Value, usize), Vec<&'static str>> {
        let mut reader = Reader::new(self, bytes);
        let result = reader.nested(0, ctx, None).map(|value| (value, reader.at));
        reader.finish(result)
    }

    /// The message, for a reader who knows that no more bytes will come.
    pub fn read_within_a_length(&self, ctx: u8, bytes: &[u8]) -> Result<Value, Vec<&'static str>> {
        let mut reader = Reader::new(self, bytes);
        let result = reader.within(bytes.len(), |reader| reader.nested(0, ctx, None));
        reader.finish(result)
    }
}

fn require(holds: bool, kind: &'static str) -> Read<()> {
    if holds { Ok(()) } else { Err(kind) }
}

/// What the rest of its type tells a field.
#[derive(Clone, Copy, Default)]
struct Given {
    count: Option<usize>,
    tag: Option<i128>,
    /// The bytes that `rest` leaves.
    kept: usize,
}

struct Reader<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    at: usize,
    /// Where each enclosing length or `rest` ends, and how many of them are `rest`, which more input could extend.
    ends: Vec<usize>,
    rests: usize,
    /// Computed fields that are wrong. A decoder may verify them late, so reading goes on.
    complaints: Vec<&'static str>,
    empty_elements: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(layout: &'a Layout, bytes: &'a [u8]) -> Self {
        Self { layout, bytes, at: 0, ends: Vec::new(), rests: 0, complaints: Vec::new(), empty_elements: 0, depth: 0 }
    }

    fn finish<T>(mut self, result: Read<T>) -> Result<T, Vec<&'static str>> {
        self.complaints.extend(result.as_ref().err());
        result.ok().filter(|_| self.complaints.is_empty()).ok_or(self.complaints)
    }

    fn is_in_a_length(&self) -> bool {
        self.ends.len() > self.rests
    }

    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..*self.ends.last().unwrap_or(&self.bytes.len())]
    }

    fn short(&self) -> &'static str {
        if self.is_in_a_length() { "Truncated" } else { "Incomplete" }
    }

    fn take(&mut self, len: usize) -> Read<&'a [u8]> {
        let bytes = self.rest().get(..len).ok_or(self.short())?;
        self.at += len;
        Ok(bytes)
    }

    /// Whether `marker` comes next. Outside any length, input that ends within it cannot tell.
    fn sees(&self, marker: &[u8]) -> Read<bool> {
        let is_undecided =
            !self.is_in_a_length() && self.rest().len() < marker.len() && marker.starts_with(self.rest());
        require(!is_undecided, "Incomplete").map(|()| self.rest().starts_with(marker))
    }

    fn magic(&mut self, magic: &[u8]) -> Read<()> {
        require(magic.iter().zip(self.rest()).all(|(expected, found)| expected == found), "WrongMagic")?;
        self.take(magic.len()).map(drop)
    }

    fn fill(&mut self, fillers: &[Filler], scope: Scope<'_>) -> Read<()> {
        fillers.iter().try_for_each(|filler| match filler {
            Filler::Magic(magic) => self.magic(magic),
            Filler::Pad(_) | Filler::Align(_) => self.take(scope.fill(filler, self.at).len()).map(drop),
        })
    }

    fn open(&mut self, len: usize) -> Read<()> {
        require(len <= self.rest().len(), self.short())?;
        self.ends.push(self.at + len);
        Ok(())
    }

    fn close(&mut self) -> Read<()> {
        require(self.ends.pop() == Some(self.at), "Leftover")
    }

    fn within<T>(&mut self, len: usize, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.open(len)?;
        let result = read(self)?;
        self.close().map(|()| result)
    }

    /// `width` is that of the Rust integer which it goes into, in bits.
    fn int(&mut self, int: Int, width: u32, scope: Scope<'_>) -> Read<i128> {
        let big = |bytes: &[u8]| bytes.iter().fold(0, |number, byte| number * 256 + i128::from(*byte));
        let little = |bytes: &[u8]| bytes.iter().rfold(0, |number, byte| number * 256 + i128::from(*byte));
        let start = self.at;
        let number = match int {
            Int::Fixed { .. } => {
                self.take(int.bytes(0).len())?;
                return Ok(int.extract(&self.bytes[..self.at], scope));
            }
            Int::Leb128 | Int::Zigzag => {
                let mut number = 0;
                for shift in (0..).step_by(7) {
                    require(shift < width, "OutOfRange")?;
                    let byte = self.take(1)?[0];
                    number += i128::from(byte % 128) << shift;
                    if byte < 128 {
                        break;
                    }
                }
                require(number >> width == 0, "OutOfRange")?;
                if int == Int::Zigzag { (number / 2) ^ -(number % 2) } else { number }
            }
            Int::Lenenc => match self.take(1)?[0] {
                0xfb | 0xff => return Err("InvalidValue"),
                0xfc => little(self.take(2)?),
                0xfd => little(self.take(3)?),
                0xfe => little(self.take(8)?),
                byte => byte.into(),
            },
            Int::Quic => {
                let len = 1 << (self.rest().first().ok_or(self.short())? >> 6);
                big(self.take(len)?) % (1 << (8 * len - 2))
            }
            Int::Escaped => match self.take(1)?[0] {
                255 => big(self.take(2)?),
                byte => byte.into(),
            },
        };
        require(!scope.canonical || int.bytes(number).len() == self.at - start, "NotCanonical").map(|()| number)
    }

    /// The length or count that `raw`, which took `width` bytes, stands for.
    fn amount(prefix: Prefix, raw: i128, width: usize) -> Read<usize> {
        require(raw >= 0, "InvalidLength")?;
        let amount = usize::try_from((raw - prefix.bias) * prefix.unit as i128).map_err(|_| "InvalidLength")?;
        prefix.limits.check(amount)?;
        let amount = amount.checked_sub(if prefix.includes_self { width } else { 0 }).ok_or("InvalidLength")?;
        require(isize::try_from(amount).is_ok(), "TooLong").map(|()| amount)
    }

    fn prefix(&mut self, prefix: Prefix, scope: Scope<'_>) -> Read<usize> {
        let (start, raw) = (self.at, self.int(prefix.int, 64, scope)?);
        Self::amount(prefix, raw, self.at - start)
    }

    fn nested(&mut self, ty: usize, ctx: u8, mut tag: Option<i128>) -> Read {
        let ty = &self.layout.types[ty];
        let scope = Scope::of(ty, ctx, self.at);
        self.depth += 1;
        require(self.depth <= MAX_DEPTH, "TooDeep")?;
        self.magic(&ty.magic)?;
        if let Kind::Tagged(int) = ty.kind {
            tag = Some(self.int(int, 64, scope)?);
        }
        let variant = self.variant(ty, tag, scope)?;
        let body = &ty.bodies[variant];
        self.magic(&body.magic)?;
        let fields = match body.len {
            Some(prefix) => {
                let len = self.prefix(prefix, scope)?;
                self.within(len, |reader| reader.fields(body, tag, scope))?
            }
            None => self.fields(body, tag, scope)?,
        };
        require(body.validated.is_none_or(|field| fields[field].number() as u8 != INVALID), "Invalid")?;
        self.depth -= 1;
        Ok(Value::Fields(variant, fields))
    }

    fn variant(&self, ty: &Type, tag: Option<i128>, scope: Scope<'_>) -> Read<usize> {
        for (index, body) in ty.bodies.iter().enumerate() {
            let applies = body.when.is_none_or(|when| scope.holds(when))
                && match ty.kind {
                    Kind::Struct => true,
                    // The `other` variant is always the last.
                    Kind::Tagged(_) | Kind::TaggedOutside => body.tag.is_none() || body.tag == tag,
                    Kind::Untagged => self.sees(self.layout.leading_magic(body))?,
                };
            if applies {
                return Ok(index);
            }
        }
        Err("UnknownTag")
    }

    fn fields(&mut self, body: &Body, tag: Option<i128>, outer: Scope<'_>) -> Read<Vec<Value>> {
        let (mut values, mut numbers, mut extents) = (Vec::new(), Vec::new(), Vec::<(usize, usize)>::new());
        // What each computed length or count stands for.
        let mut amounts = vec![0; body.fields.len()];
        for (index, slot) in body.fields.iter().enumerate() {
            let (start, scope) = (self.at, Scope { fields: &numbers, ..outer }.enter(slot));
            let earlier = || body.fields[..=index].iter().enumerate().filter_map(|(at, it)| Some((at, it.source()?)));
            let mut given = Given { tag: tag.filter(|_| index == 0), ..Given::default() };
            for (at, source) in earlier() {
                match source {
                    Source::Len(first, _) if first == index && at < index => self.open(amounts[at])?,
                    Source::Count(list) if list == index => given.count = Some(amounts[at]),
                    Source::Tag(field) if field == index => given.tag = Some(numbers[at]),
                    _ => {}
                }
            }
            if let Length::Rest(_) = slot.length {
                given.kept = kept_after(&body.fields[index..], scope);
            }
            let (value, is_present) = self.up_to_fillers(slot, given, scope)?;
            extents.push((start, self.at));
            if let Content::Computed(source @ (Source::Len(..) | Source::Count(_) | Source::Present(..)), prefix) =
                slot.content
            {
                amounts[index] = Self::amount(prefix, value.number(), self.at - start)?;
                if matches!(source, Source::Len(first, _) if first == index) {
                    self.open(amounts[index].checked_sub(self.at - start).ok_or("InvalidLength")?)?;
                }
            }
            for _ in earlier().filter(|(_, source)| matches!(source, Source::Len(_, last) if *last == index)) {
                self.close()?;
            }
            if is_present {
                self.fill(&slot.after, scope)?;
            }
            numbers.push(value.number());
            values.push(if slot.source().is_some() { Value::Unit } else { value });
            let scope = Scope { fields: &numbers, ..outer };
            for (at, source) in earlier().filter(|(at, source)| source.last_field().max(*at) == index) {
                let span = |first: usize, last: usize| (extents[first].0, extents[last].1);
                let is_right = match source {
                    Source::Len(first, last) => amounts[at] == span(first, last).1 - span(first, last).0,
                    Source::Count(list) => amounts[at] == values[list].count(),
                    Source::Present(first, last) => {
                        let is_present = |at: &usize| scope.is_present(&body.fields[*at], &values[*at]);
                        amounts[at] == (first..=last).filter(is_present).count()
                    }
                    Source::Tag(_) => true,
                    Source::Checksum(sum, first, last) => {
                        let computed = sum.of(self.bytes, span(first, last), (extents[at].1 - 2, extents[at].1));
                        sum.accepts(numbers[at], computed)
                    }
                    Source::Value(expr) => numbers[at] == scope.get(expr) as i128,
                    Source::IsSome(field) => numbers[at] == values[field].inner().is_some().into(),
                };
                let kind = if matches!(source, Source::Checksum(..)) { "WrongChecksum" } else { "Mismatch" };
                self.complaints.extend((!is_right).then_some(kind));
            }
        }
        Ok(values)
    }

    /// Reads a slot without the fillers after it, and says whether it is on the wire.
    fn up_to_fillers(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read<(Value, bool)> {
        let absent = match slot.presence {
            Presence::Always => None,
            Presence::When(condition, _) if scope.holds(condition) => None,
            Presence::When(_, default) | Presence::Skip(default) => Some(self.layout.left_out(slot, default)),
            Presence::SomeIf(condition) => (!scope.holds(condition)).then_some(Value::Option(None)),
            Presence::Trailing => self.rest().is_empty().then_some(Value::Option(None)),
        };
        if let Some(value) = absent {
            return Ok((value, false));
        }
        self.fill(&slot.before, scope)?;
        let value = self.nullable(slot, given, scope)?;
        Ok((if slot.is_optional() { value.some() } else { value }, true))
    }

    fn nullable(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let start = self.at;
        let is_null = match &slot.null {
            None => return self.sized(slot, given, scope),
            Some(Null::Raw(raw)) => self.int(slot.first_int().unwrap(), 119, scope)? == *raw,
            Some(Null::Bytes(bytes)) => self.sees(bytes)? && self.take(bytes.len()).is_ok(),
        };
        if is_null {
            return Ok(Value::Option(None));
        }
        self.at = start;
        self.sized(slot, given, scope).map(Value::some)
    }

    fn sized(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let len = match slot.length {
            Length::None => return self.ended(slot, given, scope),
            Length::Prefix(prefix) => self.prefix(prefix, scope)?,
            Length::Is(len) => scope.get(len),
            Length::Rest(limits) => {
                let len = self.rest().len().checked_sub(given.kept).ok_or(self.short())?;
                require(self.is_in_a_length() || len >= limits.min.unwrap_or(0), "Incomplete")?;
                limits.check(len)?;
                self.rests += 1;
                let value = self.within(len, |reader| reader.ended(slot, given, scope));
                self.rests -= 1;
                return value;
            }
        };
        self.within(len, |reader| reader.ended(slot, given, scope))
    }

    fn ended(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let counted = |count| Given { count: Some(count), ..given };
        let find = |marker: &[u8], bytes: &[u8]| bytes.windows(marker.len()).position(|window| window == marker);
        let (terminator, limits) = match &slot.end {
            End::None => return self.content(slot, given, scope),
            End::Count(prefix) => {
                let count = self.prefix(*prefix, scope)?;
                return self.content(slot, counted(count), scope);
            }
            End::CountIs(count) => return self.content(slot, counted(scope.get(*count)), scope),
            End::NulPadded(room) => {
                let room = self.rest().get(..scope.get(*room)).ok_or(self.short())?;
                let len = find(&[0], room).unwrap_or(room.len());
                let value = self.within(len, |reader| reader.content(slot, given, scope))?;
                return self.take(room.len() - len).map(|_| value);
            }
            End::Cstr(limits) => (&[0][..], limits),
            End::Until(terminator, limits) => (&terminator[..], limits),
        };
        let value = if let Content::List(_, element) = &slot.content {
            let mut items = Vec::new();
            while !self.sees(terminator)? {
                Limits { min: None, ..*limits }.check(items.len() + 1)?;
                items.push(self.uncounted_element(element, items.len(), scope)?);
            }
            limits.check(items.len()).map(|()| Value::List(items))?
        } else {
            let len = find(terminator, self.rest()).ok_or(self.short())?;
            limits.check(len)?;
            self.within(len, |reader| reader.content(slot, given, scope))?
        };
        self.take(terminator.len()).map(|_| value)
    }

    /// Also says whether it took no bytes.
    fn element(&mut self, element: &Slot, index: usize, scope: Scope<'_>) -> Read<(Value, bool)> {
        let (start, scope) = (self.at, Scope { index, ..scope }.enter(element));
        let (value, is_present) = self.up_to_fillers(element, Given::default(), scope)?;
        if is_present {
            self.fill(&element.after, scope)?;
        }
        Ok((value, self.at == start))
    }

    fn counted_element(&mut self, element: &Slot, index: usize, scope: Scope<'_>) -> Read {
        let (value, is_empty) = self.element(element, index, scope)?;
        self.empty_elements += usize::from(is_empty);
        require(self.empty_elements <= FREE_EMPTY_ELEMENTS + 8 * self.at, "TooLong").map(|()| value)
    }

    fn uncounted_element(&mut self, element: &Slot, index: usize, scope: Scope<'_>) -> Read {
        let (value, is_empty) = self.element(element, index, scope)?;
        require(!is_empty, "Leftover").map(|()| value)
    }

    fn content(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let mut items = Vec::new();
        match (&slot.content, given.count) {
            (Content::Unit, _) => return Ok(Value::Unit),
            (Content::UnknownTag(_), _) => return Ok(Value::Int(given.tag.unwrap())),
            (Content::Computed(_, prefix), _) => return self.int(prefix.int, 64, scope).map(Value::Int),
            (Content::Number(scalar, form), _) => return self.number(*scalar, *form, scope).map(Value::Int),
            (Content::Nested("Encoded<_>", ty), _) => return self.encoded(*ty),
            (Content::Nested(_, ty), _) => return self.nested(*ty, scope.ctx_for(slot), given.tag),
            (Content::Text(_), count) => {
                let bytes = self.take(count.unwrap_or(self.rest().len()))?;
                return String::from_utf8(bytes.to_vec()).map(Value::Text).map_err(|_| "InvalidUtf8");
            }
            (Content::Array(len, element), _) => {
                for index in 0..*len {
                    items.push(self.element(element, index, scope)?.0);
                }
            }
            (Content::List(_, element), Some(count)) => {
                for index in 0..count {
                    items.push(self.counted_element(element, index, scope)?);
                }
            }
            (Content::List(_, element), None) => {
                while !self.rest().is_empty() {
                    items.push(self.uncounted_element(element, items.len(), scope)?);
                }
            }
        }
        Ok(Value::List(items))
    }

    /// An `Encoded` keeps only bytes, so its value is what they mean without those that follow.
    fn encoded(&mut self, ty: usize) -> Read {
        let (start, value) = (self.at, self.nested(ty, 0, None)?);
        let mut alone = Reader { at: start, ..Reader::new(self.layout, self.bytes) };
        Ok(alone.within(self.at - start, |reader| reader.nested(ty, 0, None)).unwrap_or(value))
    }

    fn number(&mut self, scalar: Scalar, form: Form, scope: Scope<'_>) -> Read<i128> {
        let number = match form {
            Form::Natural => self.int(scalar.natural(), scalar.bits, scalar.scope(scope))?,
            Form::Repr(int) => self.int(int, scalar.bits, scope)?,
            Form::Inverted => 0xffff - self.int(Int::unsigned(16), 16, Scope { is_big: true, ..scope })?,
            Form::Decimal => {
                let text = String::from_utf8_lossy(self.take(self.rest().len())?);
                let digits = text.strip_prefix('-').unwrap_or(&text);
                require(!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()), "InvalidValue")?;
                let number: i128 = text.parse().map_err(|_| "OutOfRange")?;
                require(!scope.canonical || number.to_string() == text, "NotCanonical").map(|()| number)?
            }
        };
        let kind = if scalar.is_integer() || scalar.name == "Id" { "OutOfRange" } else { "InvalidValue" };
        require(scalar.holds(number), if scalar.name == "Color" { "UnknownTag" } else { kind }).map(|()| number)
    }
}

/// The size of what follows the value of the `rest` field that `fields` start with: fillers and plain numbers.
fn kept_after(fields: &[Slot], scope: Scope<'_>) -> usize {
    let size = |fillers: &[Filler]| fillers.iter().map(|filler| scope.fill(filler, 0).len()).sum::<usize>();
    let present = fields[1..].iter().filter(|slot| scope.is_present(slot, &Value::Unit));
    let sizes = present.map(|slot| match slot.content {
        Content::Number(scalar, Form::Natural) => size(&slot.before) + scalar.bits as usize / 8 + size(&slot.after),
        _ => panic!("only plain numbers follow a `rest` field"),
    });
    size(&fields[0].after) + sizes.sum::<usize>()
}

impl Source {
    /// The last field that has to be read before it can be verified.
    fn last_field(self) -> usize {
        match self {
            Self::Len(_, last) | Self::Present(_, last) | Self::Checksum(_, _, last) => last,
            Self::Count(field) | Self::Tag(field) | Self::IsSome(field) => field,
            Self::Value(_) => 0,
        }
    }
}
