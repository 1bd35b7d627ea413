//! Finds the error codes in a message, whichever client printed it.

use foldhash::HashMap;

use crate::facts::ErrorCode;
use crate::source::StrExt;

/// An error nests a few codes. More than this are the words of something else.
const MOST_CODES: usize = 200;

pub(super) fn find(text: &str) -> Vec<ErrorCode> {
    let (mut codes, mut index_of) = (Vec::<ErrorCode>::new(), HashMap::default());
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut at = 0;
    while let Some(start) = text.as_bytes().iter().skip(at).position(u8::is_ascii_uppercase).map(|offset| at + offset) {
        let word = text.part(start..).take_while(is_letter);
        at = start + word.len();
        if is_letter(char::from(text.byte(start.wrapping_sub(1)))) || word.len() < 4 || word.len() > 100 {
            continue;
        }
        let declared = is_declared(text.part(..start), word, text.part(at..));
        let next_index = codes.len();
        match index_of.get(word).and_then(|&index: &usize| codes.get_mut(index)) {
            Some(known) => known.declared |= declared,
            None if next_index < MOST_CODES && (declared || looks_like_code(word)) => {
                index_of.insert(word, next_index);
                codes.push(ErrorCode { name: word.to_owned(), range: start..at, declared });
            }
            None => {}
        }
    }
    codes.shrink_to_fit();
    codes
}

/// `(X) …`, `Code: X`, `Code="X"`, `"code": "X"`, `ERROR CODE: X`, `subcode=X`, or an Entra ID code.
fn is_declared(before: &str, word: &str, after: &str) -> bool {
    let before = before.part(before.ceil_char_boundary(before.len().saturating_sub(40))..);
    let label = before.trim_end_matches([' ', '\n', '"', '\'', ':', '=']);
    let is_labelled = label.part(label.len().saturating_sub(4)..).eq_ignore_ascii_case("code")
        && before.part(label.len()..).contains([':', '=', '"', '\''])
        && !["Running", "Stopped", "None", "Message", "Unknown", "Code"].contains(&word);
    let lead = before.strip_suffix('(').map(|lead| lead.trim_end_matches(' '));
    let lead = lead.filter(|_| !["Optional", "Preview", "Recommended", "Required"].contains(&word));
    let leads_message =
        lead.is_some_and(|lead| lead.is_empty() || lead.ends_with(['\n', '\t', ':', ']']) || looks_like_code(word));
    word.starts_with("AADSTS")
        || is_labelled
        || leads_message && after.starts_with(") ") && word.contains(|c: char| c.is_ascii_lowercase())
}

/// Several words run together, as in `QuotaExceeded`.
fn looks_like_code(word: &str) -> bool {
    let humps = word
        .bytes()
        .zip(word.bytes().skip(1))
        .filter(|(first, second)| first.is_ascii_uppercase() && second.is_ascii_lowercase());
    word.len() >= 10 && humps.count() >= 2
}
