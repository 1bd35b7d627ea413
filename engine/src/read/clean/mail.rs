//! The quoted-printable body of a saved e-mail, in which a line is broken with `=` and `=` is written `=3D`.

use super::edits::{Edit, edited};
use crate::source::{StrExt, Text};

pub(super) const HEADER: &str = "Content-Transfer-Encoding: quoted-printable";

pub(super) fn without_quoted_printable(text: Text<'_>) -> Text<'_> {
    let string = text.as_str();
    let Some(mut at) = string.find(HEADER) else { return text };
    let mut edits = Vec::new();
    while let Some(start) = string.part(at..).find('=').map(|offset| at + offset) {
        let edit = soft_break(string, start).or_else(|| character(string, start));
        at = edit.as_ref().map_or(start + 1, |(range, _)| range.end);
        edits.extend(edit);
    }
    edited(text, edits)
}

fn soft_break(text: &str, at: usize) -> Option<Edit> {
    let found = ["=\n", "=\r\n"].into_iter().find(|soft| text.part(at..).starts_with(soft))?;
    Some((at..at + found.len(), None))
}

/// Up to four bytes of UTF-8, between which a line may have been broken.
fn character(text: &str, start: usize) -> Option<Edit> {
    let (mut bytes, mut at) = (Vec::new(), start);
    for _ in 0..4 {
        let digits = text.get(at..at + 3)?.strip_prefix('=').filter(|digits| !digits.contains(char::is_lowercase))?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        at += 3;
        if let Ok(character) = std::str::from_utf8(&bytes) {
            return Some((start..at, character.chars().next()));
        }
        at = soft_break(text, at).map_or(at, |(range, _)| range.end);
    }
    None
}
