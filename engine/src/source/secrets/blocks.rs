//! Values that are secret by the block that they stand in: an environment, the data of a Secret, a list of passwords.

use std::ops::Range;

use super::entries::{self, Entry};
use super::looks::{self, is_one_of};
use super::names::{self, Kind};
use super::value::{Reach, cut, end_of, key_column, separator, value_at};
use super::{Found, siblings};
use crate::source::StrExt;

const KIND_REACH: usize = 4096;
/// How much of the object under a secret's name is read.
const OBJECT_REACH: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Blocks {
    /// The end of the last block of data. One inside it is part of a value.
    data_end: usize,
    /// The end of the last value that was found by its siblings.
    value_end: usize,
}

enum Block {
    Value,
    Data,
    Environment,
}

impl Block {
    fn under(key: &str) -> Option<Self> {
        Some(match key {
            "value" | "Value" | ".value" | "defaultValue" | "default" | "ParameterValue" => Self::Value,
            "data" | "Data" | "stringData" | "StringData" | "string_data" => Self::Data,
            "Environment" | "environment" | "env" | "Env" | "envVars" | "extraEnv" | "app_settings" => {
                Self::Environment
            }
            _ => return None,
        })
    }
}

/// Whether it opens such a block without being the name of a secret.
pub(super) fn is_cue(word: &str) -> bool {
    Block::under(word).is_some()
}

impl Blocks {
    pub fn read(&mut self, text: &str, word: &Range<usize>, kind: Option<Kind>, found: &mut Found) {
        let (key, known) = (text.part(word.clone()), found.places.len());
        let entries = |text| {
            let separator = separator(text, word.end);
            if separator.mark == b' ' {
                Vec::new()
            } else {
                entries::under(text, separator.end, key_column(text, word.start))
            }
        };
        match Block::under(key) {
            Some(Block::Value) if word.start >= self.value_end => {
                if separator(text, word.end).mark != b' ' || text.byte(word.end) == b'>' {
                    siblings::secrets_of_value(text, word, found);
                }
                self.value_end = found.places.get(known..).and_then(<[_]>::last).map_or(0, |value| value.end);
            }
            Some(Block::Data) if word.start >= self.data_end => {
                let entries = entries(text);
                let end = entries.last().map_or(word.end, |last| end_of(text, last.start, last.reach));
                if entries.iter().all(|entry| !entry.is_nested(text) || text.byte(entry.start) == b'[') {
                    self.data_end = end;
                    secret_data(text, word.start..end, &entries, found);
                }
            }
            Some(Block::Environment) => {
                let reach = if key == "Environment" { 1 << 20 } else { OBJECT_REACH };
                if word.start >= self.value_end {
                    entries(cut(text, word.end, reach)).iter().for_each(|entry| variable(text, key, entry, found));
                }
            }
            _ if kind.is_some_and(|kind| kind <= Kind::Token) => {
                under_secret_name(text, key, &entries(cut(text, word.end, OBJECT_REACH)), found);
            }
            _ => {}
        }
    }
}

fn secret_data(text: &str, block: Range<usize>, entries: &[Entry<'_>], found: &mut Found) {
    if entries.is_empty() {
        return;
    }
    let kind = kind_of(text, &block);
    let is_secret = kind.starts_with("Secret") || text.byte(block.start) | 0x20 == b's';
    for entry in entries.iter().take_while(|entry| !entry.key.is_empty()) {
        let start = entry.start;
        let value = match text.byte(start) {
            // Go prints bytes as numbers.
            b'[' => {
                Some(start + 1..start + 1 + text.part(start + 1..).take_while(|c| c.is_ascii_digit() || c == ' ').len())
            }
            _ => value_at(text, start, entry.reach, &|_| true),
        };
        match value {
            Some(value) if kind != "ConfigMap" && is_base64(text.part(value.clone())) => found.add_sure(text, value),
            Some(value) if is_secret && looks::is_mixed(text.part(value.clone())) => found.add_sure(text, value),
            Some(value) if is_secret => found.add(text, value),
            _ => {}
        }
    }
}

/// The kind of a Secret may have been cut off.
fn is_base64(value: &str) -> bool {
    value.len() >= 8
        && value.len().is_multiple_of(4)
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && (value.ends_with('=') || looks::is_mixed(value))
}

/// kubectl prints `kind` right after `data`, and people write it before.
fn kind_of<'t>(text: &'t str, data: &Range<usize>) -> &'t str {
    let after = cut(text, data.end, 100).part(data.end..);
    let after = ["---", "- ", "{", "apiVersion"].iter().fold(after, |after, end| after.split(end).next().unwrap_or(""));
    let before = text.part(text.ceil_char_boundary(data.start.saturating_sub(KIND_REACH))..data.start);
    let marks = ["kind", "&Secret", "patch secret", "kubernetes_secret", "resource \""];
    let kind =
        match (after.split_once("kind"), marks.iter().filter_map(|mark| Some((before.rfind(mark)?, *mark))).max()) {
            (Some((_, kind)), _) => kind,
            (_, Some((at, "kind"))) => before.part(at + "kind".len()..),
            (_, Some((_, "resource \"")) | None) => "",
            _ => "Secret",
        };
    kind.trim_start_matches(['"', '\'', ':', '=', ' ']).take_while(|c| c.is_ascii_alphabetic())
}

/// `NAME: value`, or `NAME=value` in a list. A `name` with a `value` is found by its siblings.
fn variable(text: &str, block: &str, entry: &Entry<'_>, found: &mut Found) {
    let is_variable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && (name.contains('_') || !name.contains(|c: char| c.is_ascii_lowercase()))
    };
    let Some(value) = value_at(text, entry.start, entry.reach, &|_| !entry.is_nested(text)) else { return };
    if !entry.key.is_empty() {
        let is_described = block == "Environment" && matches!(entry.reach, Reach::Block(_));
        if is_described || is_variable(entry.key) {
            found.add(text, value);
        }
    } else if let Some((name, _)) = text.part(value.clone()).split_once('=').filter(|(name, _)| is_variable(name)) {
        found.add(text, value.start + name.len() + 1..value.end);
    }
}

/// `"adminPassword": {"value": "x"}`, or `passwords: [x, y]`.
fn under_secret_name(text: &str, name: &str, entries: &[Entry<'_>], found: &mut Found) {
    // `describe` lists containers and volumes by name, and one may be called `fetch-secrets`.
    let is_described =
        entries.first().is_some_and(|first| is_one_of(first.key, "Type Image") || first.key == "Container ID");
    let holds_many = name.ends_with(['s', 'S']) && !is_described;
    for entry in entries.iter().filter(|entry| !entry.is_nested(text)) {
        let test = |value: &str| match entry.key {
            "" => looks::is_password_like(value),
            key if is_one_of(key, "value defaultValue constant_value default") => true,
            key => holds_many && !names::is_about(key) && key != "key" && value.parse::<f64>().is_err(),
        };
        value_at(text, entry.start, entry.reach, &test).into_iter().for_each(|secret| found.add_sure(text, secret));
    }
}
