//! One file or paste, and the ways to look at a part of it.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Pages, StrExt};

#[derive(Debug, Clone)]
pub(crate) struct Source<'a> {
    pub name: String,
    pub body: Body<'a>,
}

/// The text of a source.
#[derive(Debug, Clone)]
pub enum Body<'a> {
    /// All of it, decoded.
    Whole(Cow<'a, str>),
    /// It is too large to hold without need.
    Paged(Arc<Pages>),
}

impl<'a> Source<'a> {
    pub fn new(name: impl Into<String>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), body: Body::Whole(text.into()) }
    }
}

impl<'a> Deref for Source<'a> {
    type Target = Body<'a>;

    fn deref(&self) -> &Body<'a> {
        &self.body
    }
}

impl Body<'_> {
    /// The whole characters in `range`, and the offset of the first.
    pub(crate) fn window(&self, range: Range<usize>) -> (usize, Cow<'_, str>) {
        match self {
            Self::Whole(text) => {
                let start = text.ceil_char_boundary(range.start);
                (start, text.part(start..text.floor_char_boundary(range.end)).into())
            }
            Self::Paged(pages) => {
                let mut buffer = Vec::new();
                let (start, text) = pages.read(range.clone(), &mut buffer);
                let length = text.len();
                buffer.truncate(start - range.start + length);
                buffer.drain(..(start - range.start).min(buffer.len()));
                (start, String::from_utf8(buffer).unwrap_or_default().into())
            }
        }
    }

    pub(crate) fn part(&self, range: Range<usize>) -> Cow<'_, str> {
        self.window(range).1
    }

    /// Up to `bytes` of what stands before an offset.
    pub(crate) fn before(&self, offset: u32, bytes: usize) -> Cow<'_, str> {
        self.part((offset as usize).saturating_sub(bytes)..offset as usize)
    }

    /// What follows an offset: all of it, or of a paged source as much as a line or a gap can take.
    pub(crate) fn after(&self, offset: u32) -> Cow<'_, str> {
        let end = self.whole().map_or(offset as usize + super::PAGE_BYTES, str::len);
        self.part(offset as usize..end)
    }

    /// All of it, which for a paged source is a copy.
    pub fn text(&self) -> Cow<'_, str> {
        self.part(0..self.len())
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Whole(text) => text.len(),
            Self::Paged(pages) => pages.len(),
        }
    }

    /// Nothing where it is paged.
    pub fn whole(&self) -> Option<&str> {
        if let Self::Whole(text) = self { Some(text) } else { None }
    }

    /// The same without a copy.
    pub fn borrowed(&self) -> Body<'_> {
        match self {
            Self::Whole(text) => Body::Whole(Cow::Borrowed(text)),
            Self::Paged(pages) => Body::Paged(Arc::clone(pages)),
        }
    }
}
