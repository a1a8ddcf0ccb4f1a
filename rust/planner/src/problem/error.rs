//! Why a problem is refused, and where.

use std::fmt;

use crate::wording::shorten;

/// Why a problem cannot be read or built. It displays as the place, the cause and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The line and column in the file, each from 1, if the fault lies at one place in a file.
    pub position: Option<(usize, usize)>,
    /// The key at fault, such as `actions[1].requires[0]`; empty if the whole file is.
    pub path: String,
    /// The cause and the likely fix.
    pub message: String,
}

impl Error {
    pub(super) fn new(path: KeyPath<'_>, message: impl Into<String>) -> Self {
        Self { position: None, path: path.to_string(), message: message.into() }
    }

    /// Places it just after `before`, which is the text that the file starts with.
    pub(super) fn after(self, before: &str) -> Self {
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            position: Some((before.matches('\n').count() + 1, line.chars().count() + 1)),
            ..self
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A path into the file, which costs nothing until an error spells it.
#[derive(Clone, Copy, Debug)]
pub(super) enum KeyPath<'a> {
    File,
    Key(&'a KeyPath<'a>, &'a str),
    Index(&'a KeyPath<'a>, usize),
}

impl<'a> KeyPath<'a> {
    pub fn top(key: &'a str) -> Self {
        Self::Key(&KeyPath::File, key)
    }

    pub fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }
}

impl fmt::Display for KeyPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Key(Self::File, key) => f.write_str(&shorten(key)),
            Self::Key(parent, key) => write!(f, "{parent}.{}", shorten(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
