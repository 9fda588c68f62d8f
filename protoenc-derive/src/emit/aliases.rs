//! Short names for what generated code repeats: numbers for the sites that errors name, and aliases for the codecs that
//! are all in their types.

use std::collections::HashMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::code::Code;
use super::{Emitter, local};
use crate::model::Timing;
use crate::tokens::{is_generic, mentions_lifetime};

#[derive(Default)]
pub struct Aliases {
    /// The type itself comes first. Both derives make the same list, so a program keeps one copy.
    sites: Vec<String>,
    site_numbers: HashMap<String, usize>,
    codecs: Vec<TokenStream>,
    /// The parts and prefixes that have an alias, told apart by their addresses.
    codec_numbers: HashMap<*const (), usize>,
}

fn address<T>(owner: &T) -> *const () {
    std::ptr::from_ref(owner).cast()
}

impl Aliases {
    pub(super) fn of(emitter: Emitter<'_>) -> Self {
        let (mut aliases, mut by_text, generics) = (Self::default(), HashMap::new(), &emitter.layout.generics);
        aliases.add_site(&emitter.name());
        for body in emitter.layout.bodies() {
            aliases.add_site(&body.site);
            body.fields.iter().for_each(|field| aliases.add_site(&field.site));
            let fields = emitter.over(body).probe();
            let parts =
                body.parts.iter().filter_map(|part| Some((address(part), fields.codec(part.codec()?, part.field))));
            let prefixes = body.computed.iter().filter(|own| own.timing == Timing::Prefix);
            let prefixes =
                prefixes.filter_map(|own| Some((address(own), fields.prefix(&own.int, own.source.options()?))));
            for (owner, Code { ty, .. }) in prefixes.chain(parts).filter(|(_, code)| code.is_constant()) {
                let number = *by_text.entry(ty.to_string()).or_insert_with(|| {
                    (!is_generic(&ty, generics) && !mentions_lifetime(&ty, generics)).then(|| {
                        aliases.codecs.push(ty);
                        aliases.codecs.len() - 1
                    })
                });
                aliases.codec_numbers.extend(number.map(|number| (owner, number)));
            }
        }
        aliases
    }

    fn add_site(&mut self, site: &str) {
        if !self.site_numbers.contains_key(site) {
            self.site_numbers.insert(site.into(), self.sites.len());
            self.sites.push(site.into());
        }
    }

    /// The number of a site in `__SITES`. Beyond the numbers that there are, errors name only the type.
    pub fn site(&self, site: &str) -> Literal {
        Literal::usize_unsuffixed(
            self.site_numbers.get(site).copied().filter(|number| *number < u16::MAX.into()).unwrap_or(0),
        )
    }

    /// The alias for the codec of a part or a prefix.
    pub fn codec<T>(&self, owner: &T) -> Option<Code> {
        let name = local("Codec", *self.codec_numbers.get(&address(owner))?);
        Some(Code::constant(quote!(#name)))
    }

    pub fn declarations(&self) -> TokenStream {
        let (names, types) = ((0..self.codecs.len()).map(|index| local("Codec", index)), &self.codecs);
        // Each codegen unit gets a copy, and the linker merges only strings that end in a NUL.
        let sites = self.sites.join(" ") + " \0";
        quote!(const __SITES: __p::Names = &#sites; #(type #names = #types;)*)
    }
}
