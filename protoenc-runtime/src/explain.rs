//! A hex dump that says what each byte is.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::{self, Debug, Write};
use core::ops::Range;

use crate::decode::{Line, Mode, Report, Source, WireDecode, read};
use crate::error::{DecodeError, FieldPath, Site, Step};
use crate::layout::NoContext;

const BYTES_PER_LINE: usize = 8;
/// A longer field is cut short, with a count of what is left out.
const LINES_PER_FIELD: usize = 8;
const VALUE_CHARS: usize = 72;

/// Decodes `bytes` as a `T` and says which bytes and bits were which field. Print the result.
///
/// On bad input it shows how far decoding got, and the error. It runs the same generated code as
/// [`decode`](WireDecode::decode) does, in a mode that is compiled only into programs that call it.
///
/// ```
/// use protoenc::WireDecode;
///
/// #[derive(WireDecode)]
/// struct Hello<'a> {
///     #[wire(repr = u3)]
///     version: u8,
///     #[wire(len = u5)]
///     name: &'a str,
/// }
///
/// let expected = r#"
/// offset  bytes     field                value
///      0  010.....  Hello.version        2
///      0  ...00010  Hello.name (length)  2
///      1  68 69     Hello.name           "hi"
/// "#;
/// assert_eq!(protoenc::explain::<Hello>(b"\x42hi").to_string(), expected.trim_start());
/// ```
pub fn explain<'de, T: WireDecode<'de, Context: NoContext>>(bytes: &'de [u8]) -> Explanation<'de> {
    explain_with::<T>(NoContext::NONE, bytes)
}

/// [`explain`] with a context.
pub fn explain_with<'de, T: WireDecode<'de>>(ctx: T::Context, bytes: &'de [u8]) -> Explanation<'de> {
    let (report, log) = (Report::new(), RefCell::new(Log::default()));
    let result = read::<T>(ctx, false, &mut Source::new(bytes).input(Traced { report: &report, log: &log }));
    let error = result.is_err().then(|| report.error(bytes.len()));
    let mut rows = log.into_inner().rows;
    let end = rows.iter().map(|row| row.bytes.end).max().unwrap_or(0);
    if end < bytes.len() {
        let field = if error.is_some() { "(not decoded)" } else { "(after the message)" };
        rows.push(ExplanationRow {
            bytes: end..bytes.len(),
            mask: None,
            lsb_first: false,
            field: field.into(),
            value: String::new(),
        });
    }
    Explanation { bytes, rows, error }
}

/// What [`explain`] found. Its `Display` is a table for people, whose format may change.
#[derive(Clone, Debug)]
#[must_use = "an explanation does nothing unless it is printed"]
pub struct Explanation<'de> {
    bytes: &'de [u8],
    rows: Vec<ExplanationRow>,
    error: Option<DecodeError>,
}

impl Explanation<'_> {
    /// Why decoding stopped, if it failed.
    pub fn error(&self) -> Option<&DecodeError> {
        self.error.as_ref()
    }

    /// The rows of the table, in the order in which they were read. Any bytes that were not read make the last one.
    ///
    /// ```
    /// #[derive(protoenc::WireDecode)]
    /// #[wire(big)]
    /// struct Header {
    ///     kind: u8,
    ///     #[wire(repr = u3)]
    ///     flags: u8,
    ///     #[wire(repr = u13)]
    ///     offset: u16,
    /// }
    ///
    /// let explanation = protoenc::explain::<Header>(&[1, 0x40, 9]);
    /// let row = &explanation.rows()[2];
    /// assert_eq!((row.field(), row.value()), ("Header.offset", "9"));
    /// assert_eq!((row.bytes(), row.bits()), (1..3, 11..24));
    /// ```
    pub fn rows(&self) -> &[ExplanationRow] {
        &self.rows
    }
}

/// One stretch of the input in an [`Explanation`]: a field's value, or its length, its tag or its terminator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplanationRow {
    /// For a bit field, its whole run.
    bytes: Range<usize>,
    /// For a bit field, which bits of those bytes are its own.
    mask: Option<Vec<u8>>,
    /// Whether the bits of each byte are counted from the bottom.
    lsb_first: bool,
    field: String,
    value: String,
}

impl ExplanationRow {
    /// The field's path, and in parentheses what the bytes are to it unless they are its value: `Hello.name (length)`.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The value as `Debug` prints it, cut short if it is long. Padding and terminators have none.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The bytes of the input in which it has any bits.
    pub fn bytes(&self) -> Range<usize> {
        let bits = self.bits();
        (bits.start / 8) as usize..bits.end.div_ceil(8) as usize
    }

    /// Its bits, counted from the start of the input. Within a byte they are counted as
    /// [`DecodeError::bit`] counts them.
    pub fn bits(&self) -> Range<u64> {
        let all = 8 * self.bytes.start as u64..8 * self.bytes.end as u64;
        let Some(mask) = &self.mask else { return all };
        let is_own = |bit: &u64| {
            let shift = if self.lsb_first { bit % 8 } else { 7 - bit % 8 };
            mask.get(((bit - all.start) / 8) as usize).is_some_and(|byte| byte >> shift & 1 == 1)
        };
        let first = all.clone().find(is_own).unwrap_or(all.start);
        first..all.clone().rfind(is_own).map_or(first, |last| last + 1)
    }

    /// The offset and the text of each line of the bytes column.
    fn dump(&self, input: &[u8]) -> Vec<(usize, String)> {
        let bytes = &input[self.bytes.clone()];
        let (cells, per_line): (Vec<(usize, String)>, _) = match &self.mask {
            None => {
                let shown = bytes.iter().take(BYTES_PER_LINE * LINES_PER_FIELD);
                (shown.map(|byte| format!("{byte:02x}")).enumerate().collect(), BYTES_PER_LINE)
            }
            Some(mask) => {
                let own = bytes.iter().zip(mask).enumerate().filter(|(_, (_, mask))| **mask != 0);
                (own.map(|(index, (byte, mask))| (index, bits(*byte, *mask))).collect(), 2)
            }
        };
        let join =
            |cells: &[(usize, String)]| cells.iter().map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(" ");
        let mut lines: Vec<_> =
            cells.chunks(per_line).map(|cells| (self.bytes.start + cells[0].0, join(cells))).collect();
        if self.mask.is_none() && cells.len() < bytes.len() {
            lines.push((self.bytes.start + cells.len(), format!("({} more)", bytes.len() - cells.len())));
        }
        if lines.is_empty() {
            lines.push((self.bytes.start, String::new()));
        }
        lines
    }
}

fn bits(byte: u8, mask: u8) -> String {
    (0..8).rev().map(|bit| if mask >> bit & 1 == 0 { '.' } else { char::from(b'0' + (byte >> bit & 1)) }).collect()
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Vec::from([("offset".to_string(), "bytes".to_string(), "field", "value")]);
        for row in &self.rows {
            for (line, (offset, bytes)) in row.dump(self.bytes).into_iter().enumerate() {
                let (field, value) = if line == 0 { (&*row.field, &*row.value) } else { ("", "") };
                table.push((offset.to_string(), bytes, field, value));
            }
        }
        let bytes_width = table.iter().map(|line| line.1.len()).max().unwrap_or(0);
        let field_width = table.iter().map(|line| line.2.len()).max().unwrap_or(0).min(60);
        for (offset, bytes, field, value) in table {
            writeln!(f, "{}", format!("{offset:>6}  {bytes:bytes_width$}  {field:field_width$}  {value}").trim_end())?;
        }
        self.error.iter().try_for_each(|error| writeln!(f, "error: {error}"))
    }
}

#[derive(Default)]
struct Log {
    /// From the message to the current field.
    steps: Vec<Step>,
    rows: Vec<ExplanationRow>,
}

#[derive(Clone, Copy)]
struct Traced<'t> {
    report: &'t Report,
    log: &'t RefCell<Log>,
}

/// A value's `Debug`, cut short without formatting all of it.
fn abridged(value: &dyn Debug) -> String {
    struct Capped(String, usize);

    impl Write for Capped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|next| {
                self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                self.0.write_char(next)
            })
        }
    }
    let mut text = Capped(String::new(), VALUE_CHARS);
    let ending = if write!(text, "{value:?}").is_err() { "..." } else { "" };
    text.0 + ending
}

impl Mode for Traced<'_> {
    const OUTLINES: bool = true;
    const TRACED: bool = true;

    fn report(&self) -> Option<&Report> {
        Some(self.report)
    }

    fn enter(self, step: Step) {
        self.log.borrow_mut().steps.push(step);
    }

    fn rename(self, site: Site) {
        self.leave();
        self.enter(Step::Site(site));
    }

    fn leave(self) {
        self.log.borrow_mut().steps.pop();
    }

    fn show(self, line: Line<'_>) {
        let value = line.value.map(abridged).unwrap_or_default();
        let (mut log, mut path) = (self.log.borrow_mut(), FieldPath::EMPTY);
        log.steps.iter().rev().for_each(|step| path.enclose(*step));
        let field = if line.role.is_empty() { path.to_string() } else { format!("{path} ({})", line.role) };
        log.rows.push(ExplanationRow {
            bytes: line.bytes,
            mask: line.mask.map(Vec::from),
            lsb_first: line.lsb_first,
            field,
            value,
        });
    }

    fn describe(self, value: &dyn Debug) {
        let name = abridged(value);
        match self.log.borrow_mut().rows.last_mut() {
            Some(row) if row.value.is_empty() => row.value = name,
            Some(row) if row.value != name && format!("Some({})", row.value) != name => {
                row.value = format!("{} = {name}", row.value);
            }
            _ => {}
        }
    }

    fn label(self, role: &'static str) {
        if let Some(row) = self.log.borrow_mut().rows.last_mut() {
            row.field = format!("{} ({role})", row.field);
        }
    }
}
