//! Tells the loose text that says nothing of a cluster's health from the text that might, and was not understood.

use super::command::starts_command;
use crate::facts::{Command, Message, Origin};
use crate::source::{PAGE_BYTES, Source, Span, StrExt, lines_from};

/// Unless they fail, what these print is about the user's own machine.
const OWN_MACHINE: &[&str] = &[
    "az login",
    "az version",
    "az account set",
    "az extension",
    "az aks get-credentials",
    "az aks install-cli",
    "kubectl config",
    "kubectl version",
    "kubectl api-resources",
    "kubelogin",
    "helm version",
    "helm repo",
];
const QUIET_PROGRAMS: &[&str] = &["ls", "ll", "dir", "cd", "pwd", "date", "clear", "whoami", "which", "git"];
/// How az, kubectl and a terminal say that all went as asked.
const RECEIPTS: &[&str] = &[
    "Merged \"",
    "Switched to context",
    "Client Version:",
    "Server Version:",
    "Kustomize Version:",
    "To further debug and diagnose",
    " is running at https://",
    " successfully rolled out",
    " is deprecated in v",
    " is in preview and under development",
    "The behavior of this command has been altered by",
    "Last login: ",
    "No resources found",
];
/// What kubectl says after `kind/name`.
const DONE: &str = "created configured unchanged patched scaled labeled annotated restarted uncordoned deleted edited";
/// People write these, and programs hardly do.
const PERSONAL: &str = "i i'm i've we we're my our hi hello thanks thank here here's below above output";

/// The first line of a message that is neither a remark by a person nor a program's receipt.
pub(crate) fn first_unread_line(message: &Message, command: Option<&Command>) -> Option<Span> {
    let is = |words| command.is_some_and(|command| command.is(words));
    let is_table = command.is_some_and(|command| command.text("--output").is("table"));
    let text = message.as_str();
    // What `describe` prints of a ConfigMap or a Secret.
    let is_data = text.trim_start().starts_with("Data\n====");
    let is_about_account =
        is_table && (is("az group") || is("az account")) && !text.contains("Disabled") && !text.contains("Deleting");
    let mut is_quiet = is_data || is_about_account || OWN_MACHINE.iter().any(|words| is(words));
    let mut is_programs = message.origin == Origin::Log || is("kubectl logs") || is("kubectl exec");
    let (at, line) = lines_from(text, 0).find(|(_, line)| {
        let line = line.trim();
        if let Some(program) = typed_program(line) {
            (is_quiet, is_programs) = (QUIET_PROGRAMS.contains(&program), true);
            return false;
        }
        let is_aside = is_receipt(line) || !is_programs && (line.starts_with('#') || is_prose(line));
        line.contains(char::is_alphanumeric) && !line.starts_with("```") && !is_quiet && !is_aside
    })?;
    Some(message.text.trimmed_span(at..at + line.len()))
}

/// The program after a prompt.
fn typed_program(line: &str) -> Option<&str> {
    let (prompt, rest) = line.split_once(if line.starts_with("PS ") { "> " } else { " " })?;
    let is_prompt = prompt == "$" || prompt.starts_with("PS ") || prompt.contains('@') && prompt.ends_with(['$', '#']);
    is_prompt.then(|| rest.split(' ').next())?
}

fn is_receipt(line: &str) -> bool {
    let is_done = |(object, verb): (&str, &str)| {
        object.contains(['/', '"']) && object.split(' ').count() <= 2 && DONE.split(' ').any(|own| own == verb)
    };
    line.len() < 300
        && (RECEIPTS.iter().any(|receipt| line.contains(receipt)) || line.rsplit_once(' ').is_some_and(is_done))
}

fn is_prose(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic() && c != '\'');
    let is_personal = |word: &str| PERSONAL.split(' ').any(|own| own.eq_ignore_ascii_case(word));
    !line.starts_with(|c: char| c.is_ascii_digit())
        && !line.contains(['=', '{', '[', '\t'])
        && !line.contains("   ")
        && !line.contains("i/o")
        && (line.trim_end_matches('*').ends_with([':', '?']) || words.any(is_personal))
}

/// A command that always prints something, and after which the paste goes on with the next command or ends.
pub(crate) fn lacks_its_output(command: &Command, sources: &[Source<'_>]) -> bool {
    let Some(source) = sources.get(command.span.source as usize) else { return false };
    let rest = source.after(command.span.end);
    let next = rest.trim_start();
    // A command by itself may have its output in the next file.
    let is_last = || sources.len() == 1 || source.before(command.span.start, PAGE_BYTES).trim().contains('\n');
    let ends_line = rest.part(..rest.len() - next.len()).contains('\n');
    command.shows_state()
        && !command.has("--ignore-not-found")
        && !command.has("--query")
        && if next.is_empty() {
            is_last()
        } else {
            ends_line && next.starts_with("$ ") && starts_command(next.line_at(0))
        }
}
