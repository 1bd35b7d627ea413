//! Finds secrets in text: by the name before them, by their shape, or by the place that they stand in.
//!
//! Nothing here needs a whole document, since pastes are cut off and mixed. Each search either looks a bounded way or
//! goes on from the end of what it found, so the time is linear.

mod arguments;
mod blocks;
mod commands;
mod echoes;
mod entries;
mod found;
mod harmless;
mod looks;
mod named;
mod names;
mod nested;
mod outputs;
mod shapes;
mod siblings;
mod tables;
mod terraform;
#[cfg(test)]
mod tests;
mod unnamed;
mod urls;
mod value;

use std::ops::Range;

pub(crate) use echoes::Echoes;
pub(crate) use found::{Found, merged};
pub(crate) use terraform::has_markers;

use harmless::Harmless;

use super::StrExt;
use super::stand_in::MASK;

/// How many layers of escaping are undone.
const DEEPEST_NESTING: usize = 5;

/// The secrets of a whole text.
pub(crate) fn scan(text: &str) -> Found {
    scan_at_depth(text, 0)
}

/// Only what Terraform marks as sensitive. A marker may stand far from its value, so a part of a text cannot show it.
pub(crate) fn scan_markers(text: &str) -> Found {
    let mut found = Found::default();
    terraform::marked(text, &mut found);
    found
}

/// The ranges of `text` that hold secrets, in order.
pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    merged(scan(text).places)
}

/// `text` with each secret replaced by [`MASK`].
pub(crate) fn mask(text: &str) -> String {
    mask_part(text, &find(text), 0..text.len())
}

/// One part of `text`, masked by the [`merged`] `secrets` that were found in the whole of it.
pub(crate) fn mask_part(text: &str, secrets: &[Range<usize>], part: Range<usize>) -> String {
    let (mut masked, mut at) = (String::new(), part.start);
    for secret in secrets.iter().filter(|secret| secret.start < part.end && part.start < secret.end) {
        masked.push_str(text.part(at..secret.start.max(at)));
        masked.push_str(MASK);
        at = secret.end.min(part.end);
    }
    masked + text.part(at..part.end)
}

fn scan_at_depth(text: &str, depth: usize) -> Found {
    let mut found = scan_markers(text);
    shapes::tokens(text, &mut found);
    // Most texts are one name, which can be a secret only by its looks.
    if looks::next_run(text, 0, looks::WORD) == Some(0..text.len()) {
        return found;
    }
    scan_words(text, &mut found);
    unnamed::find(text, &mut found);
    if depth < DEEPEST_NESTING {
        nested::for_each_unescaped(text, &mut |inner| {
            found.adopt(scan_at_depth(inner.as_str(), depth + 1), inner);
        });
    }
    found
}

fn scan_words(text: &str, found: &mut Found) {
    let (mut command, mut outputs) = (commands::Command::default(), outputs::Outputs::default());
    let (mut tables, mut blocks) = (tables::Tables::default(), blocks::Blocks::default());
    let (mut at, mut harmless) = (0, Harmless::in_text(text, means_nothing));
    while let Some(word) = looks::next_run(text, at, looks::WORD) {
        let (known, letters) = (found.places.len(), text.part(word.clone()));
        shapes::private_key(text, &word, found);
        urls::secrets_at(text, &word, found);
        if found.places.len() == known && harmless.has(letters) {
            at = word.end;
            continue;
        }
        let kind = names::kind_by_ending(letters);
        command.read(text, &word, found);
        if found.places.len() == known {
            named::secrets_after(text, &word, kind, found);
        }
        // A block or an output may hold other secrets between its values, so only a single value is skipped.
        at = found.places.get(known..).and_then(<[_]>::first).map_or(word.end, |secret| {
            let is_next = secret.start <= word.end + value::NEAR;
            if is_next { secret.end.max(word.end) } else { word.end }
        });
        blocks.read(text, &word, kind, found);
        outputs.read(text, &word, found);
        if kind.is_some() {
            tables.read(text, &word, found);
        }
    }
}

/// Whether the searches that go by a word's letters all pass over this one, wherever it stands.
fn means_nothing(word: &str) -> bool {
    !(named::may_name_secret(word) || commands::is_cue(word) || blocks::is_cue(word) || outputs::is_program(word))
}
