//! Undoes what terminals, editors, tickets, chat tools and CI logs do to text. Each step keeps the map back to the paste.

mod characters;
mod edits;
mod gutters;
mod html;
mod k9s;
mod kubectl_table;
mod line_numbers;
mod mail;
mod markup;
mod printed_json;
mod spacing;
mod wrapping;

pub(crate) use characters::without_colour;
pub(super) use edits::{Edit, edited, patched};
pub(super) use kubectl_table::{Layout, is_plain_name};

pub(crate) use printed_json::is_printed_json;

use crate::source::Text;

/// Nobody copies more than this off a screen, or into a ticket.
const LARGEST_COPIED: usize = 1 << 20;

pub(crate) fn clean(mut text: Text<'_>) -> Text<'_> {
    let is_copied = text.as_str().len() <= LARGEST_COPIED;
    if is_copied {
        // Tags go before entities, or `&lt;pre&gt;` would become one.
        text = html::without_tags(mail::without_quoted_printable(text));
    }
    text = plain_text(text);
    if is_copied {
        text = k9s::as_kubectl(spacing::single_spaced(markup::without_markup(text)));
    }
    let unwrapped = |text| if is_copied { wrapping::unwrapped(text) } else { text };
    let length = text.as_str().len();
    text = gutters::without_gutters(unwrapped(text));
    let numbered = text.as_str().len();
    text = line_numbers::without_line_numbers(text);
    if text.as_str().len() != numbered {
        text = gutters::without_gutters(text);
    }
    // A gutter may have been added before the wrapping, or after it.
    if text.as_str().len() != length {
        text = unwrapped(text);
    }
    spacing::indented_with_spaces(text)
}

/// The steps that leave each line's layout as it is.
pub(super) fn plain_text(text: Text<'_>) -> Text<'_> {
    characters::with_plain_characters(without_colour(text))
}
