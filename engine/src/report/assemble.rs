//! Puts the report together.

use foldhash::HashMap;

use super::evidence::{Locator, presentable};
use super::explained::MessageIndex;
use super::focus::Focus;
use super::policing::{self, Ruling};
use super::story::{self, Told};
use super::verdict::{Account, Doubt, Why};
use super::workloads::Workloads;
use super::{
    ClusterSummary, Note, Recognised, Report, SourceInfo, Verdict, clusters, doubts, fleet, merge, next, outages,
    present, rehearsed, scheduling,
};
use super::{narrowing, places};
use crate::finding::{Basis, CommandLine, Confidence, Finding, NextStep, Severity, Shell, Subject, Values};
use crate::policy::Policy;
use crate::preflight::{Rehearsal, Summary};
use crate::read::Paste;
use crate::rules::Checked;
use crate::rules::{self, Context, Fired};
use crate::source::{Order, Source, Span, threads};

const SCHEMA: u32 = 1;
const NEXT_SHOWN: usize = 2;

/// What the rules found in one cluster.
pub(crate) struct Diagnosis<'f> {
    pub cx: Context<'f>,
    pub fired: Vec<Fired>,
    pub checked: Checked,
    /// Of the commands that have not been run yet.
    pub rehearsal: Option<Rehearsal>,
    pub question: Question,
}

/// All but the first leave out the cluster's present troubles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Health,
    Scheduling,
    Preflight,
}

impl<'f> Diagnosis<'f> {
    /// Runs every diagnosis rule.
    pub fn of(cx: Context<'f>) -> Self {
        Self { fired: rules::run(&cx), cx, checked: Checked::default(), rehearsal: None, question: Question::Health }
    }

    pub fn of_preflight(cx: Context<'f>, rehearsal: Rehearsal) -> Self {
        Self {
            cx,
            fired: Vec::new(),
            checked: Checked::default(),
            rehearsal: Some(rehearsal),
            question: Question::Preflight,
        }
    }
}

pub(crate) fn assemble(
    sources: &[Source<'_>],
    paste: &Paste,
    mut diagnoses: Vec<Diagnosis<'_>>,
    shell: Shell,
    policy: &Policy,
    focus: &Focus,
) -> Report {
    let mut assembly = Assembly::new(sources, paste, shell, policy);
    super::aim::add(&mut diagnoses);
    diagnoses.retain(|one| focus.has_cluster(one.cx.facts.cluster.name.as_deref()));
    if !focus.is_everything() && paste.saved_reports.is_empty() && !paste.clusters.iter().any(|it| focus.is_in(it)) {
        assembly.lacks_focus = true;
        assembly.account.add(Why::Undecided);
        assembly.note(
            Why::Undecided.as_str(),
            &format!("the input shows nothing of {}. Check the name.", focus.in_words()),
        );
    }
    if !policy.case_folders().is_empty() && diagnoses.iter().any(|one| one.cx.own_rules.is_none()) {
        let folders = crate::finding::listed(policy.case_folders());
        assembly.note(
            "skipped",
            &format!("the policy names rule files in {folders}, which were not given and did not run."),
        );
    }
    for (decides_verdict, note) in super::deployed::take_undecided(&mut diagnoses) {
        if decides_verdict {
            assembly.account.add(Why::Undecided);
        }
        assembly.note(if decides_verdict { Why::Undecided.as_str() } else { "known-later" }, &note);
    }
    if let Some(note) = policing::undecided_note(&diagnoses) {
        assembly.account.add(Why::Undecided);
        assembly.note(Why::Undecided.as_str(), &note);
    }
    for Diagnosis { cx, fired, checked, rehearsal, .. } in &mut diagnoses {
        if let Some(mut rehearsal) = rehearsal.take() {
            rehearsal.summaries.drain(..).for_each(|summary| super::impact::add(&mut assembly.report, summary));
            assembly.add_rehearsal(cx, &rehearsal);
            rehearsal.fired.iter_mut().for_each(|one| one.draft.is_foreseen = true);
            fired.extend(rehearsal.fired);
            checked.fired.extend(rehearsal.checked);
        }
    }
    let mut chapters = threads::map(diagnoses.into_iter(), |Diagnosis { cx, fired, checked, question, .. }| {
        let merged = merge::merge(cx.facts, outages::fold(fired));
        let fired = policing::join(policy, merged, checked.fired);
        let (workloads, messages) = (Workloads::of(cx.facts, &fired), MessageIndex::new(&cx.facts.messages));
        let mut told = story::tell(cx.facts, &workloads, &messages, fired);
        let mut doubts = doubts::of(&cx, &told, question);
        let present = |told| present::finding(&cx, told, &workloads, &assembly.locator, shell);
        let mut findings: Vec<Finding> = told.iter().map(present).collect();
        if !focus.is_everything() {
            narrowing::of_findings(focus, &mut told, &mut findings);
            narrowing::of_doubts(focus, cx.facts, &messages, &mut doubts);
        }
        places::name(&cx, &messages, &mut findings);
        Chapter { summary: clusters::summarise(cx.facts), cx, told, findings, doubts, question }
    });
    chapters.order_by_key(|Chapter { told, .. }| (told.is_empty(), told.iter().map(|told| told.rank).min()));
    assembly.report.findings.reserve(chapters.iter().map(|chapter| chapter.findings.len()).sum());
    for name in chapters.iter().filter_map(|chapter| chapter.cx.facts.cluster.name.as_ref()) {
        *assembly.name_uses.entry(name.to_ascii_lowercase()).or_default() += 1;
    }
    chapters.iter_mut().for_each(|chapter| assembly.add_cluster(chapter));
    if !focus.is_everything() {
        focus.narrow_tables(&mut assembly.report);
    }
    assembly.conclude(paste, chapters.first().map(|chapter| &chapter.cx))
}

/// What can be said of one cluster without knowing the others.
struct Chapter<'f> {
    cx: Context<'f>,
    told: Vec<Told>,
    /// One for each of `told`.
    findings: Vec<Finding>,
    summary: Option<ClusterSummary>,
    doubts: Vec<Doubt>,
    question: Question,
}

struct Assembly<'s> {
    report: Report,
    locator: Locator<'s>,
    shell: Shell,
    policy: &'s Policy,
    id_uses: HashMap<String, usize>,
    /// How many clusters have each name.
    name_uses: HashMap<String, usize>,
    /// The next steps of the cluster that is being added.
    own_next: Vec<NextStep>,
    /// The report is narrowed to something that the input does not show.
    lacks_focus: bool,
    account: Account,
    /// The first few errors that no rule explains.
    unexplained: Vec<Span>,
}

impl<'s> Assembly<'s> {
    fn new(sources: &'s [Source<'s>], paste: &Paste, shell: Shell, policy: &'s Policy) -> Self {
        let read = paste.recognised.iter().map(|(kind, span)| Recognised {
            kind: (*kind).to_owned(),
            source: span.source as usize,
            start: span.start as usize,
            end: span.end as usize,
        });
        let report = Report {
            schema: SCHEMA,
            verdict: Verdict::Unknown,
            sources: sources.iter().map(|source| SourceInfo { name: presentable(&source.name) }).collect(),
            stories: Vec::new(),
            findings: Vec::new(),
            resolved: Vec::new(),
            scheduling: Vec::new(),
            next: Vec::new(),
            similar: Vec::new(),
            read: read.collect(),
            notes: Vec::new(),
            ignored: Vec::new(),
            changes: Vec::new(),
            preflight: None,
            impact: Vec::new(),
            simulations: Vec::new(),
            clusters: Vec::new(),
            fleet: Vec::new(),
        };
        let mut assembly = Self {
            report,
            locator: Locator::new(sources),
            shell,
            policy,
            id_uses: HashMap::default(),
            name_uses: HashMap::default(),
            own_next: Vec::new(),
            lacks_focus: false,
            account: Account::default(),
            unexplained: Vec::new(),
        };
        for remark in &paste.remarks {
            assembly.note(remark.kind, &format!("{}: {}", assembly.locator.place(remark.span), remark.text));
        }
        assembly
    }

    fn add_cluster(&mut self, Chapter { cx, told, findings, summary, doubts, question }: &mut Chapter<'_>) {
        let mut ids: Vec<Option<String>> = Vec::new();
        for (Told { fired, causes, .. }, mut finding) in told.iter().zip(findings.drain(..)) {
            finding.id = self.unique_id(cx, &finding.rule, &finding.subject);
            finding.caused_by = causes.iter().filter_map(|&cause| ids.get(cause)?.clone()).collect();
            let is_proved = |&cause: &usize| {
                told.get(cause).is_some_and(|Told { fired, .. }| {
                    !fired.rule.vague && fired.draft.confidence == Confidence::Certain
                })
            };
            ids.push(self.add_finding(cx, fired, finding, causes.iter().any(is_proved)));
            if let (more @ 1.., rule) = (fired.draft.unlisted.0, fired.id()) {
                self.note("skipped", &format!("{more} more findings of `{rule}` are not listed."));
            }
        }
        let findings = ids.into_iter().flatten().collect();
        let is_unexplained = doubts.iter().any(|doubt| doubt.why == Why::Unexplained);
        doubts.drain(..).for_each(|doubt| self.add_doubt(cx, doubt));
        if is_unexplained && self.own_next.is_empty() {
            let steps = next::GENERAL.iter().map(|(command, why)| (CommandLine::new(*command), why));
            let steps = steps.filter_map(|(command, why)| self.step(cx, &command, &Values::default(), why));
            self.own_next = steps.take(NEXT_SHOWN).collect();
        }
        let next = std::mem::take(&mut self.own_next);
        self.report.clusters.extend(summary.take().map(|summary| ClusterSummary { findings, next, ..summary }));
        if *question == Question::Preflight {
            return;
        }
        if let Some(rollout) = cx.rollout().filter(|rollout| !rollout.outcome.gave_up) {
            super::impact::add(&mut self.report, Summary::of(cx.facts, rollout));
        }
        self.report.scheduling.extend(scheduling::entries(cx));
        if let skipped @ 1.. = cx.waiting().skipped {
            self.account.add(Why::Undecided);
            self.note(
                "skipped",
                &format!("{skipped} more pods were not placed; name one with `aksplain schedule --pod`."),
            );
        }
    }

    fn add_rehearsal(&mut self, cx: &Context<'_>, rehearsal: &Rehearsal) {
        rehearsed::add(&mut self.report, cx, rehearsal, self.policy);
        for gap in &rehearsal.gaps {
            self.account.add(Why::NotChecked);
            self.note(Why::NotChecked.as_str(), &format!("{}: {}", self.locator.place(gap.span), gap.text));
        }
    }

    /// Its id, unless the policy sets it aside. A symptom whose cause is proved asks for no more evidence.
    fn add_finding(&mut self, cx: &Context<'_>, fired: &Fired, finding: Finding, has_cause: bool) -> Option<String> {
        match policing::ruling(self.policy, finding, cx.today) {
            Ruling::Reported(finding) => {
                for (command, why) in fired.draft.next.iter().filter(|_| !has_cause) {
                    self.ask(cx, command, &fired.draft.values, why);
                }
                self.account.warns_of_fault |= finding.severity == Severity::Warning && fired.draft.basis != Basis::Age;
                self.report.findings.push(finding);
                return self.report.findings.last().map(|finding| finding.id.clone());
            }
            Ruling::Ignored(ignored) => self.report.ignored.push(ignored),
            Ruling::Off => {}
        }
        self.account.set_aside = true;
        None
    }

    fn unique_id(&mut self, cx: &Context<'_>, rule: &str, Subject { kind, name, cluster, .. }: &Subject) -> String {
        let cluster = cluster.as_deref().unwrap_or("");
        let is_shared = self.name_uses.get(&cluster.to_ascii_lowercase()).is_some_and(|uses| *uses > 1);
        let scopes = [&cx.facts.cluster.subscription, &cx.facts.cluster.resource_group].into_iter().flatten();
        let scope: String = scopes.filter(|_| is_shared).map(|scope| presentable(scope) + "/").collect();
        let id = format!("{rule}:{scope}{cluster}:{kind}:{name}");
        let uses = self.id_uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses == 1 { id } else { format!("{id}#{uses}") }
    }

    fn ask(&mut self, cx: &Context<'_>, command: &CommandLine, values: &Values, why: &str) {
        let has_room = self.own_next.len() < NEXT_SHOWN || self.report.next.len() < NEXT_SHOWN;
        let Some(step) = has_room.then(|| self.step(cx, command, values, why)).flatten() else { return };
        for steps in [&mut self.report.next, &mut self.own_next] {
            if steps.len() < NEXT_SHOWN && steps.iter().all(|known| known.command != step.command) {
                steps.push(step.clone());
            }
        }
    }

    fn step(&self, cx: &Context<'_>, command: &CommandLine, values: &Values, why: &str) -> Option<NextStep> {
        let outer = [values, &cx.names];
        let step = || NextStep { command: command.render(&outer, self.shell), why: presentable(why) };
        (!next::is_pasted(command, &outer, cx.facts)).then(step)
    }

    fn add_doubt(&mut self, cx: &Context<'_>, Doubt { why, span, mut text, quotes, ask }: Doubt) {
        if let Some((command, why)) = &ask {
            self.ask(cx, command, &Values::default(), why);
        }
        if !self.account.add(why) {
            return;
        }
        if quotes {
            self.unexplained.push(span);
            let [_, excerpt, after] = self.locator.quote(span);
            text.extend([excerpt, after]);
        }
        self.note(why.as_str(), &format!("{}: {text}", self.locator.place(span)));
    }

    fn note(&mut self, kind: &str, text: &str) {
        self.report.notes.push(Note { kind: kind.to_owned(), text: presentable(text) });
    }

    fn conclude(mut self, paste: &Paste, first_cluster: Option<&Context<'_>>) -> Report {
        for (why, text) in self.account.rest() {
            self.note(why.as_str(), &text);
        }
        self.report.fleet = fleet::summarise(&self.report.clusters, &self.report.findings);
        self.report.verdict = self.account.verdict(&self.report, paste);
        let needs_more = self.report.verdict == Verdict::Unknown && self.report.next.is_empty() && !self.lacks_focus;
        if let Some(cx) = first_cluster.filter(|_| needs_more) {
            let lacks_cluster = self.account.has(Why::NotChecked) && !self.account.has(Why::Unexplained);
            for (command, why) in next::GENERAL.iter().take(if lacks_cluster { 1 } else { usize::MAX }) {
                self.ask(cx, &CommandLine::new(*command), &Values::default(), why);
            }
        }
        if let Some(cx) = first_cluster.filter(|_| self.report.verdict == Verdict::Unknown) {
            self.report.similar = super::similar::for_report(cx, &self.unexplained, paste);
        }
        self.locator.without_echoes(self.report)
    }
}
