//! Pastes to facts: the only code that knows about text formats. Reading never fails short of a stated limit.

mod allowance;
mod asides;
mod azure;
mod clean;
mod collected;
mod collector;
mod command;
mod deployment;
mod documents;
mod export;
mod flat_yaml;
mod kubernetes;
mod large;
mod locate;
mod message;
mod metrics;
mod mixed;
mod planned;
mod readers;
mod scan;
mod scheduler_message;
mod stretches;
mod syntax;

pub(crate) use asides::{first_unread_line, lacks_its_output};
pub(crate) use clean::{clean, is_printed_json, without_colour};
pub(crate) use kubernetes::{is_spelling, kind_typed_as};
pub use large::paged;
pub(crate) use locate::locate;
pub(crate) use message::{error_start, foreseen_message};
pub(crate) use planned::planned;
pub(crate) use scheduler_message::scheduler_message;

use crate::Error;
use crate::facts::Facts;
use crate::source::limits::{self, Limit};
use crate::source::{Meter, Source, Span};
use collector::Collector;

/// All that was read.
#[derive(Debug, Default)]
pub(crate) struct Paste {
    /// One at least.
    pub clusters: Vec<Facts>,
    pub recognised: Vec<(&'static str, Span)>,
    pub remarks: Vec<Remark>,
    /// Reports that aksplain wrote as JSON. They hold findings, and no facts.
    pub saved_reports: Vec<Span>,
    /// It shows the state of something, and not only commands and messages.
    pub shows_state: bool,
}

/// Something that was cut off, or that cannot be decided.
#[derive(Debug)]
pub(crate) struct Remark {
    pub kind: &'static str,
    pub span: Span,
    pub text: String,
}

impl Paste {
    /// Whether finding nothing wrong would mean that nothing is wrong.
    pub fn is_understood(&self) -> bool {
        self.shows_state && self.remarks.is_empty()
    }
}

#[cfg(any(test, fuzzing))]
pub(crate) fn read(sources: &[Source<'_>], complete: bool, meter: &Meter) -> Result<Paste, Error> {
    read_of_clusters(sources, &[], complete, meter)
}

/// `clusters` has the name or the ARM id of each source's cluster, where the caller gave one.
pub(crate) fn read_of_clusters(
    sources: &[Source<'_>],
    clusters: &[Option<String>],
    complete: bool,
    meter: &Meter,
) -> Result<Paste, Error> {
    let mut collector = Collector::new(complete);
    collector.meter = meter.of_total(sources.iter().map(|source| source.len() as u64).sum());
    for (index, source) in sources.iter().enumerate() {
        if source.len() > limits::SOURCE_BYTES {
            return Err(Limit::Size.error(&source.name));
        }
        collector.forget_command();
        match clusters.get(index).and_then(Option::as_deref) {
            Some(cluster) => collector.pin(&azure::Identity::given(cluster).ok_or_else(|| Error::InvalidOption {
                message: format!("the cluster of {} must be a cluster's name or its ARM id", source.name),
            })?),
            None => collector.leave_pinned(),
        }
        // What is paged holds lists of Kubernetes objects, and so is no single document.
        let (index, whole) = (index as u32, source.body.whole());
        match whole.and_then(documents::whole_report) {
            Some(range) => collector.add_saved_report(Span::new(index, range.start, range.end)),
            None if whole.is_some_and(|text| deployment::read_whole(&source.name, text, index, &mut collector)) => {}
            None => large::read_source(source, index, &mut collector).map_err(|limit| limit.error(&source.name))?,
        }
        collector.meter.finish_source(source.len());
    }
    collector.unpin();
    deployment::settle(sources, &mut collector);
    let mut paste = collector.finish();
    paste.clusters.iter_mut().for_each(message::name_speakers);
    paste.clusters.iter_mut().for_each(message::mark_endings);
    Ok(paste)
}

/// For `fuzz/`: the readers without the rules. Gives where each thing that they recognised lies.
#[cfg(fuzzing)]
pub fn read_alone(text: &str) -> Vec<std::ops::Range<usize>> {
    let paste = read(&[Source::new("", text)], false, &Meter::default());
    paste.unwrap_or_default().recognised.iter().map(|(_, span)| span.start as usize..span.end as usize).collect()
}
