//! Secrets that follow a name which says what they are.

use std::ops::Range;

use super::looks::{self, is_one_of};
use super::names::{self, Kind};
use super::value::{self, Reach, Separator, cut, is_quoted, key_column, line_before, separator, value_at};
use super::{Found, arguments};
use crate::source::StrExt;

/// How far the end of an XML element is looked for.
const ELEMENT_REACH: usize = 1 << 14;

/// A shorter name has nothing but its ending.
const SHORTEST_COMPOUND: usize = 7;

pub(super) fn may_name_secret(word: &str) -> bool {
    names::kind_by_ending(word).is_some() || word.len() >= SHORTEST_COMPOUND && names::kind_by_middle(word).is_some()
}

/// `kind` is what the ending of `word` says.
pub(super) fn secrets_after(text: &str, word: &Range<usize>, kind: Option<Kind>, found: &mut Found) {
    let name = text.part(word.clone());
    let is_flag = name.starts_with('-') && name.len() > 2;
    let is_before_word = text.byte(word.end) == b' ' && text.byte(word.end + 1).is_ascii_alphanumeric();
    // Most words stand in a sentence.
    if kind.is_none() && (name.len() < SHORTEST_COMPOUND || is_before_word && !is_flag) {
        return;
    }
    let Some(kind) = kind.or_else(|| names::kind_by_middle(name)) else { return };
    // A type, or the end of a ticket's markup, can stand between a name and its separator.
    let between = [" string =", "**:", "}}:"].into_iter().find(|own| text.part(word.end..).starts_with(own));
    let separator = separator(text, word.end + between.map_or(0, |own| own.trim_end_matches([' ', '=', ':']).len()));
    let secret = match separator.mark {
        _ if text.byte(word.start.wrapping_sub(1)) == b'<' => in_element(text, word, kind),
        // `SetEnvironmentVariable("NAME", "value")`.
        _ if line_before(text, word.start, 2).starts_with('(')
            && is_quoted(text, word.end)
            && text.byte(word.end + 1) == b',' =>
        {
            let start = value::after_spaces(text, word.end + 2);
            value_at(text, start, Reach::Argument, &|value| is_quoted(text, start) && looks::is_password_like(value))
        }
        b' ' if is_flag => return arguments::secrets_after_flag(text, word, kind, found),
        b' ' => in_sentence(text, word, kind),
        _ => return assigned(text, word, kind, &separator, found),
    };
    secret.into_iter().for_each(|secret| found.add_sure(text, secret));
}

/// Whether a name of this kind makes `value` a secret, where the two clearly belong together.
pub(super) fn fits(kind: Kind, value: &str) -> bool {
    match kind {
        _ if [":NoSchedule", ":NoExecute", ":PreferNoSchedule"].iter().any(|effect| value.contains(effect)) => false,
        Kind::Password => true,
        // A path, or a Secret with its namespace.
        Kind::Token => !(looks::is_name(value) && value.contains('/')),
        Kind::Perhaps => looks::is_password_like(value),
        Kind::Key => value.len() >= 12 && looks::is_random(value),
    }
}

fn assigned(text: &str, word: &Range<usize>, kind: Kind, separator: &Separator, found: &mut Found) {
    let (name, start, before) = (text.part(word.clone()), separator.end, text.byte(word.start.wrapping_sub(1)));
    let has_own_quotes = is_quoted(text, word.end);
    let is_spaced = text.byte(word.end) == b' ' || text.byte(start - 1) == b' ';
    let column = key_column(text, word.start).filter(|_| !is_quoted(text, word.start.wrapping_sub(1)));
    let closes_outer = !has_own_quotes && is_quoted(text, start) && b",]}) \n\0".contains(&text.byte(start + 1));
    let is_structure = super::entries::opening(text, start).is_some() && (separator.mark == b':' || is_spaced);
    if closes_outer || is_structure || is_code(text, start, is_spaced) || is_no_secret(text, word, start) {
        return;
    }
    let is_cookie = name.find_any_case("cookie").is_some() && separator.mark == b':' && !is_quoted(text, start);
    let reach = match column {
        Some(column) if is_spaced && separator.mark == b':' => Reach::Block(column),
        // A line of an INI file, unless it is one of a plan.
        Some(column) if is_spaced && !cut(text, start, 300).line_at(start).contains(" -> ") => {
            Reach::Block(column + 200)
        }
        // cmd.exe takes the rest of the line.
        _ if is_set_by_cmd(text, word) => Reach::Block(usize::MAX),
        _ if before == b';' => Reach::Setting,
        _ if name.starts_with('-') => Reach::Argument,
        _ => Reach::Item,
    };
    let is_clear = separator.mark == b'=' || column.is_some() && !name.starts_with('-') || has_own_quotes;
    let test = |value: &str| {
        let is_sentence = kind == Kind::Token && !is_quoted(text, start) && is_sentence(value);
        fits(kind, value) && !is_sentence && (is_clear || follows_colon(text, word, kind, start, value))
    };
    if is_cookie && cut(text, start, 300).line_at(start).contains('=') {
        let cookies = text.part(start..).take_while(|c| !"\"'\n\r\\".contains(c));
        return found.add(text, start..start + cookies.len());
    }
    let old = value_at(text, start, reach, &test);
    let new = changed_to(text, start, old.as_ref()).and_then(|start| value_at(text, start, Reach::Item, &test));
    old.into_iter().chain(new).for_each(|secret| found.add_sure(text, secret));
}

fn is_set_by_cmd(text: &str, word: &Range<usize>) -> bool {
    let verb = line_before(text, word.start, 5).trim_start_matches('>');
    verb.eq_ignore_ascii_case("set ")
        && text.byte(word.end) == b'='
        && !cut(text, word.end, 300).line_at(word.end).contains('"')
}

/// In the middle of a line, "token: unexpected status" names no value.
fn follows_colon(text: &str, word: &Range<usize>, kind: Kind, start: usize, value: &str) -> bool {
    let (name, before) = (text.part(word.clone()), text.byte(word.start.wrapping_sub(1)));
    let after = text.byte(start + value.len());
    if start == word.end + 1 && !is_quoted(text, start) {
        // Not the tag of an image, nor a part of `system:serviceaccount:shop:token:x`.
        let is_in_name = matches!(before, b'/' | b':') || looks::is_name(name);
        return if is_in_name { looks::is_mixed(value) } else { kind == Kind::Password || !looks::is_name(value) };
    }
    let is_header = is_quoted(text, word.start.wrapping_sub(1)) && is_quoted(text, start + value.len());
    let has_scheme = !text.part(start..).starts_with(value) && !is_quoted(text, start);
    let is_last_word = kind == Kind::Password && matches!(after, 0 | b'\n' | b'\r' | b',' | b'}');
    is_header
        || is_quoted(text, start) && !looks::is_name(value)
        || has_scheme && name.find_any_case("authorization").is_some()
        || is_last_word && !is_one_of(value, "EOF invalid unauthorized forbidden expired empty missing")
        || looks::is_password_like(value)
}

fn is_sentence(value: &str) -> bool {
    let line = value.line_at(0).split(" #").next().unwrap_or("");
    let first = line.take_while(|c| c != ' ');
    line.split(' ').count() > 2 && !looks::is_password_like(first)
}

/// A call, whose own arguments are read next.
fn is_code(text: &str, start: usize, is_spaced: bool) -> bool {
    let word = cut(text, start, 40).part(start..).take_while(|c| c.is_ascii_alphabetic() || "._-".contains(c));
    let is_cmdlet = ["ConvertTo-", "Get-", "Read-", "New-"].iter().any(|verb| word.starts_with(verb));
    let is_call =
        text.part(start + word.len()..).starts_with("(\"") || text.part(start + word.len()..).starts_with("(\n");
    is_cmdlet || is_spaced && is_call && word != "sensitive" || word == "az" && text.byte(start + 2) == b' '
}

/// The working folder, and the key of a taint or a selector.
fn is_no_secret(text: &str, word: &Range<usize>, start: usize) -> bool {
    match text.part(word.clone()) {
        "PWD" => text.byte(start) == b'/',
        "key" | "Key" => {
            let around = cut(text, start, 160).part(text.ceil_char_boundary(word.start.saturating_sub(80))..);
            ["perator", "ffect", "taint"].iter().any(|mark| around.contains(mark))
        }
        _ => false,
    }
}

/// Where the new value starts in a plan's `"old" -> "new"`, or in a what-if's `"old" => "new"`.
pub(super) fn changed_to(text: &str, start: usize, old: Option<&Range<usize>>) -> Option<usize> {
    let head = cut(text, start, 300);
    let end = match old {
        Some(old) => old.end + usize::from(is_quoted(text, old.end)),
        None if text.byte(start) == b'(' => start + head.part(start..).find(')')? + 1,
        None => value::end_of(head, start, Reach::Item),
    };
    [" -> ", " => "].contains(&text.part(end..end + 4)).then_some(end + 4)
}

/// `password 'x'` in SQL, `requirepass x`, `Bearer x`, or "the password is x".
fn in_sentence(text: &str, word: &Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let (name, mut start) = (text.part(word.clone()), value::after_spaces(text, word.end));
    start += ["is ", "was "].iter().find(|verb| text.part(start..).starts_with(**verb)).map_or(0, |verb| verb.len());
    start += usize::from(text.byte(start) == b'N' && is_quoted(text, start + 1));
    let is_directive = is_one_of(name, "requirepass masterauth") && key_column(text, word.start).is_some();
    let test = |value: &str| match kind {
        // The next heading of a table.
        _ if value.strip_prefix(name).is_some_and(|number| number.len() == 1) => false,
        Kind::Password => is_directive || is_quoted(text, start) || looks::is_password_like(value),
        Kind::Token if name == "Bearer" => looks::is_password_like(value),
        Kind::Token | Kind::Perhaps => looks::is_mixed(value),
        Kind::Key => name == "AUTH" && looks::is_password_like(value),
    };
    let is_before_value = start > word.end && !name.ends_with('.') && !line_before(text, word.start, 1).ends_with('/');
    is_before_value.then(|| value_at(text, start, Reach::Argument, &test))?
}

/// `<password>x</password>`, or `<password value="x"/>`.
fn in_element(text: &str, word: &Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let tag = cut(text, word.end, 200).part(word.end..).take_while(|c| c != '>' && c != '<');
    if let Some(at) = tag.find(" value=") {
        return value_at(text, word.end + at + " value=".len(), Reach::Item, &|value| fits(kind, value));
    }
    element_content(text, word.end + tag.len()).filter(|content| fits(kind, text.part(content.clone())))
}

/// The text of the element whose opening tag ends at `bracket`.
pub(super) fn element_content(text: &str, bracket: usize) -> Option<Range<usize>> {
    let rest = cut(text, bracket, ELEMENT_REACH).part(bracket..).strip_prefix('>')?;
    let (skipped, content) = match rest.strip_prefix("<![CDATA[") {
        Some(data) => (rest.len() - data.len(), cut(data, 0, 1024).split_once("]]>")?.0),
        None => (0, rest.split_once('<').filter(|(_, after)| after.starts_with('/'))?.0),
    };
    let start = bracket + 1 + skipped + content.len() - content.trim_start().len();
    (!content.trim().starts_with("${")).then(|| start..start + content.trim().len())
}
