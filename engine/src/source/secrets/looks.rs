//! What a value looks like: a name, a password, or the output of a random generator.

use std::ops::Range;

use crate::source::StrExt;
use crate::source::stand_in::MASK;

/// A set of bytes.
pub(super) type Class = &'static [bool; 256];

pub(super) const WORD: Class = &letters_digits_and(b"-_.~");
/// Both alphabets of base64, and what else tokens hold.
pub(super) const TOKEN: Class = &letters_digits_and(b"-_.~+/");
/// A longer value is not searched for again.
const LONGEST_TELLTALE: usize = 256;

#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
const fn letters_digits_and(marks: &[u8]) -> [bool; 256] {
    let (mut class, mut at) = ([false; 256], 0);
    while at < 256 {
        class[at] = (at as u8).is_ascii_alphanumeric();
        at += 1;
    }
    at = 0;
    while at < marks.len() {
        class[marks[at] as usize] = true;
        at += 1;
    }
    class
}

/// The first run of bytes of this class at or after `at`.
pub(super) fn next_run(text: &str, at: usize, class: Class) -> Option<Range<usize>> {
    let (bytes, mut start) = (text.as_bytes(), at);
    while !is_in(class, *bytes.get(start)?) {
        start += 1;
    }
    Some(start..run_end(bytes, start + 1, class))
}

/// The first such run that has at least `shortest` bytes. Most bytes are not looked at.
pub(super) fn next_long_run(text: &str, mut start: usize, class: Class, shortest: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    loop {
        let mut from = start + shortest;
        while from > start && is_in(class, *bytes.get(from - 1)?) {
            from -= 1;
        }
        if from == start {
            return Some(start..run_end(bytes, start + shortest, class));
        }
        start = from;
    }
}

#[inline(always)]
fn run_end(bytes: &[u8], mut at: usize, class: Class) -> usize {
    while matches!(bytes.get(at), Some(&byte) if is_in(class, byte)) {
        at += 1;
    }
    at
}

#[inline(always)]
fn is_in(class: Class, byte: u8) -> bool {
    matches!(class.get(byte as usize), Some(true))
}

/// Whether `word` is in `list`, whose words stand between single spaces.
pub(super) fn is_one_of(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn has_both_cases(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_uppercase()) && value.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Sixteen letters and digits in a row, as in a hexadecimal key.
pub(super) fn has_long_run(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 16 && has_digit(run))
}

fn is_guid(value: &str) -> bool {
    value.len() == 36 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Such as `shop-db` or `kube-system/coredns`.
pub(super) fn is_name(value: &str) -> bool {
    value.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'/' | b'_'))
        && value.contains(['-', '.', '/'])
        && !has_long_run(value)
        && !is_guid(value)
}

/// One word that is no address, path, size or error code.
fn is_opaque(value: &str) -> bool {
    let is_path = value.starts_with(['/', '~', '.']) && value.part(2..).contains('/') && !is_scrambled(value);
    let is_assignment = value.split_once('=').is_some_and(|(name, rest)| !has_digit(name) && rest.len() > 1);
    !(value.contains(char::is_whitespace) || value.contains("://") || value.contains(".io/") || value.ends_with(':'))
        && !(is_path || is_assignment || value.starts_with("AADSTS") || value.starts_with("Standard_"))
}

/// Capitals, small letters and digits together, which the name of a Kubernetes object never has.
pub(super) fn is_mixed(value: &str) -> bool {
    value.len() >= 8 && has_digit(value) && has_both_cases(value) && is_opaque(value)
}

/// Enough where the name only may be that of a secret.
pub(super) fn is_random(value: &str) -> bool {
    is_mixed(value) || (has_long_run(value) || is_guid(value) || is_scrambled(value)) && is_opaque(value)
}

/// Enough after a secret's name in a sentence: it is no ordinary word, number or name.
pub(super) fn is_password_like(value: &str) -> bool {
    let is_unusual = has_digit(value) || value.contains(['!', '@', '$', '%', '^', '&', '*', '+']);
    let letters = value.bytes().filter(u8::is_ascii_alphabetic).count();
    value.len() >= 6 && is_unusual && letters >= 3 && !is_name(value) && is_opaque(value) || is_random(value)
}

/// Whether the same text elsewhere is likely to be this secret, and not a word or a name that a diagnosis needs.
pub(super) fn is_distinct(value: &str) -> bool {
    let is_words = value.chars().all(|c| c.is_ascii_alphabetic() || "-_ ".contains(c))
        && !value.part(1..).contains(|c: char| c.is_ascii_uppercase());
    (6..=LONGEST_TELLTALE).contains(&value.len())
        && !value.contains('\n')
        && !value.contains(MASK)
        && value.parse::<f64>().is_err()
        && (value.len() >= 20 || !is_words && !is_name(value))
}

/// Random letters of both cases, with no name needed. In `CamelCase` most letters belong to words; here few do.
pub(super) fn is_scrambled(value: &str) -> bool {
    if value.len() < 24 {
        return false;
    }
    let (mut marks, mut switches, mut in_words) = (0, 0, 0);
    let (mut run, mut has_vowel, mut was_upper) = (0, false, None);
    for byte in value.bytes().chain([b'0']) {
        if byte.is_ascii_lowercase() {
            run += 1;
            has_vowel |= matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u');
        } else {
            in_words += if run >= 3 && has_vowel { run } else { 0 };
            (run, has_vowel) = (0, false);
        }
        if byte.is_ascii_alphabetic() {
            switches += usize::from(was_upper == Some(byte.is_ascii_lowercase()));
            was_upper = Some(byte.is_ascii_uppercase());
        }
        marks += usize::from(!byte.is_ascii_alphanumeric());
    }
    switches * 5 >= value.len() && marks * 7 <= value.len() && in_words * 5 < value.len() * 2
}
