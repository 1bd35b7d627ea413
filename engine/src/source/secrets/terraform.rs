//! What Terraform's JSON marks as sensitive: in a plan, in state, and in outputs.

use foldhash::HashSet;

use super::Found;
use super::entries::{self, Entry};
use super::value::{Reach, end_of, extent, is_quoted};
use crate::source::StrExt;

/// Each marker has the shape of its values, with `true` for what is sensitive.
const MARKED_BY: [(&str, &str); 3] =
    [("before", "before_sensitive"), ("after", "after_sensitive"), ("values", "sensitive_values")];
const OTHER_KEYS: [&str; 6] = ["sensitive", "value", "default", "constant_value", "attributes", "sensitive_attributes"];
/// What lies deeper than this is not read.
const DEEPEST: usize = 64;

/// An object or a list that is open.
struct Frame<'t> {
    /// Its own key.
    name: &'t str,
    /// The keys that matter, each with the start of its value.
    members: Vec<(&'t str, usize)>,
}

struct Plan<'t, 'f> {
    text: &'t str,
    found: &'f mut Found,
    /// The names of sensitive variables, and the marked values.
    sensitive: HashSet<&'t str>,
    /// The values of variables and the constants of the configuration, with their names. Nothing marks these.
    unmarked: Vec<(&'t str, usize)>,
}

/// Whether a key in the text can be one of the markers.
pub(crate) fn has_markers(text: &str) -> bool {
    const WORD: &str = "sensitive";
    let is_marker = |at: usize| text.byte(at + WORD.len()) == b'"' || text.part(..at).ends_with('"');
    text.contains('"') && memchr::memmem::find_iter(text.as_bytes(), WORD).any(is_marker)
}

pub(super) fn marked(text: &str, found: &mut Found) {
    if !has_markers(text) {
        return;
    }
    let mut plan = Plan { text, found, sensitive: HashSet::default(), unmarked: Vec::new() };
    plan.read();
    for (name, start) in std::mem::take(&mut plan.unmarked) {
        if plan.sensitive.contains(name) || plan.sensitive.contains(plan.written(start)) {
            plan.take_all(start, 0);
        }
    }
}

impl<'t> Plan<'t, '_> {
    /// One pass over the brackets, which needs no whole document. A string ends with its line at the latest.
    fn read(&mut self) {
        let (text, mut frames, mut key, mut at) = (self.text, Vec::<Frame<'t>>::new(), "", 0);
        let mut too_deep = 0_usize;
        while at < text.len() {
            match text.byte(at) {
                b'"' => {
                    let end = end_of(text, at, Reach::Item);
                    if text.byte(end) == b':' {
                        key = text.part(at + 1..end - 1);
                        let start = end + 1 + text.part(end + 1..).take_while(|c| c == ' ').len();
                        let matters =
                            OTHER_KEYS.contains(&key) || MARKED_BY.iter().any(|pair| key == pair.0 || key == pair.1);
                        frames
                            .last_mut()
                            .filter(|_| matters)
                            .into_iter()
                            .for_each(|frame| frame.members.push((key, start)));
                    }
                    at = end - 1;
                }
                b'{' | b'[' if frames.len() >= 4 * DEEPEST => too_deep += 1,
                b'{' | b'[' => frames.push(Frame { name: std::mem::take(&mut key), members: Vec::new() }),
                b'}' | b']' if too_deep > 0 => too_deep -= 1,
                b'}' | b']' => self.close(&mut frames),
                _ => {}
            }
            at += 1;
        }
        while !frames.is_empty() {
            self.close(&mut frames);
        }
    }

    fn close(&mut self, frames: &mut Vec<Frame<'t>>) {
        let Some(Frame { name, members }) = frames.pop() else { return };
        let member = |key: &str| members.iter().find(|member| member.0 == key).map(|member| member.1);
        for (values, marker) in MARKED_BY {
            if let Some((values, marker)) = member(values).zip(member(marker)) {
                self.take_marked(values, marker, 0);
            }
        }
        if member("sensitive").is_some_and(|start| self.is_true(start)) {
            self.sensitive.insert(name);
            [member("value"), member("default")].into_iter().flatten().for_each(|start| self.take_all(start, 0));
        }
        if let Some((attributes, paths)) = member("attributes").zip(member("sensitive_attributes")) {
            self.take_paths(attributes, paths);
        }
        let is_variable = frames.last().is_some_and(|parent| parent.name == "variables");
        let unmarked = member("constant_value").or(member("value").filter(|_| is_variable));
        self.unmarked.extend(unmarked.map(|start| (name, start)));
    }

    fn take_marked(&mut self, values: usize, marker: usize, depth: usize) {
        if self.is_true(marker) {
            return self.take_all(values, 0);
        }
        let markers = if depth < DEEPEST { self.entries(marker) } else { Vec::new() };
        let values = if markers.is_empty() { Vec::new() } else { self.entries(values) };
        // Both have their keys in the same order, and the marker leaves some out.
        let mut rest = values.as_slice();
        for marker in &markers {
            let Some(at) = rest.iter().position(|value| value.key >= marker.key) else { break };
            let (same, after) = rest.split_at_checked(at).map_or((None, rest), |(_, from)| (from.first(), from));
            rest = after;
            if let Some(value) = same.filter(|value| value.key == marker.key) {
                rest = after.get(1..).unwrap_or_default();
                self.take_marked(value.start, marker.start, depth + 1);
            }
        }
    }

    /// A state file lists the path of each sensitive attribute. The whole attribute goes, unless it is a block.
    fn take_paths(&mut self, attributes: usize, paths: usize) {
        let attributes = self.entries(attributes);
        for path in self.entries(paths).iter().take(1024) {
            let mut steps = self.entries(path.start).into_iter().filter_map(|step| self.step(step.start));
            let first = steps.next().unwrap_or("");
            let top = attributes.iter().find(|entry| entry.key == first).map(|entry| entry.start);
            let end = steps.fold(top, |start, step| {
                let entries = self.entries(start?);
                let index = step.parse().ok().filter(|_| entries.first().is_some_and(|first| first.key.is_empty()));
                let entry =
                    index.map_or_else(|| entries.iter().find(|entry| entry.key == step), |at: usize| entries.get(at));
                entry.map(|entry| entry.start)
            });
            end.into_iter().for_each(|start| self.take_all(start, 0));
        }
    }

    /// `{"type": "get_attr", "value": "name"}`, or `{"type": "index", "value": {"value": 0}}`.
    fn step(&self, start: usize) -> Option<&'t str> {
        let value =
            |start: usize| self.entries(start).iter().find(|entry| entry.key == "value").map(|entry| entry.start);
        let outer = value(start)?;
        Some(self.text.part(extent(self.text, value(outer).unwrap_or(outer), Reach::Item)))
    }

    fn take_all(&mut self, start: usize, depth: usize) {
        if entries::opening(self.text, start).is_some() {
            let inner = if depth < DEEPEST { self.entries(start) } else { Vec::new() };
            return inner.iter().for_each(|entry| self.take_all(entry.start, depth + 1));
        }
        let number = self.text.part(start..).take_while(|c| c.is_ascii_digit() || "-.".contains(c));
        let value = if is_quoted(self.text, start) {
            extent(self.text, start, Reach::Item)
        } else {
            start..start + number.len()
        };
        if depth > 0 {
            // A kubeconfig also holds the names of the cluster and its server, which must stay elsewhere.
            return self.found.add(self.text, value);
        }
        if !value.is_empty() && is_quoted(self.text, start) {
            self.sensitive.insert(self.written(start));
        }
        self.found.add_sure(self.text, value);
    }

    /// A string with its quotes, which no name can equal.
    fn written(&self, start: usize) -> &'t str {
        self.text
            .part(start..if is_quoted(self.text, start) { end_of(self.text, start, Reach::Item) } else { start + 1 })
    }

    /// Those of an object are in the order of their keys.
    fn entries(&self, start: usize) -> Vec<Entry<'t>> {
        let mut entries = entries::under(self.text, start, None);
        crate::source::Order::order_by(entries.as_mut_slice(), |left, right| left.key.cmp(right.key));
        entries
    }

    fn is_true(&self, start: usize) -> bool {
        self.text.part(start..).starts_with("true")
    }
}
