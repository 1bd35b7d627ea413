//! Splits a command line as bash, PowerShell and cmd would.

use std::ops::Range;

use foldhash::HashMap;

use crate::facts::Word;
use crate::source::StrExt;

/// No command is longer, and a paste may be one endless line.
const LONGEST_COMMAND: usize = 16_384;

pub(super) struct Token {
    pub word: Word,
    pub range: Range<usize>,
    pub is_quoted: bool,
}

/// The words from `start` to the end of the command, and that end. `variables` has its names in small letters.
pub(super) fn split_words(text: &str, start: usize, variables: &HashMap<String, Word>) -> (Vec<Token>, usize) {
    let text = text.part(..text.floor_char_boundary(start + LONGEST_COMMAND));
    let (mut tokens, mut end) = (Vec::new(), start);
    loop {
        let at = end + gap(text.part(end..));
        let rest = text.part(at..);
        if rest.is_empty() || rest.starts_with(['\n', '|', '>', ';', '&', '#', '`']) || rest.starts_with("2>") {
            return (tokens, end);
        }
        let token = read_word(text, at, variables);
        end = token.range.end.max(text.ceil_char_boundary(at + 1));
        tokens.push(token);
    }
}

/// White space with the line breaks that continue a command. A flag on the next line continues it too.
fn gap(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t']);
        let continued = rest.strip_prefix(['\\', '`', '^']).map(|after| after.trim_start_matches([' ', '\t']));
        // az starts complaints with a flag too: `--min-count must be in the range [0,1000]`.
        let is_verb = |word: &str| ["must", "can", "cannot", "should", "is", "requires"].contains(&word);
        let is_flag = |line: &str| {
            !line.line_at(0).split_whitespace().nth(1).is_some_and(is_verb)
                && line
                    .trim_start_matches([' ', '\t'])
                    .strip_prefix("--")
                    .is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        rest = match (continued, rest.strip_prefix('\n')) {
            // A closing backtick at the end of a line continues nothing.
            (Some(after), _) if after.starts_with('\n') && (rest.len() < text.len() || !rest.starts_with('`')) => {
                after.part(1..)
            }
            (Some(after), _) if after.starts_with('-') && rest.len() < text.len() => after,
            (_, Some(next_line)) if is_flag(next_line) => next_line,
            _ => return text.len() - rest.len(),
        };
    }
}

fn read_word(text: &str, start: usize, variables: &HashMap<String, Word>) -> Token {
    let (mut value, mut unresolved, mut quote, mut is_quoted) = (String::new(), Vec::new(), None, false);
    let mut at = start;
    while let Some(character) = text.part(at..).chars().next() {
        let rest = text.part(at..);
        let mut length = character.len_utf8();
        match character {
            '\n' => break,
            _ if quote == Some(character) => quote = None,
            _ if quote == Some('\'') => value.push(character),
            '"' | '\'' if quote.is_none() => (quote, is_quoted) = (Some(character), true),
            ' ' | '\t' | '|' | ';' | '`' | '>' if quote.is_none() => break,
            '\\' if quote.is_none() && rest.byte(1) == b'\n' => break,
            '\\' if matches!(rest.byte(1), b'"' | b'$') => (value, length) = (value + rest.part(1..2), 2),
            _ => match reference(rest) {
                Some((name, reference_length)) => {
                    length = reference_length;
                    match name.map(|name| variables.get(&name.to_ascii_lowercase()).ok_or(name)) {
                        Some(Ok(Word::Literal(known))) if value.len() < LONGEST_COMMAND => value.push_str(known),
                        Some(_) => unresolved.extend(name.map(|name| Word::Variable(name.to_owned()))),
                        None => unresolved.push(Word::Unknown),
                    }
                }
                None => value.push(character),
            },
        }
        at += length;
    }
    let word = match unresolved.pop() {
        None if value.contains("***") => Word::Unknown,
        None => Word::Literal(value),
        Some(variable) if unresolved.is_empty() && value.is_empty() => variable,
        Some(_) => Word::Unknown,
    };
    Token { word, range: start..at, is_quoted }
}

/// A variable with its name, or a placeholder or a subcommand without one, and its length.
fn reference(text: &str) -> Option<(Option<&str>, usize)> {
    fn name(text: &str) -> &str {
        text.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }
    let head = text.part(..text.floor_char_boundary(400));
    let through = |close: &str| Some((None, head.line_at(0).find(close)? + close.len()));
    let named = |open: &str, close: &str| {
        let rest = head.strip_prefix_any_case(open)?;
        let found = Some(name(rest)).filter(|found| {
            found.starts_with(|c: char| !c.is_ascii_digit()) && rest.part(found.len()..).starts_with(close)
        })?;
        Some((Some(found), open.len() + found.len() + close.len()))
    };
    match head.byte(0) {
        b'$' if head.starts_with("${{") => through("}}"),
        b'$' if head.starts_with("$(") => through(")"),
        b'$' if head.starts_with("${") => named("${", "}").or_else(|| named("${", ":?}")).or_else(|| through("}")),
        b'$' => named("$env:", "").or_else(|| named("$", "")),
        b'%' => named("%", "%"),
        b'<' => through(">"),
        _ => None,
    }
}
