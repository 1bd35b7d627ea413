//! What must hold for any input. Each function is a fuzz target, and panics on a fault.

mod pages;

use aksplain::{Cases, Policy, Report, Request, Shell, TextOptions};
pub use pages::pages;

const CLUSTER: &str = include_str!("../../engine/tests/policy/sound.json");

/// The readers alone, which is many times quicker than all of `diagnose`.
#[cfg(fuzzing)]
pub fn read(bytes: &[u8]) {
    if let Ok(text) = aksplain::decode("paste", bytes) {
        assert!(aksplain::read_alone(&text).into_iter().all(|range| text.get(range).is_some()));
    }
}

/// Readers, rules, checks, the scheduler, preflight of a last command, and every format.
pub fn diagnose(bytes: &[u8]) {
    let Ok(text) = aksplain::decode("paste", bytes) else { return };
    let (shell, is_complete) = ([Shell::Bash, Shell::PowerShell], bytes.len() % 4 < 2);
    let shell = shell.into_iter().nth(bytes.len() % 2).unwrap_or_default();
    let request = Request::new().text("paste", &*text).shell(shell).complete(is_complete);
    let report = if bytes.len().is_multiple_of(5) { request.schedule(None) } else { request.check() };
    if let Ok(report) = report {
        assert_sound(&report, &text);
    }
}

pub fn redact(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for redacted in [aksplain::redact(&text), aksplain::redact_secrets(&text)] {
        assert_eq!(redacted.is_empty(), text.is_empty());
    }
}

/// The input as a policy file, and as the command of a preflight.
pub fn policy(bytes: &[u8]) {
    let (text, request) = (String::from_utf8_lossy(bytes), Request::new().text("cluster", CLUSTER));
    let report = match text.parse::<Policy>() {
        Ok(policy) => request.policy(&policy).check(),
        Err(_) => request.preflight(&text),
    };
    if let Ok(report) = report {
        assert_printable(&report);
    }
}

/// The input as a rule file. Its examples run, and it runs on a cluster.
pub fn rules(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let files = [("fuzzed.toml", &*text)];
    let Ok(cases) = Cases::parse(files) else { return };
    assert!(Cases::test(files, "").is_ok());
    if let Ok(report) = Request::new().text("cluster", CLUSTER).cases(&cases).check() {
        assert_printable(&report);
    }
}

fn assert_sound(report: &Report, text: &str) {
    for evidence in report.findings.iter().flat_map(|finding| &finding.evidence) {
        assert!(text.get(evidence.start..evidence.end).is_some_and(|cited| !cited.is_empty()), "{evidence:?}");
    }
    assert!(report.read.iter().all(|read| text.get(read.start..read.end).is_some()), "{:?}", report.read);
    assert_printable(report);
}

fn assert_printable(report: &Report) {
    for shown in [report.to_text(TextOptions::default()), report.to_markdown()] {
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
    assert!(serde_json::from_str::<serde_json::Value>(&report.to_sarif()).is_ok());
    let saved = serde_json::to_string(report).and_then(|json| serde_json::from_str::<Report>(&json));
    assert_eq!(saved.ok().as_ref(), Some(report));
}

#[test]
fn what_fuzzing_found_stays_fixed() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/finds")).unwrap() {
        let path = entry.unwrap().path();
        println!("{}", path.display());
        [diagnose, redact, policy, rules, pages].iter().for_each(|target| target(&std::fs::read(&path).unwrap()));
    }
}
