//! A set of rules: the built-in ones, or a user's.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;

use super::format::{Contents, Cue, CueKind, Rule};
use super::search::{self, Close};
use crate::facts::Message;
use crate::source::Anchors;

static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
    let compiled = include_bytes!(concat!(env!("OUT_DIR"), "/catalogue.bin"));
    let (contents, shared, rules): (Contents<'_>, &[u8], Vec<&[u8]>) =
        postcard::from_bytes(compiled).unwrap_or_default();
    let stored = |compiled| Stored { compiled, rule: OnceLock::new() };
    Catalogue {
        contents,
        shared: stored(shared),
        rules: rules.into_iter().map(stored).collect(),
        index: OnceLock::new(),
        search: OnceLock::new(),
        was_searched: AtomicBool::new(false),
    }
});

#[derive(Debug)]
pub(crate) struct Catalogue {
    pub contents: Contents<'static>,
    shared: Stored,
    /// One for each entry of the contents.
    rules: Vec<Stored>,
    index: OnceLock<Index>,
    search: OnceLock<search::Index>,
    was_searched: AtomicBool,
}

/// A built-in rule is opened only when a paste may concern it.
#[derive(Debug)]
struct Stored {
    compiled: &'static [u8],
    rule: OnceLock<Arc<Rule>>,
}

/// Finds in one pass the cues that a message may match. Each number is a place among the cues.
#[derive(Debug)]
struct Index {
    anchors: Anchors,
    cues_of_word: HashMap<Vec<u8>, Vec<usize>>,
}

impl Stored {
    fn open(&self) -> &Arc<Rule> {
        self.rule.get_or_init(|| Arc::new(postcard::from_bytes(self.compiled).unwrap_or_default()))
    }
}

impl Catalogue {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn new(rules: Vec<Rule>, shared: Rule) -> Self {
        let stored = |rule: Rule| Stored { compiled: &[], rule: OnceLock::from(Arc::new(rule)) };
        let contents = Contents::of(&rules);
        Self {
            contents,
            shared: stored(shared),
            rules: rules.into_iter().map(stored).collect(),
            index: OnceLock::new(),
            search: OnceLock::new(),
            was_searched: AtomicBool::new(false),
        }
    }

    /// The parts that its shared files declare.
    pub fn shared(&self) -> &Rule {
        self.shared.open()
    }

    pub fn rule(&self, place: usize) -> Option<&Arc<Rule>> {
        self.rules.get(place).map(Stored::open)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.rules.iter().map(Stored::open)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.contents.rules.iter().map(|entry| &*entry.id)
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids().any(|own| own == id)
    }

    /// For each text, the cases that share words with it, the closest first.
    pub fn closest(&self, texts: &[&str]) -> Vec<Vec<Close>> {
        let closest_in = |index: &search::Index| texts.iter().map(|text| index.closest(text)).collect();
        // The command asks only once, so the whole index is made when it is needed again.
        match self.was_searched.swap(true, Ordering::Relaxed) {
            true => closest_in(self.search.get_or_init(|| search::Index::of(self, None))),
            false => closest_in(&search::Index::of(self, Some(texts))),
        }
    }

    /// The cues that `message` may match, in the order in which they are to be tried.
    pub fn cues_in(&self, message: &Message) -> impl Iterator<Item = &Cue<'static>> {
        let index = self.index.get_or_init(|| Index::of(&self.contents.cues));
        let of_word = |word: &str, is_reason: bool| {
            let cues = index.cues_of_word.get(word.as_bytes()).into_iter().flatten();
            cues.filter(move |&&cue| {
                self.contents.cues.get(cue).is_some_and(|cue| (cue.kind == CueKind::Reason) == is_reason)
            })
        };
        let by_code = message.codes.iter().flat_map(|code| of_word(&code.name.to_ascii_lowercase(), false));
        let mut places = Vec::new();
        let mut add = |place: usize| {
            if let Err(at) = places.binary_search(&place) {
                places.insert(at, place);
            }
        };
        let anchor = |place: usize| self.contents.cues.get(place).map_or(&[][..], |cue| &*cue.key);
        index.anchors.find(message.squashed().as_bytes(), &anchor, &mut |place, _| add(place));
        by_code.chain(message.reason.iter().flat_map(|reason| of_word(reason, true))).copied().for_each(add);
        places.into_iter().filter_map(|place| self.contents.cues.get(place))
    }
}

impl Index {
    fn of(cues: &[Cue<'_>]) -> Self {
        let (mut anchors, mut cues_of_word) = (Anchors::new(), HashMap::<_, Vec<_>>::default());
        for (place, cue) in cues.iter().enumerate() {
            if let CueKind::Pattern(_) = cue.kind {
                anchors.add(place, &cue.key);
            } else {
                cues_of_word.entry(cue.key.to_vec()).or_default().push(place);
            }
        }
        Self { anchors, cues_of_word }
    }
}
