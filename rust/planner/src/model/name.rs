//! Names, which are interned, and text values, which are not.
//!
//! A name lasts for good, unless it has only been leased. A game may make up fact names without end,
//! so those are leased. A number is not used again, so a name that outlives its lease matches nothing.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The name of a fact, a group or a script function.
///
/// Names order by when the process first met them, so that order must never pick a plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

enum Spelling {
    Lasting(&'static str),
    /// With the number of its leases.
    Leased(Arc<str>, u32),
}

#[derive(Default)]
struct Interner {
    names: FxHashMap<Arc<str>, Name>,
    spellings: FxHashMap<Name, Spelling>,
    /// The other ways in which names may be written.
    variants: FxHashMap<Name, Vec<&'static str>>,
    last: u32,
}

static INTERNER: LazyLock<RwLock<Interner>> = LazyLock::new(RwLock::default);

impl Interner {
    fn lease(&mut self, text: &str) -> Name {
        let name = self.names.get(text).copied().unwrap_or_else(|| {
            while self.spellings.contains_key(&Name(self.last)) {
                self.last = self.last.wrapping_add(1);
            }
            let (name, text) = (Name(self.last), Arc::<str>::from(text));
            self.last = self.last.wrapping_add(1);
            self.spellings.insert(name, Spelling::Leased(text.clone(), 0));
            self.names.insert(text, name);
            name
        });
        if let Some(Spelling::Leased(_, leases)) = self.spellings.get_mut(&name) {
            *leases += 1;
        }
        name
    }

    fn keep(&mut self, name: Name) -> &'static str {
        let Some(spelling) = self.spellings.get_mut(&name) else { return "" };
        let text = match spelling {
            Spelling::Lasting(text) => text,
            Spelling::Leased(text, _) => &*Box::leak(Box::<str>::from(&**text)),
        };
        *spelling = Spelling::Lasting(text);
        text
    }
}

impl Name {
    /// The name spelt `text`.
    pub fn new(text: &str) -> Self {
        let name = Self::intern(text);
        if !text.is_ascii() {
            for variant in [text, &text.nfd().collect::<String>()] {
                if name.spellings().all(|known| known != variant) {
                    INTERNER
                        .write()
                        .variants
                        .entry(name)
                        .or_default()
                        .push(Box::leak(variant.into()));
                }
            }
        }
        name
    }

    fn intern(text: &str) -> Self {
        Self::existing(text).filter(|it| it.is_lasting()).unwrap_or_else(|| {
            let mut interner = INTERNER.write();
            let name = interner.lease(&composed(text));
            interner.keep(name);
            name
        })
    }

    /// The name spelt `text`, until [`Self::release`] is called, unless something makes it last.
    pub fn lease(text: &str) -> Self {
        INTERNER.write().lease(&composed(text))
    }

    /// Ends one lease.
    pub fn release(self) {
        let Interner { names, spellings, .. } = &mut *INTERNER.write();
        if let Some(Spelling::Leased(text, leases)) = spellings.get_mut(&self) {
            *leases -= 1;
            if *leases == 0 {
                names.remove(&**text);
                spellings.remove(&self);
            }
        }
    }

    /// Whether it is more than leased.
    pub fn is_lasting(self) -> bool {
        self.lasting().is_some()
    }

    /// Its spelling, if it is more than leased.
    pub fn lasting(self) -> Option<&'static str> {
        match INTERNER.read().spellings.get(&self)? {
            Spelling::Lasting(text) => Some(text),
            Spelling::Leased(..) => None,
        }
    }

    /// The name spelt `text`, if anything has used it.
    pub fn existing(text: &str) -> Option<Self> {
        INTERNER.read().names.get(&*composed(text)).copied()
    }

    /// Its spelling, its decomposed one, and any other that it was given in. An engine may take
    /// these for different names.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        let variants = INTERNER.read().variants.get(&self).cloned();
        std::iter::once(self.as_str()).chain(variants.into_iter().flatten())
    }

    /// Its spelling. This makes it last, which displaying it does not.
    pub fn as_str(self) -> &'static str {
        self.lasting().unwrap_or_else(|| INTERNER.write().keep(self))
    }
}

/// Editors write `é` as one character or as two, and both look the same.
fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leased = match INTERNER.read().spellings.get(self) {
            Some(Spelling::Leased(text, _)) => Some(text.clone()),
            _ => None,
        };
        f.write_str(leased.as_deref().unwrap_or_else(|| self.as_str()))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

/// Shared, immutable text. It is one pointer wide, which keeps a value to 16 bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(Arc<String>);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Arc::new(text.to_owned()))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
