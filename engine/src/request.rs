//! The builder that takes sources and options, and runs the engine on them.

use std::borrow::Cow;
use std::sync::Arc;

use crate::change::az::Gap;
use crate::change::deployment::deploy;
use crate::facts::{Command, Date, Facts};
use crate::finding::{FixLanguage, Shell};
use crate::policy::{Checks, Policy, Profile};
use crate::preflight::drill;
use crate::read::{Paste, Remark};
use crate::report::{self, ClusterSummary, Diagnosis, Focus, Note, Report};
use crate::rules::{Checked, Context};

use crate::source::limits::{self, Limit};
use crate::source::{self, Body, Meter, Source, threads};
use crate::{Cases, Error, preflight, read, schedule, tables};

/// Several sources that are read as one situation, with options. Large input is read on up to eight threads, which
/// end before the call does.
///
/// ```
/// use aksplain::{Request, Shell};
///
/// let report = Request::new()
///     .text("terminal", "PS> az aks stop -g lab-rg -n lab")
///     .text("error.txt", "managed cluster is not currently running, stopping cannot be performed")
///     .today("2026-01-15".parse()?)
///     .shell(Shell::PowerShell)
///     .diagnose()?;
/// assert_eq!(report.findings[0].rule, "state/already-stopped");
/// # Ok::<(), aksplain::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Request<'a> {
    sources: Vec<Source<'a>>,
    /// For each source, the cluster that it is from.
    clusters: Vec<Option<String>>,
    /// That of the sources that are added next.
    cluster: Option<String>,
    /// The first source that could not be decoded.
    undecodable: Option<Error>,
    today: Option<Date>,
    shell: Shell,
    fixes: Option<FixLanguage>,
    complete: bool,
    policy: Option<&'a Policy>,
    cases: Option<&'a Cases>,
    profile: Option<Profile>,
    namespace: Option<String>,
    only: Option<String>,
    baseline: Option<&'a Report>,
    meter: Meter,
    /// The process ends after it, which is quicker than freeing a large cluster.
    is_last: bool,
}

impl<'a> Request<'a> {
    /// A request without sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a paste. `name` is what the report calls it.
    pub fn text(self, name: impl Into<String>, text: impl Into<Cow<'a, str>>) -> Self {
        self.body(name.into(), Body::Whole(text.into()))
    }

    // For the binary and the npm package, which can read a large input a part at a time.
    #[doc(hidden)]
    pub fn body(mut self, name: String, body: Body<'a>) -> Self {
        self.sources.push(Source { name, body });
        self.clusters.push(self.cluster.clone());
        self
    }

    /// Adds the bytes of a file in UTF-8, or in UTF-16 with a byte order mark. Bytes that are not text get a note.
    pub fn bytes(mut self, name: impl Into<String>, bytes: &'a [u8]) -> Self {
        let name = name.into();
        match decode(&name, bytes) {
            Ok(text) => return self.text(name, text),
            Err(error) => self.undecodable.get_or_insert(error),
        };
        self
    }

    /// Adds a value as its JSON, such as k8s-openapi's objects, a list of them, or an ARM response.
    pub fn value(mut self, name: impl Into<String>, value: &(impl serde::Serialize + ?Sized)) -> Self {
        let name = name.into();
        match serde_json::to_string(value) {
            Ok(json) => return self.text(name, json),
            Err(error) => self.undecodable.get_or_insert(Error::NotText { name, reason: error.to_string() }),
        };
        self
    }

    /// Says which cluster the sources that are added after this are from, by its name or its ARM id. The id also tells
    /// clusters of one name apart, and fills in the fixes. An empty text means that they are from no known cluster.
    pub fn cluster(self, cluster: impl Into<String>) -> Self {
        Self { cluster: Some(cluster.into()).filter(|cluster| !cluster.is_empty()), ..self }
    }

    /// Narrows the report to the findings in one namespace, and their causes.
    pub fn namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// Narrows the report to the findings on one object, and their causes. It is `KIND/NAME` as kubectl takes it, or
    /// `pool/NAME` or `cluster/NAME`. A workload includes its pods.
    pub fn only(self, object: impl Into<String>) -> Self {
        Self { only: Some(object.into()), ..self }
    }

    /// Marks the findings that an earlier report has as `known`, and lists those that are gone as `resolved`.
    pub fn baseline(self, baseline: &'a Report) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// The day by which versions and deadlines are judged. Without it they are judged by the date of the
    /// engine's own tables, and a report on a cluster's version says so in a note.
    pub fn today(self, today: Date) -> Self {
        Self { today: Some(today), ..self }
    }

    /// The shell that commands are quoted for. Without it, bash.
    pub fn shell(self, shell: Shell) -> Self {
        Self { shell, ..self }
    }

    /// The language of the fixes that set a field. Without it, Terraform for a plan or an error of Terraform's, Bicep
    /// for a template or a what-if, and otherwise `az`.
    pub fn fixes(self, language: FixLanguage) -> Self {
        Self { fixes: Some(language), ..self }
    }

    /// Says that the input is the whole cluster, so that what it lacks does not exist.
    pub fn complete(self, complete: bool) -> Self {
        Self { complete, ..self }
    }

    /// Sets the severities and ignores of every report, and the checks of [`Request::check`].
    pub fn policy(self, policy: &'a Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// Runs your own rules beside the built-in ones.
    pub fn cases(self, cases: &'a Cases) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Chooses the checks of [`Request::check`], in place of the policy's own profile.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// Has `listener` called with the share of the input that has been read, from 0 to 1. It is called on the
    /// calling thread, at most once for each megabyte, and so never for a small paste.
    pub fn on_progress(self, listener: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { meter: Meter::new(Arc::new(listener)), ..self }
    }

    // For the binary. What has been read is then not freed.
    #[doc(hidden)]
    pub fn last_of_process(self) -> Self {
        Self { is_last: true, ..self }
    }

    /// Finds the root causes of what the sources show.
    ///
    /// # Errors
    ///
    /// When a source is not text, or passes a stated limit.
    pub fn diagnose(&self) -> Result<Report, Error> {
        self.report(false)
    }

    /// Diagnoses the sources, and checks each cluster and each pool against the policy too.
    ///
    /// # Errors
    ///
    /// When a source is not text, or passes a stated limit.
    pub fn check(&self) -> Result<Report, Error> {
        self.report(true)
    }

    fn report(&self, with_checks: bool) -> Result<Report, Error> {
        let policy = self.policy.unwrap_or(Policy::none());
        let (focus, paste) = (self.focus()?, self.read()?);
        let checks = if with_checks { self.checks(policy) } else { Checks::default() };
        // After a list of clusters, what names none of them gets facts of its own.
        let is_alone = paste.clusters.len() == 1 && paste.saved_reports.is_empty();
        let may_hide_cluster = |facts: &Facts| facts.deployment.as_ref().is_none_or(|it| it.lacks_values);
        let is_checked = |facts: &&Facts| with_checks && (is_alone && may_hide_cluster(facts) || facts.shows_cluster());
        let mut customs = checks.customs_on(&Vec::from_iter(paste.clusters.iter().filter(is_checked))).into_iter();
        let each = paste.clusters.iter().map(|facts| (facts, is_checked(&facts).then(|| customs.next()).flatten()));
        let diagnoses = threads::map(each, |(facts, customs)| {
            let cx = self.context(facts, &self.sources);
            let checked = customs.map_or_else(Checked::default, |customs| checks.joined(&cx, customs));
            let fired_on = |facts: &Facts| checks.on(&cx.on(facts)).fired;
            let rehearsal = preflight::unanswered(facts).map(|command| preflight::rehearse(&cx, &[command], &fired_on));
            let mut diagnosis = Diagnosis { checked, rehearsal, ..Diagnosis::of(cx) };
            if let Diagnosis { cx, fired, checked, rehearsal: rehearsal @ None, .. } = &mut diagnosis {
                *rehearsal = preflight::rehearse_deployment(cx, [fired, &mut checked.fired], &|cx| checks.on(cx).fired);
            }
            diagnosis
        });
        let report = report::assemble(&self.sources, &paste, diagnoses, self.shell, policy, &focus);
        let report = report::add_saved(self.dated(report), &paste, &self.sources, &focus);
        if self.is_last {
            std::mem::forget(paste);
        }
        self.conclude(report, &focus)
    }

    /// Says what an `az aks` or `kubectl drain` command line would meet, change, newly cause and fix in the cluster that the sources
    /// show. Evidence about the command points into one more source, named `command`. Several commands, on lines of
    /// their own or joined by `&&`, are taken in turn.
    ///
    /// ```
    /// let cluster = r#"{"name": "lab", "dnsPrefix": "lab", "powerState": {"code": "Running"}}"#;
    /// let report = aksplain::Request::new().text("lab.json", cluster).preflight("az aks stop -g lab-rg -n lab")?;
    /// assert_eq!(report.changes[0].after.as_deref(), Some("Stopped"));
    /// # Ok::<(), aksplain::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::diagnose`], and when `command` holds no command.
    pub fn preflight(&self, command: &str) -> Result<Report, Error> {
        let mut paste = self.read_facts()?;
        let given = Source::new("command", command);
        let planned = read::planned(&given, self.sources.len(), &mut paste)?;
        let borrowed =
            self.sources.iter().map(|source| Source { name: source.name.clone(), body: source.body.borrowed() });
        let sources: Vec<Source<'_>> = borrowed.chain([given]).collect();
        let policy = self.policy.unwrap_or(Policy::none());
        let checks = self.checks(policy);
        let mut leftovers = planned.leftovers.iter().map(|&span| Gap::leftover(span, &sources));
        let diagnoses = paste.clusters.iter().enumerate().filter_map(|(index, facts)| {
            let own = planned.commands.iter().filter(|(cluster, _)| *cluster == index);
            let commands =
                Some(own.map(|(_, command)| command).collect::<Vec<&Command>>()).filter(|own| !own.is_empty())?;
            let cx = self.context(facts, &sources);
            let mut rehearsal = preflight::rehearse(&cx, &commands, &|facts| checks.on(&cx.on(facts)).fired);
            rehearsal.gaps.extend(&mut leftovers);
            Some(Diagnosis::of_preflight(cx, rehearsal))
        });
        let focus = self.focus()?;
        let report = report::assemble(&sources, &paste, diagnoses.collect(), self.shell, policy, &focus);
        self.conclude(self.dated(report), &focus)
    }

    /// Says which workloads stay down if nodes fail. `lose` is `zone=3`, `pool=NAME`, `node=NAME` or `spot`. Without it,
    /// each zone and each pool is tried, and the report's simulations are ranked.
    ///
    /// # Errors
    ///
    /// As [`Self::diagnose`], and when `lose` is none of those or names what the sources do not have.
    pub fn drill(&self, lose: Option<&str>) -> Result<Report, Error> {
        let (asked, paste) = (lose.map(drill::parse_loss).transpose()?, self.read_facts()?);
        let shown = paste.clusters.iter().filter(|facts| drill::can_drill(facts));
        let contexts: Vec<Context<'_>> = shown.map(|facts| self.context(facts, &self.sources)).collect();
        let losses = drill::find_losses(&contexts, asked.as_ref())?;
        let diagnoses = contexts.into_iter().zip(losses).filter_map(|(cx, losses)| {
            let rehearsal = drill::drill(&cx, losses?);
            Some(Diagnosis::of_preflight(cx, rehearsal))
        });
        let policy = self.policy.unwrap_or(Policy::none());
        let focus = self.focus()?;
        let report = report::assemble(&self.sources, &paste, diagnoses.collect(), self.shell, policy, &focus);
        self.conclude(report::conclude_drill(report), &focus)
    }

    /// Says where each pod without a node, and each workload manifest, fits and why not elsewhere. `pod` narrows
    /// that to one pod or workload, as `NAME` or `NAMESPACE/NAME`.
    ///
    /// # Errors
    ///
    /// As [`Self::diagnose`], and when the sources have no such pod or it has a node already.
    pub fn schedule(&self, pod: Option<&str>) -> Result<Report, Error> {
        let mut paste = self.read_facts()?;
        schedule::focus(&mut paste.clusters, pod)?;
        let diagnoses = paste.clusters.iter().map(|facts| {
            let cx = self.context(facts, &self.sources);
            report::only_scheduling(Diagnosis::of(cx))
        });
        let policy = self.policy.unwrap_or(Policy::none());
        let focus = self.focus()?;
        let report = report::assemble(&self.sources, &paste, diagnoses.collect(), self.shell, policy, &focus);
        let report = report::conclude_scheduling(report, paste.clusters.iter().any(schedule::Waiting::has_any));
        self.conclude(report, &focus)
    }

    fn conclude(&self, report: Report, focus: &Focus) -> Result<Report, Error> {
        for source in &self.sources {
            if let Body::Paged(pages) = &source.body {
                pages.check().map_err(|reason| Error::Unreadable { name: source.name.clone(), reason })?;
            }
        }
        Ok(report::conclude(report, self.baseline, focus))
    }

    fn focus(&self) -> Result<Focus, Error> {
        Focus::new(self.namespace.as_deref(), self.only.as_deref())
    }

    fn checks(&self, policy: &'a Policy) -> Checks<'a> {
        policy.checks(self.profile, self.cases.map(|cases| &cases.catalogue))
    }

    fn context<'f>(&'f self, facts: &'f Facts, sources: &'f [Source<'f>]) -> Context<'f> {
        let mut cx = Context::new(facts, sources, self.today.unwrap_or(tables::AS_OF));
        cx.fixes = self.fixes;
        cx.own_rules = self.cases.map(|cases| &cases.catalogue);
        cx
    }

    /// Where the sources have a plan or a template, the facts are those after it.
    fn read(&self) -> Result<Paste, Error> {
        self.undecodable.clone().map_or(Ok(()), Err)?;
        let mut paste = read::read_of_clusters(&self.sources, &self.clusters, self.complete, &self.meter)?;
        paste.clusters.iter_mut().for_each(deploy);
        Ok(paste)
    }

    /// Reads the sources for a question that a saved report cannot answer.
    fn read_facts(&self) -> Result<Paste, Error> {
        let mut paste = self.read()?;
        let text = "this is a saved report, which does not hold the cluster. Give the input that it was made from.";
        let remarks = paste.saved_reports.iter().map(|&span| Remark { kind: "invalid", span, text: text.to_owned() });
        paste.remarks.extend(remarks);
        Ok(paste)
    }

    /// A version may have gone out of support since the tables were made, and only the caller knows the day.
    fn dated(&self, mut report: Report) -> Report {
        let shows_version = |cluster: &ClusterSummary| {
            cluster.version.is_some() || cluster.pools.iter().any(|pool| pool.version.is_some())
        };
        if self.today.is_none() && report.clusters.iter().any(shows_version) {
            let text = format!(
                "no date was given, so versions are judged as of {}. Give `today` to judge them now.",
                tables::AS_OF
            );
            report.notes.push(Note { kind: "no-date".to_owned(), text });
        }
        report
    }
}

/// The text that [`Request::bytes`] reads from a file, which a report's offsets refer to.
///
/// # Errors
///
/// When the bytes are not text. The error calls them `name`.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    source::decode(bytes).map_err(|reason| Error::NotText { name: name.to_owned(), reason: reason.to_owned() })
}

/// Says whether a source of this many bytes would be read, so that a caller need not load one that is too large.
///
/// # Errors
///
/// When it passes the limit. The error calls it `name`.
pub fn check_size(name: &str, bytes: u64) -> Result<(), Error> {
    if bytes > limits::SOURCE_BYTES as u64 { Err(Limit::Size.error(name)) } else { Ok(()) }
}
