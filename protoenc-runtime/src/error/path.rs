//! The path from a message to the field that failed.

use core::fmt;

/// The names of a derived type's sites, each followed by a space. The type's own comes first.
// The double reference keeps it to one register.
pub type Names = &'static &'static str;

/// A place in a derived type: `Type`, `Type.field`, `Type::Variant` or `Type::Variant.field`.
///
/// Generated code names one by its number, which takes far less flash than a string of its own would.
#[derive(Clone, Copy)]
pub struct Site {
    pub(crate) names: Names,
    pub(crate) number: u16,
}

impl Site {
    pub(crate) const NONE: Self = Self::whole(&"");

    /// The type itself.
    #[inline]
    pub(crate) const fn first(names: Names) -> Self {
        Self { names, number: 0 }
    }

    /// A name that a user gives, which may have spaces.
    #[inline]
    pub(super) const fn whole(name: Names) -> Self {
        Self { names: name, number: u16::MAX }
    }

    fn name(self) -> &'static str {
        self.names.split(' ').nth(self.number.into()).unwrap_or(self.names)
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    Site(Site),
    Index(usize),
}

/// Where an error happened, printed like `Bind.params[3]`.
///
/// Without the `alloc` feature it keeps only the innermost field.
#[derive(Clone)]
pub struct FieldPath(Steps);

#[cfg(not(feature = "alloc"))]
#[derive(Clone)]
struct Steps(Option<Site>);

#[cfg(not(feature = "alloc"))]
impl Steps {
    const NONE: Self = Self(None);

    #[inline]
    fn push(&mut self, step: Step) {
        if let (None, Step::Site(site)) = (self.0, step) {
            self.0 = Some(site);
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = Step> {
        self.0.map(Step::Site).into_iter()
    }
}

/// Innermost first, since a path grows while the failure unwinds. The first four fields, each with one small index,
/// need no allocation.
#[cfg(feature = "alloc")]
#[derive(Clone)]
struct Steps {
    // Not `Step`s, which are larger, and whose spare values would compete with `Failed` for the tag of a `Result`.
    names: [Option<Names>; 4],
    numbers: [u16; 4],
    /// The index after each site, plus one.
    indexes: [u16; 4],
    #[allow(clippy::box_collection, reason = "it keeps errors small")]
    outer: Option<alloc::boxed::Box<alloc::vec::Vec<Step>>>,
    failed: Failed,
}

/// Where a `Result` keeps its tag. It is a whole word, since the optimiser loses track of a byte that shares one.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy)]
#[repr(usize)]
enum Failed {
    Yes = 1,
}

#[cfg(feature = "alloc")]
impl Steps {
    const NONE: Self = Self { names: [None; 4], numbers: [0; 4], indexes: [0; 4], outer: None, failed: Failed::Yes };

    fn push(&mut self, step: Step) {
        // An index waits in the first free slot for the site around it.
        let free = self.names.iter().position(Option::is_none).filter(|_| self.outer.is_none());
        match (free, step) {
            (Some(slot), Step::Site(site)) => (self.names[slot], self.numbers[slot]) = (Some(site.names), site.number),
            (Some(slot), Step::Index(index @ ..0xffff)) if self.indexes[slot] == 0 => {
                self.indexes[slot] = index as u16 + 1;
            }
            _ => self.outer.get_or_insert_default().push(step),
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = Step> {
        let slots = (0..self.names.len()).flat_map(|slot| {
            let site = self.names[slot].map(|names| Step::Site(Site { names, number: self.numbers[slot] }));
            [self.indexes[slot].checked_sub(1).map(|index| Step::Index(index.into())), site]
        });
        slots.flatten().chain(self.outer.iter().flat_map(|outer| outer.iter().copied()))
    }
}

impl FieldPath {
    pub(crate) const EMPTY: Self = Self(Steps::NONE);

    /// Adds the step that encloses the ones so far.
    #[inline]
    pub(crate) fn enclose(&mut self, step: Step) {
        self.0.push(step);
    }

    /// The optimiser cannot see that an error from a cold function makes a `Result` an `Err`, so it merges that path
    /// with the successful one and tests again. Writing the `Result`'s tag anew tells it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn mark(&mut self) {
        #[cfg(feature = "alloc")]
        {
            self.0.failed = Failed::Yes;
        }
    }

    /// Each step as a name or an index, innermost first.
    fn steps(&self) -> impl DoubleEndedIterator<Item = Result<&'static str, usize>> {
        self.0.iter().map(|step| match step {
            Step::Site(site) => Ok(site.name()),
            Step::Index(index) => Err(index),
        })
    }

    /// What is printed of each step, outermost first. Only the first keeps the name of its type.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Result<&'static str, usize>> {
        let inner = |name: &'static str| name.trim_start_matches(|next| next != ':' && next != '.');
        self.steps().rev().enumerate().map(move |(depth, step)| if depth == 0 { step } else { step.map(inner) })
    }

    /// The innermost place with its own type's name, such as `Field.name`. `None` for an error that no derived type
    /// has passed on yet.
    pub fn innermost(&self) -> Option<&'static str> {
        self.steps().find_map(Result::ok)
    }

    /// Starts an error message: the path, and the innermost type where the path does not show it.
    pub(super) fn introduce(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.innermost() {
            _ if self.0.iter().next().is_none() => Ok(()),
            Some(name) if self.steps().flatten().any(|outer| outer != name) => write!(f, "{self} ({name}): "),
            _ => write!(f, "{self}: "),
        }
    }
}

impl PartialEq for FieldPath {
    fn eq(&self, other: &Self) -> bool {
        self.steps().eq(other.steps())
    }
}

impl Eq for FieldPath {}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().try_for_each(|part| match part {
            Ok(name) => f.write_str(name),
            Err(index) => write!(f, "[{index}]"),
        })
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
