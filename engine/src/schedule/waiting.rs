//! The pods that have no node and the manifests that were not applied, worked out once for each shape.

use foldhash::HashMap;

use super::selectors::keys_of;
use super::{Applicant, Group, Placement, Scheduler, owner_of};
use crate::facts::{Facts, Message, ObjectRef, Pod, PodSpec, Workload};
use crate::read::scheduler_message;
use crate::source::Span;

/// Shapes are placed until this many nodes and pods have been looked at, which keeps the time in step with the input.
const WORK_LIMIT: usize = 20_000_000;
/// These differ between the replicas of one workload.
const PER_POD_LABELS: [&str; 3] =
    ["statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "batch.kubernetes.io/job-completion-index"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Pending,
    /// It was not applied yet.
    Manifest,
}

/// Pods of one owner that the scheduler cannot tell apart.
#[derive(Debug, Clone)]
pub(crate) struct Shape<'f> {
    pub stage: Stage,
    /// The pods, or the workload. One at least.
    pub members: Vec<ObjectRef>,
    /// What to change: the workload, or a pod that has none.
    pub owner: ObjectRef,
    /// The first member, and the path of the pod spec in it.
    pub span: Span,
    pub spec_path: &'static str,
    pub pod: Applicant,
    pub placement: Placement<'f>,
    /// What the scheduler and the autoscaler said of them.
    pub messages: Vec<&'f Message>,
    /// How many pods a manifest makes.
    pub replicas: usize,
    nearest: Option<Group<'f>>,
}

#[derive(Debug, Default)]
pub(crate) struct Waiting<'f> {
    pub shapes: Vec<Shape<'f>>,
    /// How many pods and manifests were left out, past the limit of work.
    pub skipped: usize,
    shape_of_message: HashMap<Span, usize>,
}

impl<'f> Shape<'f> {
    fn of_pod(scheduler: &Scheduler<'f>, pod: &Pod) -> Option<Self> {
        let (applicant, stage) =
            (Applicant::of_pod(pod)?, if pod.phase.is_some() { Stage::Pending } else { Stage::Manifest });
        Some(Self {
            owner: owner_of(pod),
            ..Self::new(scheduler, stage, pod.meta.reference("Pod"), pod.meta.span, applicant)
        })
    }

    fn of_workload(scheduler: &Scheduler<'f>, workload: &Workload) -> Option<Self> {
        let reference = workload.meta.reference(&workload.kind);
        let shape =
            Self::new(scheduler, Stage::Manifest, reference, workload.meta.span, Applicant::of_workload(workload)?);
        let replicas = workload.replicas.and_then(|replicas| usize::try_from(replicas).ok()).unwrap_or(1);
        Some(Self { replicas, ..shape })
    }

    fn new(scheduler: &Scheduler<'f>, stage: Stage, owner: ObjectRef, span: Span, pod: Applicant) -> Self {
        let pod = scheduler.admit(pod);
        let (members, spec_path, placement) = (vec![owner.clone()], owner.spec_path(), scheduler.place(&pod));
        let groups = if placement.groups.is_empty() { &placement.next } else { &placement.groups };
        let nearest = scheduler
            .by_distance(&pod, groups)
            .first()
            .filter(|_| groups.iter().all(|group| !group.reasons.is_empty()))
            .map(|&group| group.clone());
        Self { stage, members, owner, span, spec_path, pod, placement, messages: Vec::new(), replicas: 1, nearest }
    }

    /// Where every node has a reason, the nodes that come nearest to taking the pod.
    pub fn nearest(&self) -> Option<&Group<'f>> {
        self.nearest.as_ref()
    }
}

impl<'f> Waiting<'f> {
    pub fn has_any(facts: &Facts) -> bool {
        let objects = &facts.kubernetes;
        objects.pods.iter().any(|pod| pod.is_waiting() && pod.spec.is_some())
            || objects.workloads.iter().any(is_manifest)
    }

    pub fn new(scheduler: &Scheduler<'f>) -> Self {
        let (objects, mut waiting) = (&scheduler.facts.kubernetes, Self::default());
        let most = WORK_LIMIT / (scheduler.hosts.len() + scheduler.crowds.all.len() + 1000);
        let is_picked_out = |spec: Option<&PodSpec>| spec.is_some_and(selects_single_pods);
        let others_pick = scheduler.crowds.all.iter().any(|crowd| is_picked_out(crowd.spec));
        let (mut shape_of_key, mut shape_of_pod) = (HashMap::default(), HashMap::<&str, Vec<_>>::default());
        for pod in objects.pods.iter().filter(|pod| pod.is_waiting() && !scheduler.keeps_room_for(pod)) {
            let Some(mut key) = Applicant::of_pod(pod) else { continue };
            if !others_pick && !is_picked_out(pod.spec.as_deref()) {
                key.labels.retain(|(key, _)| !PER_POD_LABELS.contains(&key.as_str()));
            }
            let index = *shape_of_key.entry((pod.meta.owner.as_ref(), key)).or_insert(waiting.shapes.len());
            match waiting.shapes.get_mut(index) {
                Some(shape) => shape.members.push(pod.meta.reference("Pod")),
                None if index < most => waiting.shapes.extend(Shape::of_pod(scheduler, pod)),
                None => waiting.skipped += 1,
            }
            shape_of_pod.entry(&pod.meta.name).or_default().push((pod.meta.namespace.as_ref(), index));
        }
        let pending = waiting.shapes.len();
        for workload in objects.workloads.iter().filter(|workload| is_manifest(workload)) {
            match waiting.shapes.len() < most {
                true => waiting.shapes.extend(Shape::of_workload(scheduler, workload)),
                false => waiting.skipped += 1,
            }
        }
        for message in &scheduler.facts.messages {
            let index = match &message.about {
                None => (pending == 1 || waiting.shapes.len() == 1).then_some(0),
                Some(about) => {
                    let namesakes = shape_of_pod.get(about.name.as_str()).into_iter().flatten();
                    let mut own = namesakes
                        .filter(|(namespace, _)| namespace.zip(about.namespace.as_ref()).is_none_or(|(a, b)| a == b));
                    let is_maker = |shape: &Shape<'_>| {
                        about.name.strip_prefix(&shape.owner.name).is_some_and(|rest| rest.starts_with('-'))
                    };
                    own.next()
                        .map(|(_, index)| *index)
                        .or_else(|| Some(pending + waiting.shapes.iter().skip(pending).take(64).position(is_maker)?))
                }
            };
            if let Some((index, shape)) = index.and_then(|index| Some((index, waiting.shapes.get_mut(index)?)))
                && !scheduler_message(message).is_empty()
            {
                shape.messages.push(message);
                waiting.shape_of_message.insert(message.span(), index);
            }
        }
        waiting
    }

    /// The shape that a message of the scheduler or the autoscaler is about.
    pub fn shape_of(&self, message: &Message) -> Option<&Shape<'f>> {
        self.shapes.get(*self.shape_of_message.get(&message.span())?)
    }
}

fn is_manifest(workload: &Workload) -> bool {
    (workload.ready_replicas.is_none() || workload.is_changed()) && workload.template.is_some()
}

/// Whether one of its rules tells the replicas of a workload apart.
fn selects_single_pods(spec: &PodSpec) -> bool {
    let terms = spec.pod_affinity.iter().chain(&spec.pod_anti_affinity).map(|term| &term.selector);
    let mut keys =
        terms.chain(spec.topology_spread.iter().map(|constraint| &constraint.selector)).flatten().flat_map(keys_of);
    keys.any(|key| PER_POD_LABELS.contains(&key))
}
