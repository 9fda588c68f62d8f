//! The size pass.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::calls::Pass;
use super::fields::Fields;
use super::{Emitter, inline, local, located};
use crate::model::{Computed, Hooks, Kind, PartKind, PrefixOptions, Source, Step};

impl Emitter<'_> {
    pub(super) fn size(self) -> TokenStream {
        let body = match &self.layout.kind {
            Kind::Struct(body) => {
                let (fields, size) = (self.bind_fields(body), self.over(body).size());
                quote!(#fields #size)
            }
            Kind::Enum(data) => self.enum_size(data),
        };
        let (validation, body) =
            (Self::validate_in_size(&self.layout.hooks), self.specialized(&self.layout.hooks, body));
        let start = self.start(&quote!(__sizer));
        quote!(#start #validation #body __p::Ok(()))
    }

    pub(super) fn validate_in_size(hooks: &Hooks) -> Option<TokenStream> {
        let validation = Self::validation(hooks.validate.as_ref()?, &quote!(self));
        Some(quote!(__sizer.validate(#validation)?;))
    }

    /// Declares where the type starts, if alignment needs that.
    pub(super) fn start(self, cursor: &TokenStream) -> Option<TokenStream> {
        let aligns = self.layout.bodies().iter().any(|body| body.aligns());
        aligns.then(|| quote!(let __start = #cursor.mark();))
    }
}

impl Fields<'_> {
    pub fn size(self) -> TokenStream {
        let (head, steps) = (self.head(&quote!(__sizer)), self.steps(&self.body.plan, false));
        let guard = self.two_pass(&quote!(__sizer));
        quote!(#guard #head #steps)
    }

    /// Insists on both passes if an expression could change the size between them, so that this is always an error.
    pub fn two_pass(self, cursor: &TokenStream) -> Option<TokenStream> {
        let may_vary = self.body.expressions().iter().any(|(expr, only_checks)| expr.may_vary && !only_checks);
        may_vary.then(|| quote!(#cursor.two_pass()?;))
    }

    /// Takes steps of the plan: as the size pass itself, or `ahead` of the writing in the write pass.
    pub fn steps(self, steps: &[Step], ahead: bool) -> TokenStream {
        let mut pending: Vec<_> = (0..self.body.fields.len()).filter(|field| self.body.needs_step(*field)).collect();
        let inline = inline();
        // Runs code that uses `__sizer` and gives a `Result`.
        let run = |site: &str, code: TokenStream| {
            if ahead {
                quote!(__out.at(&#site).measure(#inline |__sizer| #code)?)
            } else {
                quote!({ __sizer.at(&#site); #code? })
            }
        };
        let mut code = TokenStream::new();
        for step in steps {
            let fields = Fields { pending: Some(&pending), ..self };
            code.extend(match *step {
                Step::Size(index) if self.is_summed(index, steps) => {
                    let (site, size) = (self.body.site_of(self.body.parts[index].field), local("size", index));
                    let add = fields.add(index);
                    let lap = quote!({
                        let __from = __sizer.mark();
                        #add
                        __p::Ok::<_, __p::Stop>(__sizer.mark() - __from)
                    });
                    let lap = run(site, lap);
                    quote!(let #size = #lap;)
                }
                Step::Size(_) if ahead => TokenStream::new(),
                Step::Size(index) => fields.add(index),
                Step::See(field) => match self.body.computed(field) {
                    Some(computed) => fields.compute(computed, &run),
                    None => fields.substitute(field),
                },
            });
            pending.retain(|field| *step != Step::See(*field));
        }
        code
    }

    /// Whether another of `steps` needs the size of this part.
    fn is_summed(self, index: usize, steps: &[Step]) -> bool {
        !self.body.computed.is_empty() && steps.iter().any(|step| self.body.needs(*step).contains(&Step::Size(index)))
    }

    /// Adds the size of one part.
    fn add(self, index: usize) -> TokenStream {
        let part = &self.body.parts[index];
        if let PartKind::Bits(run) = &part.kind {
            let (site, bytes) = (self.body.site_of(part.field), Literal::u32_unsuffixed(run[0].int.bytes));
            return self.if_present(part.field, quote!(__sizer.at(&#site).add_small(#bytes)?;), None);
        }
        let add = self.encode_part(index, Pass::Size).unwrap_or_default();
        if !part.aligns() || self.body.computed.is_empty() {
            return add;
        }
        // The plan may have taken parts out of order, so the type's start is worked out from those before this one.
        let earlier = (0..index).map(|earlier| local("size", earlier));
        quote!({ let __start = __sizer.mark().wrapping_sub(__head #(+ #earlier)*); #add })
    }

    /// Declares how much an enum's magic and tag take before the body, if alignment has to know.
    pub fn head(self, cursor: &TokenStream) -> Option<TokenStream> {
        let needed = !self.body.computed.is_empty() && self.body.aligns();
        needed.then(|| quote!(let __head = #cursor.mark() - __start;))
    }

    /// Lets expressions see the default of a field that is left out, as a decoder's will.
    fn substitute(self, field: usize) -> TokenStream {
        let (own, seen, fallback) = (local("ref", field), local("seen", field), local("value", field));
        let (ty, default) = (self.seen_type(field), self.default(field));
        let absent = quote!({ #fallback = #default; &#fallback });
        let value = if self.body.fields[field].skipped {
            absent
        } else {
            self.if_present(Some(field), quote!(#own), Some(absent))
        };
        quote!(let #fallback: #ty; let #seen = #value;)
    }

    /// Gives the integer for a length or count.
    pub fn prefixed(self, computed: &Computed, options: &PrefixOptions, len: &TokenStream) -> TokenStream {
        let options =
            PrefixOptions { includes_self: options.includes_self || computed.spans_itself(), ..options.clone() };
        let (prefix, ctx) = (self.prefix(&computed.int, &options).typed_value(), self.computed_ctx(computed));
        quote!(#prefix.measured(#len, #ctx, __sizer))
    }

    /// The count that a `count_of` field stands for, where `count` counts a list.
    pub fn count(self, computed: &Computed, count: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
        match &computed.source {
            Source::Fields { fields, .. } => self.count_present(fields),
            Source::Count { list, counts_absent, .. } => {
                let count = count(self.gated_reference(*list, self.reference(*list)));
                if *counts_absent { count } else { self.if_present(Some(*list), count, Some(quote!(0))) }
            }
            _ => TokenStream::new(),
        }
    }

    fn compute(self, computed: &Computed, run: &dyn Fn(&str, TokenStream) -> TokenStream) -> TokenStream {
        let (field, ty) = (computed.field, self.seen_type(computed.field));
        let (value, seen, len) = (local("value", field), local("seen", field), local("len", field));
        let (declaration, result) = match &computed.source {
            Source::Len { options, .. } => {
                let sizes = computed.summed().map(|part| local("size", part));
                (quote!(let #len: __p::u64 = 0 #(+ #sizes)*;), self.prefixed(computed, options, &quote!(#len)))
            }
            Source::Count { options, .. } | Source::Fields { options, .. } => {
                let site = self.body.site_of(Some(field));
                let count = self.count(computed, &|list| run(site, quote!(__sizer.count(#list))));
                let count = self.if_present(Some(field), count, Some(quote!(0)));
                (quote!(let #len: __p::usize = #count;), self.prefixed(computed, options, &quote!(#len as __p::u64)))
            }
            Source::Tag(tagged) => {
                let (own, value) = (&self.body.fields[*tagged], self.gated_reference(*tagged, self.reference(*tagged)));
                (TokenStream::new(), quote_spanned!(located(&own.ty)=> __sizer.tag_of(#value)))
            }
            Source::Value(expr) => {
                let value = self.operand(expr);
                (TokenStream::new(), quote!(__sizer.computed(#value)))
            }
            Source::Checksum { .. } => return TokenStream::new(),
        };
        let result = self.if_present(Some(field), run(self.body.site_of(Some(field)), result), Some(quote!(0)));
        quote!(#declaration let #value: #ty = #result; let #seen = &#value;)
    }
}
