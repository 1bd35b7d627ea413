//! Finds the line of each attribute in the `.tf` files, so that the proof stands where the user can change it.
//!
//! Only names and places are needed. A whole HCL parser (`hcl-edit`) adds about 110 KB gzipped to a native binary that
//! is built for size, which is more than the wasm has to spare.

use super::{Instance, TYPES, address};
use crate::facts::{Entry, Tree, Value};
use crate::source::limits::NESTING;
use crate::source::{Source, Span, StrExt, lines_from};

/// A `resource` block.
pub(in crate::read::deployment) struct Block {
    /// Its type and its name.
    labels: Vec<String>,
    /// That of its file, with `/` between the parts and after the last.
    folder: String,
    /// A block is a map and an attribute is hidden. Each has the span of its first line.
    outline: Tree,
}

pub(in crate::read::deployment) fn blocks_in(sources: &[Source<'_>], files: &[Span]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for file in files {
        let Source { name, body } = file.source_in(sources);
        let text = body.whole().unwrap_or("");
        let folder = format!("/{}", name.part(..name.rfind(['/', '\\']).map_or(0, |at| at + 1)).replace('\\', "/"));
        let mut scanner = Scanner { text, source: file.source, at: file.start as usize };
        while let Some((words, outline)) = scanner.statement(0) {
            if let ["resource", kind, name] = *words.as_slice()
                && TYPES.contains(&kind)
            {
                blocks.push(Block { labels: vec![kind.to_owned(), name.to_owned()], folder: folder.clone(), outline });
            }
        }
    }
    blocks
}

/// Moves the spans of what a resource asks for from the plan to its block.
pub(super) fn point_at_source(instance: &mut Instance, blocks: &[Block], configuration: &Tree) {
    let (modules, labels) = address::split(&instance.address);
    // The `..` that leaves the root module is dropped, since the files may be given from anywhere.
    let mut path: Vec<&str> = Vec::new();
    for calls in (1..=modules.len()).filter_map(|depth| modules.get(..depth)) {
        let source = address::call(configuration, calls).and_then(|call| call.get("source")?.as_str());
        let Some(source) = source.filter(|source| source.starts_with('.')) else { return };
        for part in source.split('/').filter(|part| !["", "."].contains(part)) {
            if part == ".." { path.truncate(path.len().saturating_sub(1)) } else { path.push(part) }
        }
    }
    let ending = path.iter().fold("/".to_owned(), |ending, part| ending + part + "/");
    let fitting = || blocks.iter().filter(|block| block.labels == labels && block.folder.ends_with(&ending));
    // Of several folders, the outermost is the root module. Two beside each other cannot be told apart.
    let depth = |block: &&Block| block.folder.matches('/').count();
    let Some(block) = fitting().min_by_key(depth) else { return };
    let is_alone = fitting().all(|other| depth(&other) > depth(&block) || other.folder == block.folder);
    if let Some(after) = instance.after.as_mut().filter(|_| is_alone) {
        move_spans(after, &block.outline);
        instance.span = block.outline.span;
    }
}

/// What the source does not write gets the first line of the block where it would stand.
fn move_spans(tree: &mut Tree, outline: &Tree) {
    tree.span = outline.span;
    let unwritten = Tree::new(Value::Hidden, outline.span);
    match &mut tree.value {
        Value::List(items) => items.iter_mut().for_each(|item| move_spans(item, outline)),
        Value::Map(entries) => {
            for entry in entries {
                let own = outline.entry(&entry.key).map_or(&unwritten, |own| &own.value);
                entry.key_span = own.span;
                move_spans(&mut entry.value, own);
            }
        }
        _ => {}
    }
}

struct Scanner<'t> {
    text: &'t str,
    source: u32,
    at: usize,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t str {
        self.text.part(self.at..)
    }

    /// The next attribute or block, with its name and labels. Nothing at the end of a block or of the file.
    fn statement(&mut self, depth: usize) -> Option<(Vec<&'t str>, Tree)> {
        while self.skip_comment() || self.text.byte(self.at).is_ascii_whitespace() {
            self.at += usize::from(self.text.byte(self.at).is_ascii_whitespace());
        }
        let (start, head) = (self.at, self.rest().take_while(|c| !"={}\n".contains(c)));
        let words: Vec<&str> = head.split([' ', '\t', '"']).filter(|word| !word.is_empty()).collect();
        self.at += head.len() + 1;
        let (value, end) = match self.text.byte(self.at - 1) {
            b'=' => {
                self.skip_expression(depth, true);
                (Value::Hidden, start + self.text.part(start..self.at).line_at(0).trim_end().len())
            }
            b'{' if depth < NESTING => (Value::Map(self.body(depth + 1)), start + head.trim_end().len()),
            _ => return None,
        };
        Some((words, Tree::new(value, Span::new(self.source, start, end))))
    }

    fn body(&mut self, depth: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        while let Some((words, tree)) = self.statement(depth) {
            // `dynamic "name" { content { … } }` stands for the block `name`.
            let content = tree.get("content").filter(|_| words.first() == Some(&"dynamic")).cloned();
            let value = content.map_or(tree.clone(), |content| Tree { span: tree.span, ..content });
            entries.push(Entry { key: words.last().copied().unwrap_or("").into(), key_span: tree.span, value });
        }
        entries
    }

    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let length = match () {
            () if rest.starts_with('#') || rest.starts_with("//") => rest.line_at(0).len(),
            () if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            () => return false,
        };
        self.at += length;
        true
    }

    /// Stops before the bracket that closes what it stands in, or before the end of its line.
    fn skip_expression(&mut self, depth: usize, ends_with_line: bool) {
        let mut open = 0_usize;
        while self.at < self.text.len() && depth < NESTING {
            match self.text.byte(self.at) {
                b'#' | b'/' if self.skip_comment() => continue,
                b'\n' if open == 0 && ends_with_line => return,
                b'}' | b']' | b')' if open == 0 => return,
                b'}' | b']' | b')' => open -= 1,
                b'{' | b'[' | b'(' => open += 1,
                b'"' => self.skip_string(depth),
                b'<' if self.rest().starts_with("<<") => {
                    let mut lines = lines_from(self.text, self.at);
                    let tag = lines.next().map_or("", |(_, line)| line.trim_start_matches(['<', '-']).trim());
                    self.at = lines
                        .find(|(_, line)| line.trim() == tag)
                        .map_or(self.text.len(), |(at, line)| at + line.len());
                    continue;
                }
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Stops at the closing quote.
    fn skip_string(&mut self, depth: usize) {
        self.at += 1;
        while self.at < self.text.len() && !matches!(self.text.byte(self.at), b'"' | b'\n') {
            match [self.text.byte(self.at), self.text.byte(self.at + 1)] {
                [b'\\', _] | [b'$', b'$'] | [b'%', b'%'] => self.at += 1,
                [b'$' | b'%', b'{'] => {
                    self.at += 2;
                    self.skip_expression(depth + 1, false);
                }
                _ => {}
            }
            self.at += 1;
        }
    }
}
