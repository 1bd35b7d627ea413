//! The output of a command that prints a secret, such as `kubectl get secret -o jsonpath=…`.

use std::ops::Range;

use super::looks::{self, is_one_of};
use super::value::{cut, line_before, value_at};
use super::{Found, entries, names};
use crate::source::{StrExt, lines_from};

/// How far a command is read.
const LONGEST_COMMAND: usize = 2048;
const PROMPT_ENDS: &[&str] = &["$ ", "> ", "# ", "% ", "+ ", "❯ ", "➜ "];

#[derive(Default)]
pub(super) struct Outputs {
    /// The end of the last command or output that was read.
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prints {
    Secrets,
    Environment,
}

impl Outputs {
    pub fn read(&mut self, text: &str, word: &Range<usize>, found: &mut Found) {
        if !is_program(text.part(word.clone())) || word.start < self.end {
            return;
        }
        let prompt = line_before(text, word.start, 4);
        let is_in_cmd = prompt.ends_with('>') && is_cmd_prompt(line_before(text, word.start, 260));
        if !(prompt.is_empty() || is_in_cmd || PROMPT_ENDS.iter().any(|end| prompt.ends_with(end))) {
            return;
        }
        let head = cut(text, word.start, LONGEST_COMMAND);
        let last = lines_from(head, word.start).find(|(_, line)| !line.trim_end().ends_with(['\\', '`', '|']));
        self.end = last.map_or(head.len(), |(at, line)| at + line.len());
        if let Some(prints) = prints(text.part(word.start..self.end)).filter(|_| text.byte(self.end) == b'\n') {
            self.end = secrets_in(text, self.end + 1, prints, found);
        }
    }
}

/// One that can print a secret.
pub(super) fn is_program(word: &str) -> bool {
    matches!(
        word,
        "kubectl"
            | "k"
            | "oc"
            | "az"
            | "terraform"
            | "tofu"
            | "vault"
            | "argocd"
            | "gh"
            | "openssl"
            | "kubelogin"
            | "echo"
            | "cat"
            | "printenv"
            | "env"
            | "base64"
            | "Get-AzKeyVaultSecret"
            | "Get-AzAccessToken"
    )
}

fn prints(command: &str) -> Option<Prints> {
    let words: Vec<&str> = command
        .split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let has = |list: &str| words.iter().any(|word| is_one_of(word, list));
    let after = |list: &str| words.iter().position(|word| is_one_of(word, list)).and_then(|at| words.get(at + 1..));
    let names_secret_after = |list: &str| {
        after(list).is_some_and(|rest| rest.iter().any(|word| names::kind(word).is_some() || *word == "secrets-store"))
    };
    let asks_for_names = after("--query")
        .and_then(|query| query.iter().take_while(|word| !word.starts_with('-')).last())
        .is_some_and(|last| names::is_about(last) || is_one_of(last, "tenant subscription expiresOn"));
    let is_secret = has("secret secrets")
        && has("get")
        && (has("data") || has("yaml json") && has("grep findstr Select-String"))
        || has("view-secret initial-password")
        || has("create-for-rbac") && has("tsv table")
        || has("base64") && has("-d --decode -n echo")
        || has("token") && has("create auth")
        || has("get-access-token get-token Get-AzKeyVaultSecret Get-AzAccessToken generate-sas show-connection-string")
        || has("az")
            && (has("secret credential") && has("show reset") || has("keys list-keys get-shared-keys") && !has("aks"))
        || has("openssl") && has("rand passwd")
        || has("vault") && has("-field")
        || has("terraform tofu") && has("output") && (has("-raw") || names_secret_after("output"))
        || names_secret_after("--query printenv cat")
        || command.split('$').skip(1).any(|rest| {
            names::kind(
                rest.trim_start_matches(['{', '('])
                    .trim_start_matches("env:")
                    .take_while(|c| c.is_ascii_alphanumeric() || c == '_'),
            )
            .is_some()
        }) && has("echo");
    if is_secret && !asks_for_names {
        return Some(Prints::Secrets);
    }
    after("env printenv")
        .is_some_and(|rest| rest.first().is_none_or(|next| is_one_of(next, "grep sort")))
        .then_some(Prints::Environment)
}

/// Reads up to the next prompt, error or empty line, and gives that offset.
fn secrets_in(text: &str, start: usize, prints: Prints, found: &mut Found) -> usize {
    if prints == Prints::Secrets
        && let Some(open) = entries::opening(text, start + usize::from(text.byte(start) == b'\''))
    {
        let head = cut(text, open, 1 << 16);
        let entries = entries::bracketed(head, open + 1);
        let is_whole_object = entries.iter().any(|entry| is_one_of(entry.key, "apiVersion id error expiresOn"));
        for entry in entries.iter().filter(|entry| !is_whole_object && !entry.is_nested(text)) {
            let value = value_at(text, entry.start, entry.reach, &|_| true);
            value.into_iter().for_each(|value| add(text, value, found));
        }
        return entries.last().map_or(start, |last| last.start);
    }
    for (at, line) in lines_from(text, start) {
        // Where the output has no line break, the next prompt stands on its line.
        let prompt = PROMPT_ENDS.iter().filter_map(|end| line.find(end)).min();
        let shown = line.part(..prompt.unwrap_or(line.len())).trim_end();
        let is_own_prompt =
            prompt.is_some() && (at > start || shown.starts_with(['[', '(', '~']) || shown.starts_with("PS "));
        if line.trim().is_empty() || is_own_prompt || is_cmd_prompt(line) || is_no_output(line) {
            return at;
        }
        match shown.split_once('=').filter(|_| prints == Prints::Environment) {
            Some((name, _)) => found.add(text, at + name.len() + 1..at + shown.len()),
            None if prints == Prints::Environment => return at,
            None => secrets_on_line(text, at, shown, at == start, found),
        }
        if prompt.is_some() {
            return at;
        }
    }
    text.len()
}

/// Such as `C:\Users\jo>`.
fn is_cmd_prompt(line: &str) -> bool {
    line.part(1..).starts_with(":\\") && line.contains('>')
}

fn is_no_output(line: &str) -> bool {
    let first = line.trim_start().take_while(|c| c.is_ascii_alphanumeric());
    let is_log_line = first.len() == 5 && first.starts_with(['E', 'W', 'F']) && first.part(1..).parse::<u16>().is_ok();
    let is_message = is_one_of(first, "error warning unable no the failed code message az kubectl helm terraform")
        || is_log_line
        || line.starts_with('(');
    is_message && line.trim().contains(' ') || line.starts_with("```") || line.trim_end() == "---"
}

fn secrets_on_line(text: &str, at: usize, line: &str, is_first: bool, found: &mut Found) {
    let next = text.line_at(at + line.len() + 1);
    let is_only_line = is_first && (next.trim().is_empty() || PROMPT_ENDS.iter().any(|end| next.contains(end)));
    let is_one_value =
        !line.trim().contains([' ', '\t']) && !line.ends_with(':') || is_only_line && !line.contains([':', '\t']);
    if is_one_value {
        let value = line.trim().trim_matches(['"', '\'']).trim_end_matches('%');
        let start = at + line.find(value).unwrap_or(0);
        if value.contains(|c: char| c.is_alphanumeric()) {
            add(text, start..start + value.len(), found);
        }
        return;
    }
    let mut start = at;
    for word in line.split([' ', '\t', '"']) {
        if looks::is_random(word) && (word.len() >= 10 || names::kind(word).is_none()) {
            add(text, start..start + word.len(), found);
        }
        start += word.len() + 1;
    }
}

/// A Secret also holds names, which must stay elsewhere.
fn add(text: &str, value: Range<usize>, found: &mut Found) {
    if looks::is_password_like(text.part(value.clone())) { found.add_sure(text, value) } else { found.add(text, value) }
}
