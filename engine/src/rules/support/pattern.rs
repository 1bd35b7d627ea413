//! Matches a pattern in a message.
//!
//! Words match whatever their case, white space, quotes and backslashes, so wrapping and escaping change nothing.
//! The first word must start where a word starts.

use std::ops::Range;

use crate::facts::Message;
use crate::rules::format::pattern::{Kind, Pattern, QUOTES, Slot};
use crate::source::StrExt;

/// How far a capture may reach, which also keeps matching linear.
const REACH: usize = 400;
/// How many places of a pattern's first words are tried in one message, and how many ends in all for its captures.
const TRIES: usize = 64;
const STEPS: usize = 2000;

#[derive(Debug, Clone)]
pub(crate) struct Capture {
    pub name: String,
    pub value: String,
    pub range: Range<usize>,
}

/// Ranges are in the message's text.
#[derive(Debug, Clone)]
pub(super) struct Match {
    pub range: Range<usize>,
    pub captures: Vec<Capture>,
}

impl<'p> Pattern<'p> {
    /// Mostly nothing where the message lacks its first words. That is the usual case, and is told without parsing it.
    pub(super) fn for_message(source: &'p str, message: &Message) -> Option<Self> {
        let is_led_by_capture = source.byte(0) == b'{' && source.byte(1) != b'{';
        let words = if is_led_by_capture { source.split_once('}').map_or("", |(_, rest)| rest) } else { source };
        message.squashed.may_have(words).then(|| Self::new(source))
    }

    pub(super) fn matches<'m>(&'m self, message: &'m Message) -> impl Iterator<Item = Match> + 'm {
        let first = self.steps.first().map_or("", |(words, _)| words);
        let mut steps_left = STEPS;
        let places = places_of(first, message.squashed().as_bytes()).take(TRIES);
        places.filter_map(move |at| self.match_at(message, at, first.len(), &mut steps_left))
    }

    fn match_at(&self, message: &Message, at: usize, length: usize, steps_left: &mut usize) -> Option<Match> {
        let (text, start) = (message.as_str(), message.unsquash(at..at).start);
        let mut found = Match { range: start..start, captures: Vec::new() };
        match self.leading {
            Some(slot) => {
                let capture = slot.capture(text, slot.range_before(text, start))?;
                found.range.start = capture.range.start.min(start);
                found.captures.push(capture);
            }
            None if continues_word(text, start) => return None,
            None => {}
        }
        found.range.end = self.match_rest(message, 0, at..at + length, &mut found.captures, steps_left)?;
        found.captures.retain(|capture| !capture.name.is_empty() && !capture.value.is_empty());
        Some(found)
    }

    /// Step `index` has matched at `matched` in the squashed text. Returns where the whole match ends.
    fn match_rest(
        &self,
        message: &Message,
        index: usize,
        matched: Range<usize>,
        captures: &mut Vec<Capture>,
        steps_left: &mut usize,
    ) -> Option<usize> {
        let (text, end) = (message.as_str(), message.unsquash(matched.clone()).end);
        let Some(slot) = self.steps.get(index)?.1 else { return Some(end) };
        // `secret {name}` must not take `-key` out of `my-secret-key`.
        let goes_on = b"-_".contains(&text.byte(end)) && text.byte(end.wrapping_sub(1)).is_ascii_alphanumeric();
        if slot.spaced && slot.kind != Kind::Text && (goes_on || continues_word(text, end)) {
            return None;
        }
        let Some((next, _)) = self.steps.get(index + 1) else {
            let capture = slot.capture(text, slot.range_after(text, end))?;
            let end = capture.range.end.max(end);
            captures.push(capture);
            return Some(end);
        };
        let squashed = message.squashed().as_bytes();
        let window = squashed.get(matched.end..squashed.len().min(matched.end + REACH + next.len()))?;
        places_of(next, window).find_map(|offset| {
            *steps_left = steps_left.checked_sub(1)?;
            let at = matched.end + offset;
            let capture = slot.capture(text, end..message.unsquash(at..at).start)?;
            let end = self.match_rest(message, index + 1, at..at + next.len(), captures, steps_left)?;
            captures.push(capture);
            Some(end)
        })
    }
}

/// Where `words` stand in `text`, without overlap. Most messages are too short to pay for setting up `memmem`.
fn places_of<'t>(words: &'t str, text: &'t [u8]) -> impl Iterator<Item = usize> + 't {
    const SHORT_BYTES: usize = 512;
    let (words, mut from) = (words.as_bytes(), 0);
    std::iter::from_fn(move || {
        let rest = text.get(from..)?;
        let at = match words {
            [first, .., last] if rest.len() <= SHORT_BYTES => memchr::memchr_iter(*first, rest).find(|&at| {
                rest.get(at + words.len() - 1) == Some(last) && rest.get(at..at + words.len()) == Some(words)
            }),
            _ => memchr::memmem::find(rest, words),
        };
        let found = from + at?;
        from = found + words.len().max(1);
        Some(found)
    })
}

/// Joined lines leave `detailCode`, so a capital after a small letter starts a word too.
fn continues_word(text: &str, at: usize) -> bool {
    let (before, here) = (at.checked_sub(1).map_or(0, |before| text.byte(before)), text.byte(at));
    before.is_ascii_alphanumeric()
        && here.is_ascii_alphanumeric()
        && (before.is_ascii_uppercase() || !here.is_ascii_uppercase())
}

impl Slot<'_> {
    fn capture(self, text: &str, range: Range<usize>) -> Option<Capture> {
        let raw = text.part(range.clone());
        let is_padding = |c: char| c.is_whitespace() || c == '\\' || QUOTES.contains(&c);
        let inner =
            if self.kind == Kind::Text { without_outer_quotes(raw.trim()) } else { raw.trim_matches(is_padding) };
        let start = range.start + if inner.len() == raw.len() { 0 } else { raw.find(inner).unwrap_or(0) };
        let quoted = text.part(..start).ends_with(QUOTES) && text.part(start + inner.len()..).starts_with(QUOTES);
        // A line break inside one word is a terminal's wrap.
        let value = match self.kind {
            _ if inner.bytes().all(|byte| byte.is_ascii_graphic()) => inner.to_owned(),
            Kind::Text => inner.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => inner.split('\n').map(str::trim).collect(),
        };
        let fits = match self.kind {
            Kind::Text => true,
            Kind::Number => value.parse::<i64>().is_ok(),
            Kind::Word => {
                quoted && !value.contains(QUOTES) || !value.is_empty() && !value.contains(char::is_whitespace)
            }
        };
        fits.then(|| Capture { name: self.name.to_owned(), value, range: start..start + inner.len() })
    }

    fn range_after(self, text: &str, end: usize) -> Range<usize> {
        let rest = text.part(end..text.floor_char_boundary(end + REACH));
        let rest_start = end + rest.len() - rest.trim_start().len();
        let rest = rest.trim_start();
        // CSV doubles the quotes inside a cell.
        let quote = rest.part(..if rest.starts_with("\"\"") && rest.byte(2).is_ascii_alphanumeric() { 2 } else { 1 });
        let quoted = rest.strip_prefix(quote).filter(|_| quote.starts_with(QUOTES)).and_then(|inner| inner.find(quote));
        let length = match (self.kind, quoted) {
            (Kind::Text, _) => rest.line_at(0).len(),
            (_, Some(length)) => length + 2 * quote.len(),
            (Kind::Number, None) => rest.take_while(|c| c.is_ascii_digit() || c == '-').trim_end_matches('-').len(),
            (Kind::Word, None) => {
                let word = rest.trim_start_matches(QUOTES).take_while(|c| !c.is_whitespace() && !QUOTES.contains(&c));
                usize::from(rest.starts_with(QUOTES)) + word.trim_end_matches(['.', ',', ';', ':', ')', ']', '}']).len()
            }
        };
        rest_start..rest_start + length
    }

    fn range_before(self, text: &str, start: usize) -> Range<usize> {
        let from = text.ceil_char_boundary(start.saturating_sub(REACH));
        let before = text.part(from..start).trim_end_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c));
        let kept = before.trim_end_matches(|c: char| match self.kind {
            Kind::Text => c != '\n',
            Kind::Number => c.is_ascii_digit(),
            Kind::Word => !c.is_whitespace() && !QUOTES.contains(&c) && !"([{,".contains(c),
        });
        from + kept.len()..from + before.len()
    }
}

fn without_outer_quotes(text: &str) -> &str {
    let inner = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(text.part(..1)));
    inner.filter(|inner| !inner.contains(text.part(..1))).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::Origin;
    use crate::source::Text;

    fn captured(pattern: &'static str, text: &'static str) -> Option<String> {
        let message = Message::new(Text::pasted(text, 0, 0), Origin::Output);
        let mut captures = Pattern::for_message(pattern, &message)?.matches(&message).next()?.captures;
        captures.sort_by_key(|capture| capture.range.start);
        Some(captures.iter().map(|capture| format!("{}={}", capture.name, capture.value)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ignores_wrapping_quotes_and_case() {
        let text = "Changing pro\nperty \\\"enable\nRBAC\\\" IS not allowed";
        assert_eq!(captured("changing property '{name}' is not allowed", text).unwrap(), "name=enableRBAC");
    }

    #[test]
    fn a_word_has_no_spaces_unless_it_is_quoted() {
        assert_eq!(captured("user {user} cannot", "user 'Jo Lee' cannot").unwrap(), "user=Jo Lee");
        assert_eq!(captured("user {user} cannot", "user says she cannot"), None);
    }

    #[test]
    fn captures_at_either_end() {
        assert_eq!(captured("image {image}", r#""pull image ""a/b:1"": EOF""#).unwrap(), "image=a/b:1");
        let found = captured("{count:int} Insufficient {resource}", "available: 12 Insufficient nvidia.com/gpu.");
        assert_eq!(found.unwrap(), "count=12 resource=nvidia.com/gpu");
        assert_eq!(captured("reason: {why:text}", "reason: no room\nnext").unwrap(), "why=no room");
        assert_eq!(captured("taint {{{key}: {value}}}", "taint {a: b}").unwrap(), "key=a value=b");
    }

    #[test]
    fn words_start_and_end_where_words_do() {
        assert_eq!(captured("pool {pool}", "agentpool x"), None);
        assert_eq!(captured("pool {pool}", "pools are"), None);
        assert_eq!(captured("code: {code}", "for detailCode: X").unwrap(), "code=X");
    }
}
