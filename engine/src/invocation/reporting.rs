//! What every command that prints a report shares: the request, the format and the exit code.

use std::path::{Path, PathBuf};

use super::arguments::{FailOn, Fixes, Format, Shell};
use super::inputs::{Inputs, name_of};
use super::{Answer, Body, EXIT_FOUND, EXIT_UNKNOWN, Host, Invocation, Trouble};
use crate::{Report, Request, Severity, Verdict};

#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    Diagnose,
    Check,
    /// With the pod to narrow it to.
    Schedule(Option<&'a str>),
    /// With the command line.
    Preflight(&'a str),
    /// With what to lose.
    Drill(Option<&'a str>),
}

impl Invocation {
    pub(super) fn report(&self, host: &dyn Host, paths: &[PathBuf], question: Question<'_>) -> Result<Answer, Trouble> {
        // A mistake in the policy is reported before anyone is asked for a paste.
        let (policy, cases) = self.policy_and_cases(host)?;
        let baseline = self.baseline.as_deref().map(|path| read_baseline(host, path)).transpose()?;
        let command = if let Question::Preflight(command) = question { Some(command) } else { None };
        // `az aks create` needs no cluster, so it must not wait for a paste.
        let needs_none = command.is_some_and(|line| line.starts_with("az aks create ") || host.input_is_terminal());
        let inputs = if paths.is_empty() && needs_none { Inputs::default() } else { Inputs::read_paged(host, paths)? };
        let (mut sources, skipped) = inputs.decode()?;
        if let Some((text, _)) = &baseline {
            // In a folder that is checked, the baseline would be read as a saved report, and nothing would be resolved.
            let is_named = |name: &str| paths.is_empty() || paths.iter().any(|path| name_of(path) == name);
            sources
                .retain(|source| source.body.whole() != Some(text) || source.name == "stdin" || is_named(&source.name));
        }

        let request = cases.iter().fold(self.request(host)?.policy(&policy), Request::cases);
        let request = baseline.iter().fold(request, |request, (_, report)| request.baseline(report));
        let request =
            sources.iter().fold(request, |request, source| request.body(source.name.clone(), source.body.borrowed()));
        let mut report = ask(&host.watch(request, sources.iter().map(|one| one.len() as u64).sum()), question)?;
        report.add_skipped(&skipped);

        let output = match self.format {
            Format::Text => report.to_text(host.text_options().brief(self.brief)),
            Format::Markdown if self.brief => report.to_brief_markdown(),
            Format::Markdown => report.to_markdown(),
            Format::Sarif => report.to_sarif(),
            Format::Github => report.to_github(),
            Format::AzureDevops => report.to_azure_devops(),
            Format::Junit if matches!(self.fail_on, FailOn::Warning) => report.to_junit(Severity::Warning),
            Format::Junit => report.to_junit(Severity::Error),
            Format::Json => {
                let command = command.map(|line| Body::Whole(line.into()));
                let bodies: Vec<_> = sources.iter().map(|source| source.body.borrowed()).chain(command).collect();
                host.convert_offsets(&mut report, &bodies);
                super::json(&report)?
            }
        };
        Ok(Answer { output, exit_code: exit_code(&report, self.fail_on), report: Some(report), ..Answer::default() })
    }

    fn request(&self, host: &dyn Host) -> Result<Request<'static>, Trouble> {
        let shell = match self.shell {
            Shell::Bash => crate::Shell::Bash,
            Shell::Powershell => crate::Shell::PowerShell,
        };
        let today = self.today.map_or_else(|| host.today().parse(), Ok)?;
        let request = Request::new().today(today).shell(shell).complete(self.complete);
        let language = self.fixes.map(|fixes| match fixes {
            Fixes::Az => crate::FixLanguage::Az,
            Fixes::Terraform => crate::FixLanguage::Terraform,
            Fixes::Bicep => crate::FixLanguage::Bicep,
        });
        let request = language.into_iter().fold(request, Request::fixes);
        let request = self.namespace.iter().fold(request, Request::namespace);
        let request = self.only.iter().fold(request, Request::only);
        Ok(self.profile.into_iter().fold(request, Request::profile))
    }
}

/// Its text, and the report in it.
fn read_baseline(host: &dyn Host, path: &Path) -> Result<(String, Report), Trouble> {
    let name = name_of(path);
    let bytes =
        host.read(Some(path)).map_err(|reason| Trouble(format!("cannot read the baseline {name}: {reason}")))?;
    let text = crate::decode(&name, &bytes)?.into_owned();
    // The parser's own words may quote the file, which could be any file.
    let report = serde_json::from_str(&text).map_err(|error| {
        let line = error.line();
        Trouble(format!("the baseline {name} is not a whole report (line {line}). Save one with `--format json`"))
    })?;
    Ok((text, report))
}

fn ask(request: &Request<'_>, question: Question<'_>) -> Result<Report, crate::Error> {
    match question {
        Question::Diagnose => request.diagnose(),
        Question::Check => request.check(),
        Question::Schedule(pod) => request.schedule(pod),
        Question::Preflight(command) => request.preflight(command),
        Question::Drill(lose) => request.drill(lose),
    }
}

fn exit_code(report: &Report, fail_on: FailOn) -> u8 {
    let failing: &[Severity] = match fail_on {
        FailOn::Error => &[Severity::Error],
        FailOn::Warning => &[Severity::Error, Severity::Warning],
        FailOn::Never => &[],
    };
    if report.findings.iter().any(|finding| !finding.known && failing.contains(&finding.severity)) {
        EXIT_FOUND
    } else if report.verdict == Verdict::Unknown {
        EXIT_UNKNOWN
    } else {
        0
    }
}
