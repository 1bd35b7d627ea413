//! Gives each identifier one stand-in, and each stand-in to one identifier.

use foldhash::{HashMap, HashSet};

use super::StandIn;
use crate::source::StrExt;
use crate::source::stand_in::{self, Series};

#[derive(Default)]
pub(super) struct Numbering {
    given: Vec<StandIn>,
    /// For each value, its index in `given`.
    places: HashMap<String, usize>,
    /// Stand-ins that an earlier redaction gave out.
    taken: HashSet<String>,
    last: [usize; Series::COUNT],
}

impl Numbering {
    pub fn after(earlier: &[StandIn]) -> Self {
        let mut numbering = Self::default();
        for known in earlier {
            numbering.taken.insert(known.stand_in.clone());
            numbering.add(known.clone());
        }
        numbering
    }

    /// The stand-ins that `text` holds already mean other values, so none is given out again.
    pub fn reserve(&mut self, text: &str) {
        self.taken.extend(stand_in::numbered_in(text).into_iter().map(|(_, place)| text.part(place).to_owned()));
    }

    pub fn stand_in(&mut self, series: Series, value: &str) -> &str {
        let value = value.to_ascii_lowercase();
        let place = self.places.get(&value).copied().unwrap_or_else(|| {
            let stand_in = self.next(series);
            self.add(StandIn { value, stand_in })
        });
        self.given.get(place).map_or("", |given| &given.stand_in)
    }

    pub fn into_given(self) -> Vec<StandIn> {
        self.given
    }

    fn next(&mut self, series: Series) -> String {
        while let Some(last) = self.last.get_mut(series as usize) {
            *last += 1;
            let candidate = series.nth(*last);
            if *last >= series.last() || !self.taken.contains(&candidate) {
                return candidate;
            }
        }
        String::new()
    }

    fn add(&mut self, given: StandIn) -> usize {
        self.places.insert(given.value.clone(), self.given.len());
        self.given.push(given);
        self.given.len() - 1
    }
}
