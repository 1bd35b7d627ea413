//! The tree of a block of YAML.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::facts::{Entry, Tree, Value};
use crate::source::limits::{self, Limit};
use crate::source::{Span, StrExt, Text};

/// The first document in `range`. What was read before a syntax error is kept, as incomplete.
pub(in crate::read) fn parse_yaml(text: &Text<'_>, range: Range<usize>) -> Result<Option<Tree>, Limit> {
    let block = text.as_str().part(range.clone());
    let (mut builder, mut offsets) = (Builder::default(), ByteOffsets { block, characters: 0, bytes: 0 });
    for (event, place) in Parser::new_from_str(block).map_while(Result::ok) {
        let [start, end] = [place.start, place.end].map(|marker| range.start + offsets.of(marker.index()));
        let span = text.trimmed_span(start..end.max(start));
        match event {
            Event::MappingStart(anchor, _) => builder.open(Value::Map(Vec::new()), anchor, span)?,
            Event::SequenceStart(anchor, _) => builder.open(Value::List(Vec::new()), anchor, span)?,
            Event::MappingEnd | Event::SequenceEnd => builder.close(true, span),
            Event::Scalar(word, style, anchor, _) => {
                let size = 1 + word.len() / limits::YAML_BYTES_PER_VALUE;
                builder.add(Tree::new(scalar(&word, style), span), anchor, size);
            }
            Event::Alias(anchor) => builder.add_alias(anchor, span),
            Event::DocumentEnd => break,
            _ => {}
        }
        if builder.copied_values > limits::YAML_ALIAS_VALUES {
            return Err(Limit::YamlAliases);
        }
    }
    while !builder.open.is_empty() {
        builder.close(false, Span::default());
    }
    Ok(builder.root)
}

fn scalar(word: &str, style: ScalarStyle) -> Value {
    match word {
        // `None` is Python's null, and in YAML a word like any other.
        _ if style != ScalarStyle::Plain || word == "None" => Value::Text(word.to_owned()),
        "" | "Null" | "NULL" => Value::Null,
        "..." => Value::Hidden,
        _ => super::keyword_or_number(word).unwrap_or_else(|| Value::Text(word.to_owned())),
    }
}

/// The parser counts characters. Its places mostly grow, so walking from the last one is quick.
struct ByteOffsets<'t> {
    block: &'t str,
    characters: usize,
    bytes: usize,
}

impl ByteOffsets<'_> {
    fn of(&mut self, characters: usize) -> usize {
        let width =
            |passed: &mut dyn Iterator<Item = char>, count| passed.take(count).map(char::len_utf8).sum::<usize>();
        if characters >= self.characters {
            self.bytes += width(&mut self.block.part(self.bytes..).chars(), characters - self.characters);
        } else {
            self.bytes -= width(&mut self.block.part(..self.bytes).chars().rev(), self.characters - characters);
        }
        self.characters = characters;
        self.bytes
    }
}

#[derive(Default)]
struct Builder {
    open: Vec<Container>,
    root: Option<Tree>,
    /// Each anchored tree with its number of values.
    anchored: HashMap<usize, (Tree, usize)>,
    copied_values: usize,
}

struct Container {
    tree: Tree,
    anchor: usize,
    size: usize,
    key: Option<Tree>,
    has_merged: bool,
}

impl Builder {
    fn open(&mut self, value: Value, anchor: usize, span: Span) -> Result<(), Limit> {
        self.open.push(Container { tree: Tree::partial(value, span), anchor, size: 1, key: None, has_merged: false });
        if self.open.len() > limits::NESTING { Err(Limit::Nesting) } else { Ok(()) }
    }

    fn close(&mut self, complete: bool, bracket: Span) {
        if let Some(Container { mut tree, anchor, size, has_merged, .. }) = self.open.pop() {
            if let (Value::Map(entries), true) = (&mut tree.value, has_merged) {
                keep_last_of_each_key(entries);
            }
            let span = if bracket.end == bracket.start + 1 { tree.span.to(bracket) } else { tree.span };
            self.add(Tree { complete, span, ..tree }, if complete { anchor } else { 0 }, size);
        }
    }

    fn add_alias(&mut self, anchor: usize, span: Span) {
        let (tree, size) = self.anchored.get(&anchor).cloned().unwrap_or((Tree::new(Value::Hidden, span), 1));
        self.copied_values += size;
        self.add(Tree { span, ..tree }, 0, size);
    }

    fn add(&mut self, tree: Tree, anchor: usize, size: usize) {
        if anchor != 0 {
            // Each anchor around it will keep a copy too.
            self.copied_values += if self.open.iter().any(|outer| outer.anchor != 0) { size } else { 0 };
            self.anchored.insert(anchor, (tree.clone(), size));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(tree);
            return;
        };
        parent.size += size;
        parent.tree.span = if parent.tree.span.is_empty() { tree.span } else { parent.tree.span.to(tree.span) };
        match (&mut parent.tree.value, parent.key.take()) {
            (Value::List(items), _) => items.push(tree),
            (_, None) => parent.key = Some(tree),
            (Value::Map(entries), Some(key)) if key.as_str() == Some("<<") => {
                // The first map of a list has the last word.
                let maps = tree.items().iter().rev().chain([&tree]);
                entries.extend(maps.flat_map(Tree::entries).cloned());
                parent.has_merged = true;
            }
            (Value::Map(entries), Some(key)) => {
                entries.push(Entry { key: key.as_str().unwrap_or("").into(), key_span: key.span, value: tree });
            }
            _ => {}
        }
    }
}

/// As kubectl does. Unlike YAML's own rule, that lets a merge key replace the keys above it.
fn keep_last_of_each_key(entries: &mut Vec<Entry>) {
    let mut seen = HashSet::default();
    entries.reverse();
    entries.retain(|entry| seen.insert(entry.key.to_string()));
    entries.reverse();
}
