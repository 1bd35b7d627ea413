//! Finds the cases that are closest to a text which no trigger fires on. Rare words count most.

mod terms;

use foldhash::HashMap;

use super::Catalogue;
use super::format::{Case, Rule, prose};
use crate::source::{Order, StrExt, threads};
use terms::{Kind, Term, each_term};

/// Only the start of a longer text is compared.
const QUERY_BYTES: usize = 1500;
const SLOTS: usize = 1 << 15;

/// For each term, the cases that have it.
#[derive(Debug)]
pub(super) struct Index {
    /// The places of each case's rule, and of the case in it.
    cases: Vec<(usize, usize)>,
    /// By a term's last bits, one more than the place of the latest posting, or zero.
    slots: Vec<u32>,
    postings: Vec<Posting>,
}

/// A term of a case.
#[derive(Debug)]
struct Posting {
    term: Term,
    /// Its place among the cases.
    case: u32,
    /// How telling the term is there, in tenths.
    weight: u8,
    /// What its slot held before.
    earlier: u32,
}

/// A case, and how close it is.
pub(crate) struct Close {
    pub rule: usize,
    pub case: usize,
    pub score: f32,
    /// The share of the text's known words that the case has, by their weight.
    pub share: f32,
    /// How rare those words are together. Two common ones say nothing.
    pub rarity: f32,
    /// How many words, and how many pairs of words in a row, it has in common with the text.
    pub common: (usize, usize),
}

impl Index {
    /// With `texts`, it is made sooner, and serves only for those.
    pub fn of(catalogue: &Catalogue, texts: Option<&[&str]>) -> Self {
        let mut is_wanted = vec![texts.is_none(); SLOTS];
        for (term, _) in texts.into_iter().flatten().flat_map(|text| terms_in(text)) {
            is_wanted.get_mut(term as usize % SLOTS).into_iter().for_each(|is_wanted| *is_wanted = true);
        }
        let places = 0..catalogue.contents.rules.len();
        let terms_at = |place| catalogue.rule(place).map(|rule| terms_of(rule, &is_wanted)).unwrap_or_default();
        let mut index = Self { cases: Vec::new(), slots: vec![0; SLOTS], postings: Vec::new() };
        for (place, cases) in threads::map(places, terms_at).into_iter().enumerate() {
            for (case, terms) in cases {
                terms.into_iter().for_each(|(term, weight)| index.add(term, index.cases.len() as u32, weight));
                index.cases.push((place, case));
            }
        }
        index
    }

    /// A term that a case has twice keeps its first weight.
    fn add(&mut self, term: Term, case: u32, weight: u8) {
        let is_known = self.sharing_slot(term).take_while(|it| it.case == case).any(|it| it.term == term);
        if let Some(slot) = self.slots.get_mut(term as usize % SLOTS).filter(|_| !is_known) {
            self.postings.push(Posting { term, case, weight, earlier: *slot });
            *slot = self.postings.len() as u32;
        }
    }

    /// The latest first.
    fn sharing_slot(&self, term: Term) -> impl Iterator<Item = &Posting> {
        let posting = |place: &u32| self.postings.get((*place as usize).checked_sub(1)?);
        let latest = self.slots.get(term as usize % SLOTS).and_then(posting);
        std::iter::successors(latest, move |later| posting(&later.earlier))
    }

    /// The closest first.
    pub fn closest(&self, text: &str) -> Vec<Close> {
        let (mut found, mut whole) = (HashMap::<u32, Close>::default(), 0.0);
        for (term, kind) in terms_in(text) {
            let postings: Vec<&Posting> = self.sharing_slot(term).filter(|it| it.term == term).collect();
            // A word that no case has is most often a name, so it counts little against them.
            let rarity =
                if postings.is_empty() { 2.0 } else { (1.0 + self.cases.len() as f32 / postings.len() as f32).ln() };
            let of_word = if kind == Kind::Word { rarity } else { 0.0 };
            whole += of_word;
            for &Posting { case: number, weight, .. } in postings {
                let (rule, case) = self.cases.get(number as usize).copied().unwrap_or_default();
                let close = found.entry(number).or_insert(Close {
                    rule,
                    case,
                    score: 0.0,
                    share: 0.0,
                    rarity: 0.0,
                    common: (0, 0),
                });
                close.score += rarity * f32::from(weight) / if kind == Kind::Word { 10.0 } else { 20.0 };
                close.rarity += of_word;
                *if kind == Kind::Word { &mut close.common.0 } else { &mut close.common.1 } += 1;
            }
        }
        let mut all: Vec<Close> = found.into_values().map(|one| Close { share: one.rarity / whole, ..one }).collect();
        all.order_by(|left, right| {
            right.score.total_cmp(&left.score).then((left.rule, left.case).cmp(&(right.rule, right.case)))
        });
        all
    }
}

/// Each once.
fn terms_in(text: &str) -> Vec<(Term, Kind)> {
    let mut terms = Vec::new();
    each_term(text.part(..text.floor_char_boundary(QUERY_BYTES)), &mut |term, kind| {
        terms.extend(Some((term, kind)).filter(|new| !terms.contains(new)));
    });
    terms
}

/// The place of each case, with those of its terms whose slot `is_wanted`, and their weights.
fn terms_of(rule: &Rule, is_wanted: &[bool]) -> Vec<(usize, Vec<(Term, u8)>)> {
    let of_case = |(place, case)| {
        let mut terms = Vec::new();
        for (text, weight) in texts(rule, case) {
            for part in prose::parts(text) {
                if let prose::Part::Text(words) = part {
                    each_term(words, &mut |term, _| {
                        if is_wanted.get(term as usize % SLOTS) == Some(&true) {
                            terms.push((term, weight));
                        }
                    });
                }
            }
        }
        (place, terms)
    };
    rule.case.iter().enumerate().filter(|(_, case)| !case.guess).map(of_case).collect()
}

/// The most telling first.
fn texts<'r>(rule: &'r Rule, case: &'r Case) -> Vec<(&'r str, u8)> {
    let cues = case.trigger.iter().flat_map(|it| it.patterns.iter().chain(it.codes.iter()).chain(it.reasons.iter()));
    let telling = cues.chain(case.title.last().map(|title| &title.text));
    let about = [(&rule.id, 7), (&rule.summary, 7), (&case.id, 6)];
    let why = case.why.iter().map(|why| &why.text).chain(case.candidate.iter().map(|it| &it.why));
    let all = telling.map(|text| (text, 10)).chain(about).chain(why.map(|text| (text, 3)));
    all.chain(case.keywords.iter().map(|text| (text, 16))).map(|(text, weight)| (text.as_str(), weight)).collect()
}
