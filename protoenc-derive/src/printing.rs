//! Tokens as the text that a person would write, for messages and documentation.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

/// A type or a path, in which `<` and `>` are brackets.
pub fn text(tokens: &dyn ToTokens) -> String {
    print(tokens.to_token_stream(), true)
}

pub fn expression(tokens: &dyn ToTokens) -> String {
    print(tokens.to_token_stream(), false)
}

/// Whether a word ends an operand, so that an operator after it is a binary one.
fn is_operand(word: &str) -> bool {
    let is_lifetime = word.starts_with('\'') && !word.ends_with('\'');
    !is_lifetime
        && !["if", "else", "match", "in", "as", "mut"].contains(&word)
        && word.ends_with(|last: char| last.is_alphanumeric() || "_)]}\"'?".contains(last))
}

fn print(tokens: TokenStream, is_type: bool) -> String {
    let (mut text, mut last, mut glued, mut depth) = (String::new(), String::new(), true, 0);
    for word in words(tokens, is_type) {
        let after_operand = is_operand(&last);
        let (tight_before, tight_after) = match word.as_str() {
            "<" if is_type || last == "::" || depth > 0 => {
                depth += 1;
                (true, true)
            }
            ">" if depth > 0 => {
                depth -= 1;
                (true, false)
            }
            "." | ".." | "..=" | "::" => (after_operand || last == ">", true),
            "," | ";" | ":" | "?" => (true, false),
            "!" => (after_operand, true),
            "*" | "&" | "-" => (false, !after_operand),
            _ => (word.starts_with(['(', '[']) && (after_operand || (last == ">" && !text.ends_with(" >"))), false),
        };
        if !glued && !tight_before {
            text.push(' ');
        }
        text.push_str(&word);
        (last, glued) = (word, tight_after);
    }
    text
}

/// Identifiers, literals, whole operators and whole groups.
fn words(tokens: TokenStream, is_type: bool) -> Vec<String> {
    let (mut words, mut joined) = (Vec::<String>::new(), false);
    for token in tokens {
        let word = match &token {
            TokenTree::Group(group) => {
                let inside = print(group.stream(), is_type);
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inside})"),
                    Delimiter::Bracket => format!("[{inside}]"),
                    Delimiter::Brace => format!("{{ {inside} }}"),
                    Delimiter::None => inside,
                }
            }
            TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_) => token.to_string(),
        };
        match words.last_mut() {
            Some(last) if joined => last.push_str(&word),
            _ => words.push(word),
        }
        joined = matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    }
    words
}
