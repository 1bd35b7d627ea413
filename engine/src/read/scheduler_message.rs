//! The lists of reasons that kube-scheduler and the cluster autoscaler print, whole or in fragments.

use std::ops::Range;
use std::sync::LazyLock;

use crate::facts::{Message, REFUSAL_WORDINGS, Refusal, SchedulerMessage, StatedReason, squash};
use crate::source::{Anchors, Order, StrExt};

/// The longest name of a Kubernetes object, with room for quotes.
const NAME_BYTES: usize = 260;

/// A longer list goes on as a new one.
const LIST_REASONS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Scheduler,
    Autoscaler,
    Preemption,
    Reason(Refusal),
}

const HEADS: &[(Token, &str)] = &[
    (Token::Scheduler, "nodes are available"),
    (Token::Scheduler, "nodes available:"),
    (Token::Scheduler, "failed to fit in any node"),
    (Token::Autoscaler, "trigger scale-up"),
    (Token::Autoscaler, "can't be scheduled on"),
    (Token::Preemption, "preemption:"),
];

/// Squashed words, and where they have a name, those that follow it.
struct Phrase {
    token: Token,
    words: String,
    after_name: Option<String>,
    /// One word, such as `NodeNotReady`, which means something else outside a list.
    needs_head: bool,
}

static PHRASES: LazyLock<Vec<Phrase>> = LazyLock::new(|| {
    let reasons = REFUSAL_WORDINGS.iter().flat_map(|(kind, all)| all.iter().map(|text| (Token::Reason(*kind), *text)));
    let phrase = |(token, text): (Token, &str)| {
        let (words, after) = text.split_once("{name}").map_or((text, None), |(words, after)| (words, Some(after)));
        Phrase { token, words: squash(words), after_name: after.map(squash), needs_head: !text.contains(' ') }
    };
    HEADS.iter().copied().chain(reasons).map(phrase).collect()
});

static ANCHORS: LazyLock<Anchors> = LazyLock::new(|| {
    let mut anchors = Anchors::new();
    PHRASES.iter().enumerate().for_each(|(number, phrase)| anchors.add(number, phrase.words.as_bytes()));
    anchors
});

struct Found {
    phrase: &'static Phrase,
    /// In the message's text.
    range: Range<usize>,
    name: Option<String>,
}

/// Every list of reasons in `message`, in order. It is parsed once.
pub(crate) fn scheduler_message(message: &Message) -> &[SchedulerMessage] {
    message.scheduler_lists.get_or_init(|| parse(message).into())
}

fn parse(message: &Message) -> Vec<SchedulerMessage> {
    let text = message.as_str();
    let mut lists: Vec<SchedulerMessage> = Vec::new();
    let (mut head, mut end) = (None, 0);
    for found in phrases_in(message) {
        let Some(gap) = text.get(end..found.range.start) else { continue };
        // A list ends with its sentence.
        if gap.contains('\n') && gap.contains(".\n") || gap.len() > NAME_BYTES {
            head = None;
        }
        match found.phrase.token {
            Token::Scheduler if head == Some(Token::Preemption) && is_only_count(gap) => end = found.range.end,
            Token::Preemption => (head, end) = (Some(Token::Preemption), found.range.end),
            Token::Reason(_) if head == Some(Token::Preemption) && !gap.contains("FailedScheduling") => {
                end = found.range.end;
            }
            Token::Reason(kind) => {
                let is_headed = matches!(head, Some(Token::Scheduler | Token::Autoscaler));
                let Some((reason, reason_end)) = reason(message, kind, &found, is_headed) else { continue };
                let is_new = |list: &SchedulerMessage| {
                    list.reasons.len() < LIST_REASONS && list.reasons.iter().all(|own| own.text != reason.text)
                };
                if head.is_none() || head == Some(Token::Preemption) || !lists.last().is_some_and(is_new) {
                    let from_autoscaler =
                        head == Some(Token::Autoscaler) || message.reason.as_deref() == Some("NotTriggerScaleUp");
                    lists.push(SchedulerMessage { from_autoscaler, span: reason.span, ..SchedulerMessage::default() });
                    head = Some(Token::Reason(kind));
                }
                if let Some(list) = lists.last_mut() {
                    list.from_autoscaler |= kind.is_about_growth();
                    list.span = list.span.to(reason.span);
                    list.reasons.push(reason);
                }
                end = reason_end;
            }
            token => {
                let (nodes, start) = number_before(text, found.range.start);
                let start = text.part(..start).strip_suffix("0/").map_or(found.range.start, str::len);
                let (from_autoscaler, span) = (token == Token::Autoscaler, message.text.span(start..found.range.end));
                let nodes = nodes.filter(|_| !from_autoscaler);
                lists.push(SchedulerMessage { from_autoscaler, nodes, reasons: Vec::new(), span });
                (head, end) = (Some(token), found.range.end);
            }
        }
    }
    lists.iter_mut().for_each(|list| list.reasons.shrink_to_fit());
    lists
}

fn is_only_count(gap: &str) -> bool {
    gap.chars().all(|c| c.is_whitespace() || c.is_ascii_digit() || c == '/')
}

/// By position, and the longer first of two that start together.
fn phrases_in(message: &Message) -> Vec<Found> {
    let mut found = Vec::new();
    let words = |number: usize| PHRASES.get(number).map_or(&[][..], |phrase| phrase.words.as_bytes());
    ANCHORS.find(message.squashed().as_bytes(), &words, &mut |number, at| {
        found.extend(PHRASES.get(number).and_then(|phrase| phrase_at(message, phrase, at)));
    });
    found.order_by_key(|found| (found.range.start, usize::MAX - found.range.end, std::ptr::from_ref(found.phrase)));
    found
}

fn phrase_at(message: &Message, phrase: &'static Phrase, at: usize) -> Option<Found> {
    let (text, words_end) = (message.as_str(), at + phrase.words.len());
    let mut range = message.unsquash(at..words_end);
    let Some(after) = &phrase.after_name else { return Some(Found { phrase, range, name: None }) };
    let start = message.unsquash(words_end..words_end).start;
    let window = text.part(start..text.floor_char_boundary(start + NAME_BYTES));
    let name = window.take_while(|c| c.is_ascii_alphanumeric() || "-_./".contains(c)).trim_end_matches('.');
    let name_end = words_end + name.len();
    if start == range.end || name.is_empty() || !message.squashed().part(name_end..).starts_with(after) {
        return None;
    }
    range.end = message.unsquash(at..name_end + after.len()).end;
    Some(Found { phrase, range, name: Some(name.to_owned()) })
}

/// The whole entry around a phrase, and where it ends.
fn reason(message: &Message, kind: Refusal, found: &Found, is_headed: bool) -> Option<(StatedReason, usize)> {
    let (text, mut name, mut value) = (message.as_str(), found.name.clone(), String::new());
    let (start, mut end) = (entry_start(text, found.range.start), found.range.end);
    if kind == Refusal::Taint {
        if let Some((key, taint_value, length)) = braced_taint(text.part(end..)) {
            (name, value, end) = (Some(key), taint_value, end + length);
        }
        end = skip(text, end, &["(s)", "s that the pod didn't tolerate", ", that the pod didn't tolerate"]);
    }
    end = skip(text, end, &["/selector", " for the requested pod ports", " already in-use by another pod", "s"]);
    let (before, count_start) = number_before(text, start);
    let after =
        text.part(end..).strip_prefix(" (").and_then(|rest| rest.take_while(|c| c.is_ascii_digit()).parse().ok());
    let count = before.or(after.filter(|_| is_headed));
    let is_plain_english = matches!(kind, Refusal::Insufficient | Refusal::TooManyPods);
    let is_scheduler_s = is_headed || count.is_some() || text.byte(found.range.start).is_ascii_uppercase();
    let is_api_error = text.part(..start).ends_with("(NotFound): ");
    if found.phrase.needs_head && !is_headed
        || is_api_error
        || is_plain_english && !is_scheduler_s
        || kind == Refusal::Insufficient && !name.as_deref().is_some_and(is_resource)
    {
        return None;
    }
    let words = text.part(start..end).split_whitespace().collect::<Vec<_>>().join(" ");
    Some((StatedReason { kind, count, name, value, text: words, span: message.text.span(count_start..end) }, end))
}

fn is_resource(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["cpu", "memory", "ephemeral", "hugepages-", "attachable-volumes-"].iter().any(|known| name.starts_with(known))
        || name.contains('/')
}

/// Goes back over the words that stand between an entry's count and the words by which it is known.
fn entry_start(text: &str, mut start: usize) -> usize {
    const LEAD_INS: &[&str] = &["node(s)", "nodes", "node", "had", "didn't", "pod has"];
    for _ in 0..3 {
        let before = text.part(..start).trim_end();
        let rest = LEAD_INS.iter().find_map(|word| before.strip_suffix(word));
        match rest.filter(|rest| !rest.ends_with(char::is_alphabetic)) {
            Some(rest) => start = rest.len(),
            None => break,
        }
    }
    start
}

/// The whole number that stands before `at`, and where it starts.
fn number_before(text: &str, at: usize) -> (Option<i64>, usize) {
    let before = text.part(..at).trim_end();
    let rest = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_whole = !rest.ends_with(|c: char| c.is_alphabetic() || c == '-');
    match before.part(rest.len()..).parse::<i32>() {
        Ok(number) if is_whole => (Some(number.into()), rest.len()),
        _ => (None, at),
    }
}

/// The key and value of ` {key: value}`, and its length. A terminal may have broken the line anywhere in it.
fn braced_taint(text: &str) -> Option<(String, String, usize)> {
    let inside = text.trim_start().strip_prefix('{')?;
    let length = inside.bytes().take(2 * NAME_BYTES).position(|byte| byte == b'}')?;
    let pair: String = inside.part(..length).split_whitespace().collect();
    let (key, value) = pair.split_once([':', '=']).unwrap_or((&pair, ""));
    Some((key.to_owned(), value.to_owned(), text.len() - inside.len() + length + 1))
}

/// Moves past the first of `endings` that stands at `at`, however it was wrapped.
fn skip(text: &str, at: usize, endings: &[&str]) -> usize {
    let end_of = |ending: &&str| {
        let mut rest = text.part(at..);
        for (index, word) in ending.split(' ').enumerate() {
            rest = if index == 0 { rest } else { rest.trim_start() }.strip_prefix(word)?;
        }
        Some(text.len() - rest.len())
    };
    endings.iter().find_map(end_of).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::Origin;
    use crate::source::Text;

    fn lists(text: &str) -> Vec<String> {
        let message = Message::new(Text::pasted(text, 0, 0).slice(0..text.len()), Origin::Output);
        let entry = |reason: &StatedReason| {
            format!("{} {:?} {}", reason.count.unwrap_or(0), reason.kind, reason.name.as_deref().unwrap_or("-"))
        };
        let list = |list: &SchedulerMessage| {
            let head = if list.from_autoscaler { "groups".to_owned() } else { list.nodes.unwrap_or(0).to_string() };
            format!("{head}: {}", list.reasons.iter().map(entry).collect::<Vec<_>>().join(", "))
        };
        scheduler_message(&message).iter().map(list).collect()
    }

    #[test]
    fn the_part_on_preemption_is_no_reason() {
        let text = "0/3 nodes are available: 1 node(s) had untolerated taint {a: 1}, 2 Insufficient cpu. \
                    preemption: 0/3 nodes are available: 1 Insufficient memory, 2 No preemption victims found.";
        assert_eq!(lists(text), ["3: 1 Taint a, 2 Insufficient cpu"]);
    }

    #[test]
    fn reads_wrapped_and_joined_lists() {
        let text = "0/12 nodes are available: 10 node(s) had taint {Critical\nAddonsOnly: true}, that the pod\n  didn't \
                    tolerate, 2 node(s) didn't\n match pod topology spread constraints (missing required label). \
                    pod didn't trigger scale-up: 1 max node group size reached, 2 Insufficient nvidia.com/gpu";
        assert_eq!(
            lists(text),
            ["12: 10 Taint CriticalAddonsOnly, 2 SpreadLabel -", "groups: 1 MaxSize -, 2 Insufficient nvidia.com/gpu"]
        );
    }

    #[test]
    fn reads_the_predicates_of_old_releases() {
        let text =
            "No nodes are available that match all of the predicates: Insufficient pods (3), MatchNodeSelector (1).";
        assert_eq!(lists(text), ["0: 3 TooManyPods -, 1 NodeAffinity -"]);
    }

    #[test]
    fn reads_fragments() {
        assert_eq!(lists("2 node(s) had untolerated taint(s), 1 Too many pods"), ["0: 2 Taint -, 1 TooManyPods -"]);
        assert_eq!(lists(r#"persistentvolumeclaim "data-0" not found"#), ["0: 0 ClaimMissing data-0"]);
    }

    #[test]
    fn the_same_words_elsewhere_are_no_reason() {
        for text in ["kubelet has insufficient memory available", "Insufficient privileges", "Normal NodeNotReady 5m"] {
            assert_eq!(lists(text), [""; 0], "{text}");
        }
    }
}
