//! Tells in one quick pass that a part of a large input has nothing to clean.

use crate::source::{StrExt, lines_from};

/// Whether it is indented JSON of plain ASCII, without a character that could be markup. Both ends may be cut.
pub(crate) fn is_printed_json(text: &str) -> bool {
    let is_odd = |byte: u8| !matches!(byte, b'\n' | b' '..=b'~') | matches!(byte, b'<' | b'&' | b'`');
    // No early way out, so that many bytes are tested at once.
    if text.bytes().fold(false, |has_odd, byte| has_odd | is_odd(byte)) || text.contains(super::mail::HEADER) {
        return false;
    }
    let is_at_end = |at: usize| {
        let rest = text.part(at + 1..);
        rest.is_empty() || rest.starts_with(['\n', ']', '}']) && !rest.part(1..).starts_with('(')
    };
    let mut lines = lines_from(text, 0).skip(1).filter(|(at, line)| at + line.len() < text.len()).peekable();
    memchr::memchr2_iter(b'{', b'[', text.as_bytes()).all(is_at_end)
        && lines.peek().is_some()
        && lines.all(|(_, line)| is_json_line(line))
}

fn is_json_line(line: &str) -> bool {
    let content = line.trim_ascii_start();
    match content.strip_suffix(',').unwrap_or(content).as_bytes() {
        [b'{' | b'[' | b'}' | b']'] => true,
        [b'"', .., last] => line.starts_with("  ") && (last.is_ascii_alphanumeric() || b"\"{[}]".contains(last)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Text;

    const CLUSTER: &str = include_str!("../../../tests/az/aks-show.json");

    #[test]
    fn cleaning_changes_nothing_in_what_passes() {
        let marks = [
            "<b>",
            "**",
            "{color}",
            "{{",
            "[a](http://b)",
            "[0m",
            "\u{1b}",
            "&lt;",
            "```",
            "> ",
            "\n",
            "\n\n",
            "\t",
            "\r",
            "“",
            "12: ",
        ];
        let part = CLUSTER.part(CLUSTER.find("\n  \"").unwrap()..).part(..900);
        assert!(is_printed_json(part));
        for (at, mark) in (1..part.len() - 40).flat_map(|at| marks.map(|mark| (at, mark))) {
            let text = [part.part(..at), mark, part.part(at..)].concat();
            if is_printed_json(&text) {
                assert_eq!(super::super::clean(Text::pasted(&text, 0, 0)).as_str(), text);
            }
        }
    }
}
