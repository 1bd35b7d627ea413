//! `--cases` and `aksplain cases test`.

use std::path::PathBuf;

use super::arguments::Format;
use super::inputs::Inputs;
use super::{Answer, EXIT_FOUND, Host, Trouble, json};
use crate::finding::counted;
use crate::{Cases, Error, Trial};

/// Nothing without paths.
pub(super) fn load(host: &dyn Host, paths: &[PathBuf]) -> Result<Option<Cases>, Trouble> {
    if paths.is_empty() {
        return Ok(None);
    }
    with_files(host, paths, |files| Cases::parse(files.iter().copied())).map(Some)
}

pub(super) fn test(host: &dyn Host, paths: &[PathBuf], only: &str, format: Format) -> Result<Answer, Trouble> {
    let trial = with_files(host, paths, |files| Cases::test(files.iter().copied(), only))?;
    if trial.examples == 0 && trial.untested.is_empty() {
        return Err(Trouble(format!("the files have no rule whose id starts with `{only}`")));
    }
    let output = if format == Format::Json { json(&trial)? } else { in_words(&trial) };
    let exit_code = if trial.failures.is_empty() { 0 } else { EXIT_FOUND };
    Ok(Answer { output, is_pasted: true, exit_code, ..Answer::default() })
}

/// A rule that is skipped would stay silent, so a file that cannot be read is an error.
fn with_files<T>(
    host: &dyn Host,
    paths: &[PathBuf],
    read: impl Fn(&[(&str, &str)]) -> Result<T, Error>,
) -> Result<T, Trouble> {
    let inputs = Inputs::read_rules(host, paths)?;
    let (sources, skipped) = inputs.decode()?;
    match skipped.into_iter().next() {
        Some(reason) => Err(Trouble(reason)),
        None => {
            let texts: Vec<_> = sources.iter().map(|source| source.text()).collect();
            Ok(read(&sources.iter().zip(&texts).map(|(source, text)| (&*source.name, &**text)).collect::<Vec<_>>())?)
        }
    }
}

fn in_words(Trial { examples, failures, untested }: &Trial) -> String {
    let failed = failures.iter().map(|it| format!("{}: {}: {}\n\n", it.file, it.example, it.message.trim_end()));
    let untested = untested.iter().map(|case| format!("note: {case} has no example\n"));
    let total = match (failures.len(), counted(examples, "example")) {
        (0, all) => format!("{all} {}\n", if *examples == 1 { "holds" } else { "hold" }),
        (failed, all) => format!("{failed} of {all} failed\n"),
    };
    failed.chain(untested).chain([total]).collect()
}
