//! Collects mistakes, so that all are reported together.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

// Lowering finds these two mistakes where the attributes show them. Generated assertions find the other cases.

pub const UNREACHABLE: &str = "this variant can never be decoded, since an earlier one matches all of its bytes: give \
                               the enum a `tag_type`, or each variant its own `magic` or `when`";

pub const AFTER_REST: &str = "a `rest` field takes all other bytes, so the size of what follows it must be fixed, or \
                              given by earlier fields: move this before it, or give the `rest` field a `len`";

#[derive(Default)]
pub struct Errors {
    errors: RefCell<Vec<syn::Error>>,
    /// While set, mistakes are dropped: they are probably consequences of one that has been reported.
    muted: Cell<bool>,
}

impl Errors {
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn push(&self, error: syn::Error) {
        if !self.muted.get() {
            self.errors.borrow_mut().push(error);
        }
    }

    pub fn count(&self) -> usize {
        self.errors.borrow().len()
    }

    pub fn is_muted(&self) -> bool {
        self.muted.get()
    }

    /// Runs `step`, and drops its mistakes if `muted`.
    pub fn muted_if<T>(&self, muted: bool, step: impl FnOnce() -> T) -> T {
        let before = self.muted.replace(muted || self.muted.get());
        let result = step();
        self.muted.set(before);
        result
    }

    pub fn into_tokens(self) -> Option<TokenStream> {
        let errors = self.errors.into_inner();
        (!errors.is_empty()).then(|| errors.iter().map(syn::Error::to_compile_error).collect())
    }
}

/// "a, b or c".
pub fn choices(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let scored = candidates.into_iter().map(|candidate| (edit_distance(word, candidate), candidate));
    scored
        .filter(|(distance, _)| *distance <= word.len().max(3) / 3)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, best)| best)
}

/// Counts a swap of neighbours as one edit.
fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut table: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let replace = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            table[i][j] = replace.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            if i > 1 && j > 1 && (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]) {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
    }
    table[a.len()][b.len()]
}
