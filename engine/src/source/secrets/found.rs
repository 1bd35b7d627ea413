//! What a search has found so far.

use std::ops::Range;

use foldhash::HashSet;

use super::looks;
use crate::source::stand_in::MASK;
use crate::source::{Order, StrExt, Text};

/// How many different secrets are also searched for where nothing marks them.
const MOST_TELLTALES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Found {
    /// In no order, and they may overlap.
    pub places: Vec<Range<usize>>,
    /// Values that are surely secret, and so can be known where an error repeats them bare.
    pub telltales: Vec<String>,
    known: HashSet<String>,
}

impl Found {
    /// A value that may be secret. It may as well be the name of a service, which must stay elsewhere.
    pub(super) fn add(&mut self, text: &str, place: Range<usize>) {
        if !["", MASK].contains(&text.part(place.clone())) {
            self.places.push(place);
        }
    }

    /// A value that is said to be secret.
    pub(super) fn add_sure(&mut self, text: &str, place: Range<usize>) {
        let value = text.part(place.clone());
        if self.telltales.len() < MOST_TELLTALES && looks::is_distinct(value) {
            self.remember(value);
        }
        self.add(text, place);
    }

    /// Takes over what was found in a rewritten part of the text.
    pub fn adopt(&mut self, other: Self, rewritten: &Text<'_>) {
        self.adopt_places(other.places, rewritten);
        other.telltales.iter().for_each(|value| self.remember(value));
    }

    pub fn adopt_places(&mut self, places: Vec<Range<usize>>, rewritten: &Text<'_>) {
        let spans = places.into_iter().map(|place| rewritten.span(place));
        self.places.extend(spans.map(|span| span.start as usize..span.end as usize));
    }

    fn remember(&mut self, value: &str) {
        if self.telltales.len() < MOST_TELLTALES && !self.known.contains(value) {
            self.known.insert(value.to_owned());
            self.telltales.push(value.to_owned());
        }
    }
}

/// In order, and joined where they overlap.
pub(crate) fn merged(mut places: Vec<Range<usize>>) -> Vec<Range<usize>> {
    places.order_by_key(|place| place.start);
    places.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = earlier.end.max(if overlaps { later.end } else { 0 });
        overlaps
    });
    places
}
