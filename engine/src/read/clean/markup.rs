//! The marks of Jira, Confluence, Slack and Markdown, and the links that chat and mail programs make of host names.

use super::edits::{Edit, edited};
use crate::source::{Order, StrExt, Text, lines_from};

/// Jira's marks around a block, which may stand on the line of its first and last words.
const BLOCKS: &[&str] = &["code", "noformat", "quote", "panel"];

pub(super) fn without_markup(text: Text<'_>) -> Text<'_> {
    let string = text.as_str();
    let (mut edits, mut in_block) = (Vec::new(), false);
    for (at, line) in lines_from(string, 0) {
        // Inside JSON or YAML, marks are part of a value.
        let is_value = line.starts_with("  ") && !line.trim_end().ends_with(['}', '`']) || line.starts_with("{\"");
        let fenced = line.contains('`').then(|| line.match_indices("```").map(|(at, _)| at));
        let (mut own, mut fences) = (around(line), fenced.into_iter().flatten());
        for start in memchr::memchr3_iter(b'{', b'<', b'[', line.as_bytes()) {
            match line.byte(start) {
                b'{' if !is_value || in_block && line.part(start..).starts_with("{code}") => {
                    own.extend(jira_mark(line, start, &mut in_block).into_iter().flatten())
                }
                b'<' => own.extend(angled_link(line, start).into_iter().flatten()),
                b'[' => own.extend(bracketed_link(line, start).into_iter().flatten()),
                _ => {}
            }
        }
        // Slack lets a block start after other words. A fence at either end of a line is a gutter.
        let is_inside = |at: &usize| !is_blank(line.part(..*at)) && !line.part(at + 3..).trim().is_empty();
        own.extend(fences.find(is_inside).filter(|_| !is_value).map(|at| (at..at + 3, Some('\n'))));
        own.order_by_key(|(range, _)| range.start);
        edits.extend(own.into_iter().map(|(range, with)| (at + range.start..at + range.end, with)));
    }
    edited(text, edits)
}

fn is_blank(before: &str) -> bool {
    before.trim_matches([' ', '>']).is_empty()
}

/// Marks around a whole line: a heading, a quotation, or type of fixed width.
fn around(line: &str) -> Vec<Edit> {
    let content = line.trim_end();
    if content.starts_with("bq. ")
        || content.starts_with('h') && content.byte(1).is_ascii_digit() && content.part(2..).starts_with(". ")
    {
        return vec![(0..4, None)];
    }
    let encloses = |(open, close): &(&str, &str)| {
        let inner = content.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inner.is_some_and(|inner| inner.contains(' ') && !inner.contains(open) && !inner.contains(close))
    };
    let marks = [("{{", "}}"), ("`", "`")].into_iter().find(encloses);
    marks.map_or(Vec::new(), |(open, close)| {
        vec![(0..open.len(), None), (content.len() - close.len()..content.len(), None)]
    })
}

/// `{code:yaml}`, `{noformat}` or `{color:red}`.
fn jira_mark(line: &str, start: usize, in_block: &mut bool) -> Option<Vec<Edit>> {
    let inside = near(line, start + 1).split_once('}')?.0;
    let (name, options) = inside.split_once(':').unwrap_or((inside, ""));
    let end = start + inside.len() + 2;
    // Go and JavaScript print `{code: 403}`, and a template has `${code}`.
    let is_mark =
        !options.starts_with([' ', '"']) && !options.contains(',') && !line.part(..start).ends_with(['$', '{']);
    let parts_line = !is_blank(line.part(..start)) && !line.part(end..).trim().is_empty();
    let is_block = BLOCKS.contains(&name) && !options.starts_with(|c: char| c.is_ascii_digit());
    if !is_mark || !is_block {
        return (is_mark && name == "color").then(|| vec![(start..end, None)]);
    }
    *in_block ^= true;
    // An empty line after the block keeps a person's words from being taken for a command's output.
    let end = if *in_block { end } else { end + line.part(end..).take_while(|c| c == ' ').len() };
    Some(vec![(start..start + 1, (!*in_block).then_some('\n')), (start + 1..end, parts_line.then_some('\n'))])
}

/// Slack's `<http://host|host>`, and the `host<http://host>` of a mail in plain text.
fn angled_link(line: &str, start: usize) -> Option<Vec<Edit>> {
    let rest = line.part(start + 1..);
    let inside = near(rest, 0).split_once('>').filter(|_| is_address(rest))?.0;
    let end = start + inside.len() + 2;
    let follows_word = line.part(..start).ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
    Some(match inside.find('|') {
        Some(bar) => vec![(start..start + bar + 2, None), (end - 1..end, None)],
        None if inside.contains(' ') => return None,
        None if follows_word => vec![(start..end, None)],
        None => vec![(start..start + 1, None), (end - 1..end, None)],
    })
}

/// Markdown's `[host](http://host)` and Jira's `[host|http://host]`, where the label is one word.
fn bracketed_link(line: &str, start: usize) -> Option<Vec<Edit>> {
    let label = near(line, start + 1).take_while(|c| !" []|".contains(c));
    let label_end = start + 1 + label.len();
    let rest = near(line, label_end);
    let (target, close) = rest.strip_prefix("](").zip(Some(')')).or(rest.strip_prefix('|').zip(Some(']')))?;
    let length = target.find([close, ' ']).filter(|&at| is_address(target) && target.byte(at) != b' ')?;
    Some(vec![(start..start + 1, None), (label_end..label_end + rest.len() - target.len() + length + 1, None)])
}

fn is_address(text: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| text.starts_with(scheme))
}

/// As much of a line as a mark may take, which keeps the time in step with the line's length.
fn near(line: &str, from: usize) -> &str {
    line.part(from..line.floor_char_boundary(from + 1024))
}
