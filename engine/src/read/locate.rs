//! Finds a field's span only when a finding cites it, so that large inputs need keep none.

use super::{clean, kubernetes, syntax};
use crate::facts::{Entry, Tree, Value};
use crate::source::{Source, Span, StrExt, Text};

/// The span of the field at a dotted path inside `object`, else of the nearest one above it, else of its name. In a
/// list, a step is an index, or the `type`, `name` or `key` of an item. A table row has no fields, and is cited whole.
pub(crate) fn locate(sources: &[Source<'_>], object: Span, path: &str) -> Span {
    let source = object.source_in(sources);
    // From the start of its line, so that a gutter is seen as one and YAML keeps its indentation.
    let lead = source.before(object.start, 200).rsplit('\n').next().map_or(0, str::len);
    let (start, pasted) = source.window(object.start as usize - lead..object.end as usize);
    let text = Text::pasted(&pasted, object.source, start);
    let is_whole = pasted.byte(lead) == b'{' && kubernetes::is_well_formed(pasted.part(lead..));
    let text = if is_whole { text } else { clean::clean(text) };
    let (string, at) = (text.as_str(), text.range_of(object).start);
    let tree = if string.byte(at) == b'{' || syntax::starts_json_fragment(string.part(at..)) {
        syntax::parse_json(&text, at).ok().map(|parsed| parsed.tree)
    } else {
        kubernetes::describe_tree(&text, at).or_else(|| syntax::parse_yaml(&text, 0..string.len()).ok().flatten())
    };
    let tree = tree.as_ref().map(|tree| tree.items().first().unwrap_or(tree));
    tree.and_then(|tree| in_tree(tree, path)).unwrap_or_else(|| text.trimmed_span(at..at + string.line_at(at).len()))
}

fn in_tree(object: &Tree, path: &str) -> Option<Span> {
    // A fragment may start inside the spec or the status.
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let is_inside = object.entry("metadata").is_none() && object.entry(first).is_none();
    let (mut tree, mut rest, mut deepest) = (object, if is_inside { rest } else { path }, None);
    while let Some((inner, span, after)) = step(tree, rest) {
        // `spec` alone proves less than the object's name does.
        let is_top = std::ptr::eq(tree, object) && !is_inside && !after.is_empty();
        (tree, rest, deepest) = (inner, after, Some(span).filter(|_| !is_top));
    }
    deepest.or_else(|| object.get("metadata")?.entry("name").map(Entry::span))
}

/// Goes one level down. A key may hold dots, as those of labels do.
fn step<'t, 'p>(tree: &'t Tree, path: &'p str) -> Option<(&'t Tree, Span, &'p str)> {
    let after = |key: &str| {
        let rest = path.strip_prefix(key).filter(|_| !key.is_empty())?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
    };
    if let Value::Map(entries) = &tree.value {
        let found =
            entries.iter().filter_map(|entry| Some((entry, after(&entry.key)?))).min_by_key(|(_, rest)| rest.len());
        // A list or a map is cited whole, since its key alone proves nothing.
        return found.map(|(entry, rest)| (&entry.value, entry.key_span.to(entry.value.span), rest));
    }
    tree.items().iter().enumerate().find_map(|(index, item)| {
        let named = ["type", "name", "key"].iter().find_map(|key| after(item.get(key)?.as_str()?));
        let rest = after(&index.to_string()).or(named)?;
        // An item in braces starts with a line that says nothing.
        let inside = item.entries().first().zip(item.entries().last());
        let span = inside.map(|(first, last)| first.key_span.to(last.value.span));
        Some((item, span.filter(|span| span.start > item.span.start).unwrap_or(item.span), rest))
    })
}
