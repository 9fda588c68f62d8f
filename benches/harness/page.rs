//! Markdown tables, and their places in the docs.

use std::ops::Range;
use std::path::Path;
use std::{fmt, fs};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the benchmarks are inside the repository")
}

/// `value` to three significant digits, or all of its whole digits in groups.
pub fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => {
            let mut text = format!("{value:.0}");
            for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
                text.insert(at, ',');
            }
            text
        }
    }
}

/// A table that is padded to read well in a terminal too.
pub struct Table {
    labels: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// The columns of `labels` come first and are aligned left; those of `figures` are aligned right.
    pub fn new(labels: &[&str], figures: &[&str]) -> Self {
        Self { labels: labels.len(), rows: vec![labels.iter().chain(figures).map(|&head| head.into()).collect()] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(2, usize::max);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        for (index, row) in self.rows.iter().enumerate() {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if column < self.labels { write!(f, "| {cell:<width$} ") } else { write!(f, "| {cell:>width$} ") }?;
            }
            writeln!(f, "|")?;
            if index == 0 {
                for (column, &width) in widths.iter().enumerate() {
                    write!(f, "| {:->width$} ", if column < self.labels { "-" } else { ":" })?;
                }
                writeln!(f, "|")?;
            }
        }
        Ok(())
    }
}

/// A Markdown file whose generated sections lie between `<!-- begin NAME -->` and `<!-- end NAME -->`.
#[derive(Clone, Copy)]
pub struct Page(&'static str);

impl Page {
    pub const PERFORMANCE: Self = Self("docs/performance.md");
    pub const README: Self = Self("README.md");

    pub fn replace(self, section: &str, text: &str) {
        let (mut page, inside) = self.find(section);
        page.replace_range(inside, &format!("\n\n{text}\n"));
        fs::write(repository().join(self.0), page).unwrap_or_else(|error| panic!("{}: {error}", self.0));
    }

    /// The cells of the row that starts with `label`, in the table that `section` holds now.
    pub fn row(self, section: &str, label: &str) -> Option<Vec<String>> {
        let (page, inside) = self.find(section);
        let cells = |line: &str| line.trim_matches('|').split('|').map(|cell| cell.trim().into()).collect();
        page[inside].lines().map(cells).find(|row: &Vec<String>| row[0] == label)
    }

    /// The whole page, and the part of it between the markers of `section`.
    fn find(self, section: &str) -> (String, Range<usize>) {
        let page = fs::read_to_string(repository().join(self.0)).unwrap_or_else(|error| panic!("{}: {error}", self.0));
        let (begin, end) = (format!("<!-- begin {section} -->"), format!("<!-- end {section} -->"));
        let start = page.find(&begin).map(|at| at + begin.len());
        let inside = start.and_then(|start| Some(start..start + page[start..].find(&end)?));
        (page, inside.unwrap_or_else(|| panic!("{} lacks {begin} or {end}", self.0)))
    }
}
