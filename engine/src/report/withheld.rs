//! Keeps secrets out of a report, and stand-ins out of its fixes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::Report;
use crate::source::secrets::{self, Echoes, Found};
use crate::source::{Order, Source, Span, StrExt, Text, stand_in, threads};
use crate::{read, redact};

/// A large source is searched only in the stretches that a report quotes, and at both ends, where commands stand.
const STRETCH_BYTES: usize = 1 << 15;
const STRETCHES_AT_EACH_END: usize = 8;
const MOST_STRETCHES_AT_ENDS: usize = 128;
/// How far outside a stretch the name of a secret may stand.
const MARGIN_BYTES: usize = 1 << 12;

pub(super) struct Withheld<'s> {
    sources: &'s [Source<'s>],
    /// For each source, what Terraform marks in it.
    marked: Vec<Vec<Range<usize>>>,
    /// The secrets that are known before anything is quoted.
    telltales: Vec<String>,
    echoes: Echoes,
    /// By source and stretch.
    searched: Mutex<HashMap<(usize, usize), Found>>,
}

impl<'s> Withheld<'s> {
    pub fn new(sources: &'s [Source<'s>]) -> Self {
        let (mut marked, mut telltales, mut searched) = (Vec::new(), Vec::new(), HashMap::default());
        for (index, source) in sources.iter().enumerate() {
            // A source with such markers is never paged.
            let found = secrets::scan_markers(source.body.whole().unwrap_or(""));
            marked.push(secrets::merged(found.places));
            telltales.extend(found.telltales);
            let count = source.len().div_ceil(STRETCH_BYTES);
            let mut ends: Vec<_> =
                (0..count).filter(|at| *at < STRETCHES_AT_EACH_END || at + STRETCHES_AT_EACH_END >= count).collect();
            ends.truncate(MOST_STRETCHES_AT_ENDS.saturating_sub(searched.len()).max(1));
            for (stretch, found) in threads::at_once(ends, |stretch| (stretch, search(source, stretch))) {
                telltales.extend(found.telltales.iter().cloned());
                searched.insert((index, stretch), found);
            }
        }
        Self { sources, marked, echoes: Echoes::of(&telltales), telltales, searched: Mutex::new(searched) }
    }

    /// The secrets in `line`, which is the pasted text around `cited` without its colours.
    pub fn secrets_in(&self, line: &Text<'_>, cited: Span) -> Vec<Range<usize>> {
        let (source, stretch) = (cited.source as usize, cited.start as usize / STRETCH_BYTES);
        let searched = || self.searched.lock().unwrap_or_else(PoisonError::into_inner);
        // The lock is not held during the search.
        let is_new = !searched().contains_key(&(source, stretch));
        if is_new {
            let found = search(cited.source_in(self.sources), stretch);
            searched().insert((source, stretch), found);
        }
        let (whole, searched) = (line.span(0..line.as_str().len()), searched());
        let mut found = self.echoes.find(line.as_str());
        for places in [self.marked.get(source), searched.get(&(source, stretch)).map(|found| &found.places)] {
            let places = places.map_or(&[][..], Vec::as_slice);
            let from = places.iter().skip(places.partition_point(|place| place.end <= whole.start as usize));
            let inside = from.take_while(|place| place.start < whole.end as usize);
            found.extend(inside.map(|place| line.range_of(Span::new(cited.source, place.start, place.end))));
        }
        secrets::merged(found)
    }

    /// A rule may have quoted a secret from a place where nothing marks it as one.
    pub fn screen(&self, report: Report) -> Report {
        let searched = self.searched.lock().unwrap_or_else(PoisonError::into_inner);
        let mut stretches: Vec<_> = searched.iter().collect();
        stretches.order_by_key(|(place, _)| **place);
        let later = stretches.into_iter().flat_map(|(_, found)| &found.telltales);
        let telltales: Vec<String> = self.telltales.iter().chain(later).cloned().collect();
        let mut report = without_echoes(&report, &Echoes::of(&telltales)).unwrap_or(report);
        let findings = report.findings.iter_mut().chain(report.ignored.iter_mut().map(|ignored| &mut ignored.finding));
        for fix in findings.flat_map(|finding| &mut finding.fixes) {
            for words in [Some(&mut fix.title), fix.patch.as_mut().map(|patch| &mut patch.yaml)].into_iter().flatten() {
                if stand_in::is_in(words) {
                    *words = stand_in::asked_for(words);
                }
            }
        }
        report
    }
}

/// The places are offsets in the whole text, in order.
fn search(source: &Source<'_>, stretch: usize) -> Found {
    let (start, part) = source
        .window((stretch * STRETCH_BYTES).saturating_sub(MARGIN_BYTES)..(stretch + 1) * STRETCH_BYTES + MARGIN_BYTES);
    let pasted = Text::pasted(&part, 0, start);
    let clean = if source.len() > STRETCH_BYTES && read::is_printed_json(&part) {
        pasted.clone()
    } else {
        read::clean(pasted.clone())
    };
    let mut found = redact::secrets_of(&pasted, &clean);
    let lines = read::without_colour(pasted);
    let echoes = Echoes::of(&found.telltales).find(lines.as_str());
    found.adopt_places(echoes, &lines);
    found.places = secrets::merged(std::mem::take(&mut found.places));
    found
}

/// Nothing where the report repeats no secret.
fn without_echoes(report: &Report, echoes: &Echoes) -> Option<Report> {
    let json = (!echoes.is_empty()).then(|| serde_json::to_string(report).ok())??;
    let places = secrets::merged(echoes.find(&json));
    let (mut places, mut masked, mut copied) = (places.iter().peekable(), String::new(), 0);
    places.peek()?;
    for string in texts_in(&json) {
        while let Some(place) = places.next_if(|place| place.start < string.end) {
            // A match may start or end inside an escape, and all of that must go with it.
            let mut edges = character_starts(&json, string.clone());
            let start = edges.clone().take_while(|at| *at <= place.start).last();
            if let Some((start, end)) =
                start.zip(edges.find(|at| *at >= place.end)).filter(|(start, _)| *start >= copied)
            {
                masked.extend([json.part(copied..start), stand_in::MASK]);
                copied = end;
            }
        }
    }
    serde_json::from_str(&(masked + json.part(copied..))).ok()
}

/// The strings of compact JSON that are free text. A key, a rule's id or a verdict must stay what it is.
fn texts_in(json: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut at, mut key) = (0, "");
    std::iter::from_fn(move || {
        loop {
            let start = at + json.part(at..).find('"')? + 1;
            let end = character_starts(json, start..json.len()).find(|at| json.byte(*at) == b'"')?;
            at = end + 1;
            if json.byte(at) == b':' {
                key = json.part(start..end);
            } else if ![
                "rule",
                "case",
                "verdict",
                "severity",
                "harm",
                "fingerprint",
                "confidence",
                "risk",
                "effects",
                "language",
            ]
            .contains(&key)
            {
                return Some(start..end);
            }
        }
    })
}

/// Where each byte or escape of a JSON string starts, and where the string ends.
fn character_starts(json: &str, string: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    let length = |at: usize| match [json.byte(at), json.byte(at + 1)] {
        [b'\\', b'u'] => 6,
        [b'\\', _] => 2,
        _ => 1,
    };
    std::iter::successors(Some(string.start), move |&at| (at < string.end).then(|| at + length(at)))
}
