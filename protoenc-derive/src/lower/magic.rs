//! `magic`: bytes, or a number in the byte order around it.

use syn::{Lit, UnOp};

use super::Lowering;
use crate::expr;
use crate::model::{Bytes, Codec, Order};

const NO_WIDTH: &str = "a number for a magic needs a suffix that gives its width in whole bytes, as in `0xcafeu16`";

/// The big-endian bytes of a literal number, or what is wrong with it. `None` for any other expression.
fn number(written: &syn::Expr) -> Option<Result<Vec<u8>, &'static str>> {
    let (is_negative, magnitude) = match expr::bare(written) {
        syn::Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => (true, expr::bare(expr)),
        magnitude => (false, magnitude),
    };
    let syn::Expr::Lit(syn::ExprLit { lit, .. }) = magnitude else { return None };
    let (digits, suffix) = match lit {
        Lit::Byte(byte) => (byte.value().to_string(), "u8"),
        Lit::Int(int) => (int.base10_digits().into(), int.suffix()),
        Lit::Float(float) => (float.base10_digits().into(), float.suffix()),
        _ => return None,
    };
    let text = if is_negative { format!("-{digits}") } else { digits };
    let bits = suffix.get(1..).and_then(|bits| bits.parse::<u32>().ok());
    let Some(bits) = bits.filter(|bits| bits % 8 == 0 && (8..=128).contains(bits)) else { return Some(Err(NO_WIDTH)) };
    let value = match (&suffix[..1], bits) {
        ("u", _) => text.parse::<u128>().ok().filter(|value| value >> (bits - 1) <= 1),
        ("i", _) => {
            text.parse::<i128>().ok().filter(|value| matches!(value >> (bits - 1), -1 | 0)).map(|value| value as u128)
        }
        ("f", 32) => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        ("f", 64) => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        _ => return Some(Err(NO_WIDTH)),
    };
    let bytes = value.map(|value| value.to_be_bytes()[16 - bits as usize / 8..].to_vec());
    Some(bytes.ok_or("this number does not fit the type of its suffix: use a wider one"))
}

impl Lowering<'_> {
    pub(super) fn magic(&self, written: &syn::Expr, order: &Order) -> Codec {
        let big = match number(written) {
            None => return Codec::Magic(self.bytes(written)),
            Some(Ok(bytes)) => bytes,
            Some(Err(message)) => {
                self.errors.at(written, message);
                Vec::new()
            }
        };
        let little: Vec<_> = big.iter().rev().copied().collect();
        Codec::Magic(match order {
            _ if big.len() <= 1 => Bytes::Literal(big),
            Order::Missing => {
                self.missing_order(written);
                Bytes::Literal(big)
            }
            Order::Big => Bytes::Literal(big),
            Order::Little => Bytes::Literal(little),
            Order::Native => {
                let [big, little] = [big, little].map(|bytes| proc_macro2::Literal::byte_string(&bytes));
                let bytes = syn::parse_quote!(if ::core::cfg!(target_endian = "big") { #big } else { #little });
                Bytes::Carried(self.carry(&bytes, true))
            }
            Order::Runtime(_) | Order::Flowing(..) => {
                return Codec::OrderedMagic(Bytes::Literal(big), Bytes::Literal(little), order.clone());
            }
        })
    }
}
