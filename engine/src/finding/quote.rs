//! The one place that quotes a command.

use serde::{Deserialize, Serialize};

use super::variable;
use crate::facts::Word;
use crate::source::{secrets, stand_in};

/// The shell that printed commands are quoted for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shell {
    /// bash, zsh and other POSIX shells.
    #[default]
    Bash,
    /// Windows PowerShell and PowerShell 7.
    PowerShell,
}

/// Part of one argument.
#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    /// Text of the template.
    Own(&'a str),
    /// A value from the paste, and the slot that it fills.
    Pasted(&'a str, &'a str),
    /// A variable of the user's own.
    Variable(&'a str),
    /// A slot that has no value.
    Missing(&'a str),
}

impl<'a> Piece<'a> {
    pub fn pasted(word: &'a Word, slot: &'a str) -> Self {
        match word {
            Word::Literal(value) => Self::Pasted(value, slot),
            Word::Variable(name) => Self::Variable(name),
            Word::Unknown => Self::Missing(slot),
        }
    }

    /// Itself, unless it is a pasted value that code would read as more than one name.
    fn if_plain(self, is_inside_code: bool) -> Self {
        let is_plain = |value: &str| value.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=,@%+".contains(c));
        match self {
            Self::Pasted(value, slot) if !is_inside_code || !is_plain(value) || value.starts_with('-') => {
                Self::Missing(slot)
            }
            _ => self,
        }
    }
}

fn has_own_text(pieces: &[Piece<'_>]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Own(text) if !text.is_empty()))
}

/// Whether a program reads this argument again: as its own name, as a script, as JSON or as a query.
fn is_code(pieces: &[Piece<'_>], before: Option<&Vec<Piece<'_>>>, follows_shell: bool) -> bool {
    let has_marks =
        |piece: &Piece<'_>| matches!(piece, Piece::Own(text) if text.contains([' ', '"', '\'', ';', '|', '(']));
    follows_shell
        || before.is_none_or(|last| is_one_of(last, &["--command", "--scripts"]))
        || pieces.iter().any(has_marks)
}

/// A program can be named with its path.
fn is_one_of(pieces: &[Piece<'_>], words: &[&str]) -> bool {
    let Some((Piece::Own(last), earlier)) = pieces.split_last() else { return false };
    let is_name = |path: &str| path.ends_with('/') || path.is_empty() && earlier.is_empty();
    words.iter().any(|word| last.strip_suffix(word).is_some_and(is_name))
}

/// One command, quoted for a shell.
pub(super) struct Quoted {
    pub line: String,
    /// The variables in it, each once.
    pub needs: Vec<String>,
    /// The variable that takes what it prints.
    pub sets: Option<String>,
}

impl Quoted {
    /// The line, made to stop where one of its variables is empty: az takes an empty list as "clear the list".
    pub fn alone(&self, shell: Shell) -> String {
        match powershell_guard(&self.needs).filter(|_| shell == Shell::PowerShell) {
            Some(guard) => format!("{guard}; {}", self.line),
            None => self.line.clone(),
        }
    }
}

/// PowerShell has nothing like bash's `${NAME:?}`.
pub(super) fn powershell_guard(names: &[String]) -> Option<String> {
    let list = |quote: &str| names.iter().map(|name| format!("{quote}${name}{quote}")).collect::<Vec<_>>().join(", ");
    (!names.is_empty()).then(|| format!("if ('' -in {}) {{ throw 'Set {} first.' }}", list("\""), list("")))
}

/// With `answer_slot`, what the command prints goes into that slot's variable.
pub(super) fn command(arguments: &[Vec<Piece<'_>>], answer_slot: Option<&str>, shell: Shell) -> Quoted {
    let (mut line, mut needs) = (String::new(), Vec::new());
    let first_shell =
        arguments.iter().position(|one| is_one_of(one, &["sh", "bash", "pwsh", "powershell", "ssh", "eval"]));
    for (index, pieces) in arguments.iter().enumerate() {
        let plain_only;
        let pieces = if is_code(pieces, arguments.get(index.wrapping_sub(1)), first_shell.is_some_and(|at| at < index))
        {
            plain_only = Vec::from_iter(pieces.iter().map(|piece| piece.if_plain(has_own_text(pieces))));
            &plain_only
        } else {
            pieces
        };
        // On Windows `az` is a batch file, so cmd.exe reads the arguments again after PowerShell has unquoted them.
        let through_cmd = shell == Shell::PowerShell && line.starts_with("az ");
        match argument(pieces, shell, through_cmd, &mut needs) {
            // Windows PowerShell drops an empty argument.
            quoted if quoted.is_empty() && shell == Shell::PowerShell => line.push('='),
            quoted if quoted.is_empty() => line.push_str(" \"\""),
            quoted if line.is_empty() => line = quoted,
            quoted => line.extend([" ", &quoted]),
        }
    }
    let sets = answer_slot.map(variable::for_slot);
    let line = match (&sets, shell) {
        (Some(name), Shell::Bash) => format!("{name}=$({line})"),
        (Some(name), Shell::PowerShell) => format!("${name} = {line}"),
        (None, _) => line,
    };
    Quoted { line, needs, sets }
}

fn argument(pieces: &[Piece<'_>], shell: Shell, through_cmd: bool, needs: &mut Vec<String>) -> String {
    let (mut plain, mut expanding, mut variables) = (String::new(), String::new(), Vec::new());
    for piece in pieces {
        let name = match piece {
            Piece::Variable(name) => (*name).to_owned(),
            Piece::Missing(slot) => variable::for_slot(slot),
            Piece::Pasted(value, slot) if !is_usable(value, expanding.is_empty(), through_cmd) => {
                variable::for_slot(slot)
            }
            Piece::Own(text) | Piece::Pasted(text, _) => {
                plain.push_str(text);
                text.chars().for_each(|c| escape_in_double_quotes(c, shell, &mut expanding));
                continue;
            }
        };
        expanding.push_str(&format!("${{{name}{}}}", if shell == Shell::Bash { ":?" } else { "" }));
        if !needs.contains(&name) {
            needs.push(name.clone());
        }
        variables.push(name);
    }
    match variables.as_slice() {
        // Double quotes are easier to read around single ones, where nothing in them needs an escape.
        [] if !plain.contains('\'') || plain != expanding => literal(&plain, shell),
        [name] if plain.is_empty() && shell == Shell::PowerShell => format!("\"${name}\""),
        _ => format!("\"{expanding}\""),
    }
}

/// No quoting keeps a value from being read as a flag or as az's `@file`, or from moving a terminal's cursor.
fn is_usable(value: &str, starts_argument: bool, through_cmd: bool) -> bool {
    let is_flag_or_file = starts_argument && value.starts_with(['-', '@']) && value.parse::<i64>().is_err();
    let is_forbidden =
        |c: char| !(c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric()) || through_cmd && "&|<>^%\"".contains(c);
    !is_flag_or_file && !value.contains(is_forbidden) && secrets::find(value).is_empty() && !stand_in::is_in(value)
}

fn escape_in_double_quotes(c: char, shell: Shell, quoted: &mut String) {
    match (shell, c) {
        // History expansion is only escaped outside double quotes.
        (Shell::Bash, '!') => quoted.push_str("\"'!'\""),
        (Shell::Bash, '$' | '`' | '"' | '\\') => quoted.extend(['\\', c]),
        (Shell::PowerShell, '$' | '`' | '"') => quoted.extend(['`', c]),
        _ => quoted.push(c),
    }
}

fn literal(text: &str, shell: Shell) -> String {
    let (safe, escaped_quote) = match shell {
        Shell::Bash => ("-_./:=,@%+", r"'\''"),
        Shell::PowerShell => ("-_./:=", "''"),
    };
    if text.chars().all(|c| c.is_ascii_alphanumeric() || safe.contains(c)) && !text.starts_with('=') {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', escaped_quote))
    }
}
