//! The queries that the example servers answer.

use super::tables::{Column, ORDERS, WIDE, WIDE_LONG};

/// What to tell a client whose query is none of [`Query`]'s.
pub const SUPPORTED: &str =
    "this server only answers `select * from wide`, `select * from wide_long` and `select * from orders limit N`";

/// `select * from TABLE [limit N]`
pub struct Select<'a> {
    /// As it was written, with any quotes.
    pub table: &'a [u8],
    pub limit: Option<Limit>,
}

/// A query of the made-up tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// `select * from wide`
    Wide,
    /// `select * from wide_long`
    WideLong,
    /// `select * from orders limit ...`
    Orders(Limit),
}

/// What follows `limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// A number, at most `i64::MAX`.
    Rows(u64),
    /// A prepared statement's only parameter.
    Parameter,
}

impl<'a> Select<'a> {
    /// Recognises a query in any letter case and spacing, with or without the semicolon. `placeholder` is how the
    /// dialect spells the first parameter: `$1` or `?`.
    pub fn parse(sql: &'a [u8], placeholder: &str) -> Option<Self> {
        let mut words = words(statement(sql));
        for keyword in ["select", "*", "from"] {
            words.next().filter(|word| is(word, keyword))?;
        }
        let table = words.next()?;
        let limit = match words.next() {
            None => None,
            Some(word) if is(word, "limit") => Some(match words.next()? {
                limit if is(limit, placeholder) => Limit::Parameter,
                limit => Limit::Rows(parse_limit(limit)?),
            }),
            Some(_) => return None,
        };
        words.next().is_none().then_some(Self { table, limit })
    }
}

impl Query {
    /// Recognises a [`Select`] of one of the three tables.
    pub fn parse(sql: &[u8], placeholder: &str) -> Option<Self> {
        let Select { table, limit } = Select::parse(sql, placeholder)?;
        match limit {
            None if is(table, "wide") => Some(Self::Wide),
            None if is(table, "wide_long") => Some(Self::WideLong),
            Some(limit) if is(table, "orders") => Some(Self::Orders(limit)),
            _ => None,
        }
    }

    /// The name of the table that it reads.
    pub fn table(self) -> &'static str {
        match self {
            Self::Wide => "wide",
            Self::WideLong => "wide_long",
            Self::Orders(_) => "orders",
        }
    }

    /// The columns of its result.
    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::Wide => &WIDE,
            Self::WideLong => &WIDE_LONG,
            Self::Orders(_) => &ORDERS,
        }
    }

    /// Whether it needs a parameter before it can run.
    pub fn has_parameter(self) -> bool {
        self == Self::Orders(Limit::Parameter)
    }
}

/// `sql` without the white space around it and the semicolons after it.
pub fn statement(sql: &[u8]) -> &[u8] {
    let end = sql.iter().rposition(|&byte| byte != b';' && !byte.is_ascii_whitespace()).map_or(0, |last| last + 1);
    sql[..end].trim_ascii_start()
}

/// Splits `sql` at the white space outside double quotes and backticks.
fn words(sql: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut open_quote = None;
    let is_gap = move |&byte: &u8| {
        match open_quote {
            None if matches!(byte, b'"' | b'`') => open_quote = Some(byte),
            Some(quote) if quote == byte => open_quote = None,
            _ => {}
        }
        open_quote.is_none() && byte.is_ascii_whitespace()
    };
    sql.split(is_gap).filter(|word| !word.is_empty())
}

/// The first five words of `sql` in lower case, with a space between them: enough to tell short commands apart.
pub fn lowercase_words(sql: &[u8]) -> String {
    let words: Vec<_> = words(sql).take(5).map(String::from_utf8_lossy).collect();
    words.join(" ").to_ascii_lowercase()
}

fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}

/// A row count in decimal digits, from 0 to `i64::MAX`.
pub fn parse_limit(digits: &[u8]) -> Option<u64> {
    std::str::from_utf8(digits).ok()?.parse::<i64>().ok()?.try_into().ok()
}
