//! Tells the trouble that is over from the trouble that lasts.

use foldhash::HashMap;

use crate::facts::{ContainerStatus, Kubernetes, Message, Node, ObjectRef, Origin, Pod, timestamp};
use crate::source::{Span, StrExt};

/// How many of an object's last routine events are searched for one that ends a trouble.
const PROGRESS_SEARCHED: usize = 64;

/// The text of an event or a status, held back until the paste has shown whether it is history.
pub(super) struct Notice {
    pub message: Message,
    pub when: When,
}

/// An event that may end an earlier trouble, if only by failing at a later step.
pub(super) struct Progress {
    about: Option<ObjectRef>,
    ends: &'static [Trouble],
    image: Option<String>,
    when: When,
    span: Span,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum When {
    Unknown,
    /// In seconds.
    At(i64),
    /// An age, which compares only with the others in the table at this span.
    Ago {
        table: Span,
        seconds: Option<i64>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Trouble {
    Scheduling,
    Attaching,
    Mounting,
    /// The sandbox, which comes after the mounts and before any container.
    SettingUp,
    Pulling,
    Configuring,
    Unready,
    Running,
    /// The node's condition of this type is not as it should be.
    Node(&'static str),
    Provisioning,
    LoadBalancer,
    Creating,
}

impl Trouble {
    fn of(message: &Message) -> Option<Self> {
        let text = message.as_str();
        Some(match message.reason.as_deref()? {
            "FailedScheduling" | "NotTriggerScaleUp" | "TriggeredScaleUp" | "FailedScaleUp" => Self::Scheduling,
            "Unschedulable" | "SchedulingGated" => Self::Scheduling,
            "FailedAttachVolume" => Self::Attaching,
            "FailedMount" => Self::Mounting,
            "FailedCreatePodSandBox" | "NetworkNotReady" => Self::SettingUp,
            "ErrImagePull" | "ImagePullBackOff" => Self::Pulling,
            "Failed" | "BackOff" if text.find_any_case("pull").is_some() => Self::Pulling,
            "Failed" | "CreateContainerConfigError" => Self::Configuring,
            "Unhealthy" if text.starts_with("Readiness") => Self::Unready,
            "BackOff" | "Unhealthy" | "CrashLoopBackOff" | "ContainersNotReady" => Self::Running,
            "NodeNotReady" | "KubeletNotReady" | "NodeStatusUnknown" => Self::Node("Ready"),
            "NodeHasDiskPressure" | "KubeletHasDiskPressure" => Self::Node("DiskPressure"),
            "NodeHasInsufficientMemory" | "KubeletHasInsufficientMemory" => Self::Node("MemoryPressure"),
            "NodeHasInsufficientPID" | "KubeletHasInsufficientPID" => Self::Node("PIDPressure"),
            "ProvisioningFailed" | "FailedBinding" | "ExternalProvisioning" | "WaitForFirstConsumer" => {
                Self::Provisioning
            }
            "SyncLoadBalancerFailed" | "CreatingLoadBalancerFailed" | "CreateOrUpdateLoadBalancer" => {
                Self::LoadBalancer
            }
            "FailedCreate" => Self::Creating,
            _ => return None,
        })
    }

    fn ended_by(reason: &str) -> &'static [Self] {
        match reason {
            "Scheduled" => &[Self::Scheduling],
            "SuccessfulAttachVolume" => &[Self::Scheduling, Self::Attaching],
            "Pulling" | "Created" | "Started" => &[Self::Scheduling, Self::Attaching, Self::Mounting, Self::SettingUp],
            "Pulled" => &[Self::Scheduling, Self::Attaching, Self::Mounting, Self::SettingUp, Self::Pulling],
            "FailedAttachVolume" | "FailedMount" => &[Self::Scheduling],
            "FailedCreatePodSandBox" => &[Self::Scheduling, Self::Attaching, Self::Mounting],
            "NodeReady" | "RemovingNode" => &[Self::Node("Ready")],
            "NodeHasNoDiskPressure" => &[Self::Node("DiskPressure")],
            "NodeHasSufficientMemory" => &[Self::Node("MemoryPressure")],
            "NodeHasSufficientPID" => &[Self::Node("PIDPressure")],
            "ProvisioningSucceeded" => &[Self::Provisioning],
            "EnsuredLoadBalancer" => &[Self::LoadBalancer],
            "SuccessfulCreate" => &[Self::Creating],
            _ => &[],
        }
    }

    /// Nothing where the pod's state does not decide it.
    fn is_over_for_pod(self, pod: &Pod, now: Option<i64>) -> Option<bool> {
        let phase = pod.phase.as_deref()?;
        let is_well = phase == "Succeeded"
            || phase == "Running" && !pod.containers.is_empty() && pod.containers.iter().all(ContainerStatus::is_well);
        match self {
            Self::Scheduling if pod.node_known => Some(pod.node.is_some()),
            // A table shows a pod without a node as plain `Pending`.
            Self::Scheduling => {
                (phase != "Pending" || pod.containers.iter().any(|one| one.waiting.is_some())).then_some(true)
            }
            // A container that crashes in a loop is ready now and then.
            Self::Running => {
                let has_settled = |one| pod.has_settled(one, now) == Some(true);
                (is_well && pod.containers.iter().all(|one| one.restarts == 0 || has_settled(one))).then_some(true)
            }
            _ => is_well.then_some(true),
        }
    }

    fn is_over_for_node(self, node: &Node) -> Option<bool> {
        let Self::Node(kind) = self else { return None };
        Some(node.condition(kind)?.status == Some(kind == "Ready"))
    }
}

impl When {
    /// Reads `2026-03-14T09:26:53Z`.
    pub fn at(text: &str) -> Self {
        timestamp(text).map_or(Self::Unknown, Self::At)
    }
}

impl Progress {
    /// Nothing for an event that ends no trouble.
    pub fn new(about: Option<ObjectRef>, reason: &str, text: &str, when: When, span: Span) -> Option<Self> {
        let ends = Trouble::ended_by(reason);
        let image = ends.contains(&Trouble::Pulling).then(|| image_in(text)).flatten().map(str::to_owned);
        (!ends.is_empty()).then_some(Self { about, ends, image, when, span })
    }

    fn ends(&self, trouble: Trouble, notice: &Notice) -> bool {
        let message = &notice.message;
        let is_later = match (self.when, notice.when) {
            (When::At(own), When::At(other)) if own != other => own > other,
            (When::Ago { table, seconds: Some(seconds) }, When::Ago { table: same, seconds: Some(other) })
                if table == same && seconds != other =>
            {
                seconds < other
            }
            (When::Ago { table, .. }, When::Ago { table: other, .. }) if table != other && self.about.is_none() => {
                false
            }
            _ => self.span > message.span(),
        };
        let is_same_object =
            self.about.as_ref().zip(message.about.as_ref()).is_none_or(|(own, other)| own.matches(other));
        let is_same_image = || image_in(message.as_str()).is_none_or(|image| self.image.as_deref() == Some(image));
        self.ends.contains(&trouble) && is_later && is_same_object && (trouble != Trouble::Pulling || is_same_image())
    }
}

fn image_in(text: &str) -> Option<&str> {
    let quoted = text.split_once("mage ")?.1.trim_start_matches('\\').strip_prefix('"')?;
    Some(quoted.take_while(|c| c != '"' && c != '\\'))
}

/// Drops what a later event or the object's state has resolved.
pub(super) fn lasting(notices: Vec<Notice>, progress: &[Progress], objects: &Kubernetes) -> Vec<Message> {
    #[derive(Default)]
    struct Known<'k> {
        progress: Vec<&'k Progress>,
        pods: Vec<&'k Pod>,
        node: Option<&'k Node>,
        bound_in: Vec<&'k Option<String>>,
    }
    fn name_of(about: &Option<ObjectRef>) -> &str {
        about.as_ref().map_or("", |about| &about.name)
    }

    let mut by_name: HashMap<&str, Known<'_>> =
        notices.iter().map(|notice| (name_of(&notice.message.about), Known::default())).collect();
    if by_name.is_empty() {
        return Vec::new();
    }
    for progress in progress {
        by_name.entry(name_of(&progress.about)).and_modify(|known| known.progress.push(progress));
    }
    for pod in &objects.pods {
        by_name.entry(&pod.meta.name).and_modify(|known| known.pods.push(pod));
    }
    for node in &objects.nodes {
        by_name.entry(&node.meta.name).and_modify(|known| known.node = Some(node));
    }
    for claim in objects.claims.iter().filter(|claim| claim.phase.as_deref() == Some("Bound")) {
        by_name.entry(&claim.meta.name).and_modify(|known| known.bound_in.push(&claim.meta.namespace));
    }
    let is_history = |notice: &Notice| {
        let (message, known) = (&notice.message, by_name.get(name_of(&notice.message.about))?);
        let trouble = Trouble::of(message)?;
        let by_state = message.about.as_ref().and_then(|about| {
            let is_here = |namespace: &Option<String>| {
                namespace.is_none() || about.namespace.is_none() || *namespace == about.namespace
            };
            match about.kind.as_str() {
                "Pod" => trouble.is_over_for_pod(
                    known.pods.iter().rev().take(PROGRESS_SEARCHED).find(|pod| is_here(&pod.meta.namespace))?,
                    objects.now,
                ),
                "Node" => trouble.is_over_for_node(known.node?),
                "PersistentVolumeClaim" => (trouble == Trouble::Provisioning
                    && known.bound_in.iter().take(PROGRESS_SEARCHED).any(|namespace| is_here(namespace)))
                .then_some(true),
                _ => None,
            }
        });
        let mut later = known.progress.iter().rev().take(PROGRESS_SEARCHED);
        by_state.or_else(|| Some(message.origin == Origin::Event && later.any(|event| event.ends(trouble, notice))))
    };
    let history: Vec<bool> = notices.iter().map(|notice| is_history(notice) == Some(true)).collect();
    notices.into_iter().zip(history).filter(|(_, is_history)| !is_history).map(|(notice, _)| notice.message).collect()
}
