//! The trouble that is over because its object is gone, or because the workload above it is well.

use foldhash::{HashMap, HashSet};

use super::names::kind_typed_as;
use crate::facts::{
    Command, Facts, Health, Kubernetes, Message, Meta, ObjectRef, Origin, Workload, WorkloadState, maker_names,
};
use crate::source::Span;

/// How many objects of one name are searched for the one in a namespace.
const NAMESAKES_SEARCHED: usize = 256;

/// Lets a CronJob's later success stand for its earlier runs, and drops the failed tries of the Jobs that are done.
/// Gives the spans of what no longer stands, and the pods that were dropped.
pub(super) fn forget_failed_tries(objects: &mut Kubernetes) -> (Vec<Span>, HashSet<ObjectRef>) {
    // A CronJob names each Job after the minute at which it was due.
    let run_of = |job: &Workload| {
        let (cron_job, minute) = job.meta.name.rsplit_once('-').filter(|_| job.kind == "Job")?;
        let minute = minute.parse::<u64>().ok().filter(|minute| *minute > 20_000_000)?;
        Some((ObjectRef::new("CronJob", job.meta.namespace.as_deref(), cron_job), minute))
    };
    let is_done = |job: &Workload| job.state == Some(WorkloadState::Done);
    let mut last_success = HashMap::default();
    for (cron_job, minute) in objects.workloads.iter().filter(|job| is_done(job)).filter_map(run_of) {
        last_success.entry(cron_job).and_modify(|last: &mut u64| *last = minute.max(*last)).or_insert(minute);
    }
    let (mut outdated, mut done, mut dropped) = (Vec::new(), HashSet::default(), HashSet::default());
    for job in &mut objects.workloads {
        let is_superseded = run_of(job).is_some_and(|(cron_job, minute)| last_success.get(&cron_job) > Some(&minute));
        if is_superseded && job.state == Some(WorkloadState::Failed) {
            job.state = Some(WorkloadState::Done);
            outdated.push(job.meta.span);
        }
        done.extend(is_done(job).then(|| job.meta.reference("Job")));
    }
    objects.pods.retain(|pod| {
        let is_done = |job| done.contains(&ObjectRef::new("Job", pod.meta.namespace.as_deref(), job));
        let is_try = pod.phase.as_deref() == Some("Failed") && maker_names(&pod.meta.name).any(is_done);
        if is_try {
            outdated.push(pod.meta.span);
            dropped.insert(pod.meta.reference("Pod"));
        }
        !is_try
    });
    (outdated, dropped)
}

/// The objects that there are now.
pub(super) struct Present<'f> {
    facts: &'f Facts,
    /// By kind and name, each with whether its state ends the trouble that its events tell of.
    objects: HashMap<(&'f str, &'f str), Vec<(&'f Meta, bool)>>,
    kinds: HashSet<&'f str>,
    listings: Vec<&'f Command>,
    /// Nothing in the paste was cut off.
    is_whole: bool,
    /// It has all the objects of each kind that it has any of.
    has_all: bool,
}

impl<'f> Present<'f> {
    pub fn new(facts: &'f Facts, is_whole: bool, has_dump: bool) -> Self {
        let has_all = has_dump || facts.complete.everything;
        let listings = facts.commands.iter().filter(|command| lists_with_events(command)).take(16).collect();
        let mut present =
            Self { facts, objects: HashMap::default(), kinds: HashSet::default(), listings, is_whole, has_all };
        let objects = &facts.kubernetes;
        objects.pods.iter().for_each(|pod| present.add("Pod", &pod.meta, false));
        objects.nodes.iter().for_each(|node| present.add("Node", &node.meta, false));
        objects.claims.iter().for_each(|claim| present.add("PersistentVolumeClaim", &claim.meta, false));
        objects.volumes.iter().for_each(|volume| present.add("PersistentVolume", &volume.meta, false));
        for workload in &objects.workloads {
            let has_arrived = workload.is_well() && workload.state != Some(WorkloadState::Working);
            present.add(&workload.kind, &workload.meta, has_arrived);
        }
        // A Service or a certificate stays ready while each change to it fails.
        for other in &objects.others {
            present.add(
                &other.kind,
                &other.meta,
                other.kind == "HorizontalPodAutoscaler" && other.health == Health::Well,
            );
        }
        present
    }

    fn add(&mut self, kind: &'f str, meta: &'f Meta, has_recovered: bool) {
        self.kinds.insert(kind);
        self.objects.entry((kind, &meta.name)).or_default().push((meta, has_recovered));
    }

    pub fn is_past(&self, event: &Message) -> bool {
        let Some(about) = event.about.as_ref().filter(|_| event.origin == Origin::Event) else { return false };
        if let Some(has_recovered) = self.find(&about.kind, &about.name, about) {
            return has_recovered;
        }
        // The pod of `command invoke`, and a node that never joined, are gone because the trouble lasts.
        if about.namespace.as_deref() == Some("aks-command")
            || event.reason.as_deref().is_some_and(|reason| reason.contains("Unregistered"))
        {
            return false;
        }
        let makers: &[&str] = match about.kind.as_str() {
            "Pod" => &["ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job"],
            "ReplicaSet" => &["Deployment"],
            _ => &[],
        };
        let mut states = maker_names(&about.name).flat_map(|name| makers.iter().map(move |kind| (*kind, name)));
        let maker_is_well = states.find_map(|(kind, name)| self.find(kind, name, about));
        match about.kind.as_str() {
            "ReplicaSet" => maker_is_well.unwrap_or_else(|| self.is_listed("Deployment", about)),
            kind => maker_is_well != Some(false) && self.is_listed(kind, about),
        }
    }

    fn find(&self, kind: &str, name: &str, beside: &ObjectRef) -> Option<bool> {
        let namesakes = self.objects.get(&(kind, name))?;
        let is_here = |meta: &Meta| meta.namespace.as_ref().zip(beside.namespace.as_ref()).is_none_or(|(a, b)| a == b);
        let found = namesakes.iter().take(NAMESAKES_SEARCHED).find(|(meta, _)| is_here(meta));
        found.map(|(_, has_recovered)| *has_recovered).or((namesakes.len() > NAMESAKES_SEARCHED).then_some(false))
    }

    /// Whether the paste holds every object of this kind that stands beside `about`.
    fn is_listed(&self, kind: &str, about: &ObjectRef) -> bool {
        let is_kind = |resource: &str| kind_typed_as(resource) == Some(kind);
        let lists = |command: &&Command| {
            let namespace = command.text("--namespace").value();
            command.words.get(2).is_some_and(|resources| resources.split(',').any(is_kind))
                && (command.has("--all-namespaces") || namespace.is_some() && namespace == about.namespace.as_deref())
        };
        let was_collected = self.facts.complete.collected_in(about.namespace.as_deref()).any(is_kind);
        self.is_whole
            && (was_collected || self.kinds.contains(kind) && (self.has_all || self.listings.iter().any(lists)))
    }
}

/// People trim a table by hand, but hardly a list that holds the objects and their events together.
fn lists_with_events(command: &Command) -> bool {
    let [_, _, resources] = command.words.as_slice() else { return false };
    command.is("kubectl get")
        && resources.split(',').any(|resource| kind_typed_as(resource) == Some("Event"))
        && ["json", "yaml"].iter().any(|format| command.text("--output").is(format))
        && !command.has("--selector")
        && !command.has("--field-selector")
}
