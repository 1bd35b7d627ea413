//! The `aksplain` command without its I/O: which files are read, what is asked, what is printed, and the exit code.
//!
//! The binary and `npx aksplain` each parse an [`Invocation`], lend it a [`Host`], and print the [`Answer`].

mod arguments;
mod host;
mod inputs;
mod manual;
mod policy_file;
mod reporting;
mod rule_files;

use std::path::PathBuf;

pub use arguments::Invocation;
use arguments::{CasesCommand, Command};
pub use host::{Entry, Host};
use inputs::Inputs;
use reporting::Question;

pub use crate::read::paged;
pub use crate::source::{Body, Pages, Store};
use crate::{Redactor, Report};

const EXIT_FOUND: u8 = 1;
const EXIT_TROUBLE: u8 = 2;
const EXIT_UNKNOWN: u8 = 3;

/// What the command prints, and how it ends.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// For standard output.
    pub output: String,
    /// The output is pasted text, which may hold codes that a terminal would obey.
    pub is_pasted: bool,
    /// Lines for standard error. They may hold such codes too.
    pub errors: Vec<String>,
    /// 0, or 1 for a finding at or above `--fail-on`, 2 for trouble, and 3 for the verdict `unknown`.
    pub exit_code: u8,
    /// The report that the output shows.
    pub report: Option<Report>,
}

/// Wrong usage, an unreadable file or a limit passed, in words.
struct Trouble(String);

impl From<crate::Error> for Trouble {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

impl Invocation {
    /// Does what the arguments ask for.
    pub fn answer(&self, host: &dyn Host) -> Answer {
        let answer = match &self.command {
            None => self.report(host, &self.paths, Question::Diagnose),
            Some(Command::Check { paths }) => self.report(host, paths, Question::Check),
            Some(Command::Schedule { paths, pod }) => self.report(host, paths, Question::Schedule(pod.as_deref())),
            Some(Command::Preflight { paths, words }) => self.report(host, paths, Question::Preflight(&line(words))),
            Some(Command::Drill { paths, lose }) => self.report(host, paths, Question::Drill(lose.as_deref())),
            Some(Command::Redact { paths, keep_identifiers }) => redact(host, paths, *keep_identifiers),
            Some(Command::Rules { words }) => self.manual(host, &words.join(" ")),
            Some(Command::Cases { command: Some(CasesCommand::Test { paths, only }) }) => {
                rule_files::test(host, paths, only.as_deref().unwrap_or(""), self.format)
            }
            Some(Command::Cases { command: None }) => Err(Trouble("write `aksplain cases test DIR`".to_owned())),
        };
        answer.unwrap_or_else(|Trouble(message)| Answer {
            errors: vec![format!("error: {message}")],
            exit_code: EXIT_TROUBLE,
            ..Answer::default()
        })
    }
}

fn redact(host: &dyn Host, paths: &[PathBuf], keep_identifiers: bool) -> Result<Answer, Trouble> {
    let inputs = Inputs::read(host, paths)?;
    let (sources, skipped) = inputs.decode()?;
    let texts: Vec<_> = sources.iter().map(|source| source.text()).collect();
    let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let mut output = String::new();
    for text in Redactor::new().keep_identifiers(keep_identifiers).redact(&texts).texts {
        match output.chars().next_back() {
            None => output = text,
            Some(last) => output.extend([if last == '\n' { "" } else { "\n" }, &text]),
        }
    }
    let errors = skipped.iter().map(|what| format!("note: {what}")).collect();
    Ok(Answer { output, is_pasted: true, errors, ..Answer::default() })
}

/// The shell has taken the quotes away. One word is a whole line, with its own.
fn line(words: &[String]) -> String {
    let quoted = |word: &String| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=,@+".contains(c));
        if is_plain || words.len() == 1 {
            word.clone()
        } else {
            format!("'{}'", word.replace('\'', r#"'"'"'"#).replace(['\n', '\r'], " "))
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn json(value: &impl serde::Serialize) -> Result<String, Trouble> {
    Ok(serde_json::to_string_pretty(value).map_err(|error| Trouble(error.to_string()))? + "\n")
}
