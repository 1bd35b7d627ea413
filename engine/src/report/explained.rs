//! Finds the message that a place in the paste lies in.

use crate::facts::{Message, Origin};
use crate::source::{Order, Span};

pub(super) struct MessageIndex<'m> {
    messages: &'m [Message],
    /// Each message's span and its place among them, in the order of the paste.
    spans: Vec<(Span, usize)>,
    /// One of them is what a command printed.
    pub has_output: bool,
}

impl<'m> MessageIndex<'m> {
    pub fn new(messages: &'m [Message]) -> Self {
        let mut spans: Vec<_> = messages.iter().map(Message::span).zip(0..).collect();
        spans.order();
        Self { messages, spans, has_output: messages.iter().any(|message| message.origin == Origin::Output) }
    }

    pub fn around(&self, span: Span) -> Option<&'m Message> {
        let after = self.spans.partition_point(|(own, _)| (own.source, own.start) <= (span.source, span.start));
        let (_, place) = self.spans.get(after.checked_sub(1)?).filter(|(own, _)| own.overlaps(span))?;
        self.messages.get(*place)
    }
}
