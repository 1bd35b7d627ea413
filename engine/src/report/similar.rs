//! The cases that come close to a text, where none is confirmed.

use serde::{Deserialize, Serialize};

use crate::read::Paste;
use crate::rules::search::Close;
use crate::rules::{Catalogue, Context};
use crate::source::{Order, Span};

const SIMILAR_SHOWN: usize = 3;
const SEARCH_SHOWN: usize = 12;
/// About that of three words which one case in twenty has each.
const LEAST_RARITY: f32 = 8.5;

/// A case that is close to a text. It is no finding: nothing has confirmed it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Similar {
    /// The id of its rule.
    pub rule: String,
    /// Its id within that rule.
    pub case: String,
    /// The problem in one line, without the names that a paste would give.
    pub title: String,
}

/// A tired reader follows any hint, so it must share much with an unexplained error, or with a paste of mere words.
pub(super) fn for_report(cx: &Context<'_>, unexplained: &[Span], paste: &Paste) -> Vec<Similar> {
    let mut texts: Vec<_> = unexplained.iter().take(SIMILAR_SHOWN).map(|span| span.text(cx.sources)).collect();
    if let ([only], true) = (cx.sources, texts.is_empty() && !paste.shows_state) {
        texts.push(only.after(0));
    }
    let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let is_close = |close: &Close| match close.common {
        _ if close.rarity < LEAST_RARITY => false,
        (2.., 1..) if close.share >= 0.6 => true,
        (4.., 2..) => close.share >= 0.4,
        (words, _) => words >= 3 && close.share >= 0.75,
    };
    if texts.is_empty() {
        return Vec::new();
    }
    best(&texts, cx.own_rules, &is_close, 0.75, SIMILAR_SHOWN)
}

/// For someone who asks, and can judge a longer list.
pub(crate) fn searched(text: &str, own: Option<&Catalogue>) -> Vec<Similar> {
    best(&[text], own, &|close| close.share >= 0.5 || close.common >= (3, 1) && close.share >= 0.3, 0.45, SEARCH_SHOWN)
}

/// Each scores at least `least` of the first one's score.
fn best(
    texts: &[&str],
    own: Option<&Catalogue>,
    is_close: &dyn Fn(&Close) -> bool,
    least: f32,
    most: usize,
) -> Vec<Similar> {
    let mut all = Vec::new();
    for catalogue in own.into_iter().chain([Catalogue::built_in()]) {
        for close in catalogue.closest(texts).into_iter().flat_map(|all| all.into_iter().filter(is_close).take(most)) {
            let Some(rule) = catalogue.rule(close.rule) else { continue };
            let Some(case) = rule.case.get(close.case) else { continue };
            // A user's few rules make every word common, and still theirs are the more exact.
            let score =
                if own.is_some_and(|own| std::ptr::eq(own, catalogue)) { close.score * 4.0 } else { close.score };
            all.push((score, Similar { rule: rule.id.clone(), case: case.id.clone(), title: case.general_title() }));
        }
    }
    all.order_by(|(left, _), (right, _)| right.total_cmp(left));
    let (floor, mut shown) = (all.first().map_or(0.0, |(score, _)| score * least), Vec::new());
    for (_, similar) in all.into_iter().filter(|(score, _)| *score >= floor) {
        let is_twin = |known: &Similar| (&known.rule, &known.title) == (&similar.rule, &similar.title);
        if shown.len() < most && !shown.iter().any(is_twin) {
            shown.push(similar);
        }
    }
    shown
}
