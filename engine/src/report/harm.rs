//! How much harm a finding does now, which decides what to look at first.

use super::explained::MessageIndex;
use super::workloads::{Readiness, Workloads};
use crate::facts::{Facts, Message, Origin};
use crate::finding::{Basis, Draft, Harm, Severity};
use crate::rules::Fired;

/// The namespaces of Kubernetes and of the add-ons that AKS runs.
const SYSTEM: &[&str] =
    &["kube-system", "gatekeeper-system", "calico-system", "tigera-operator", "app-routing-system", "aks-istio-system"];

/// The most urgent sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// It explains what the user's own command printed, or would print.
    Asked,
    Down,
    Hurt,
    Later,
    Never,
}

/// What others depend on sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    System,
    Data,
    Other,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Weight {
    pub harm: Option<Harm>,
    pub urgency: Urgency,
    /// Its command was run again and failed in another way, so the user may have got past this.
    pub is_overtaken: bool,
    pub layer: Layer,
}

pub(super) fn weigh(facts: &Facts, workloads: &Workloads<'_>, messages: &MessageIndex<'_>, fired: &Fired) -> Weight {
    let draft = &fired.draft;
    let standing = draft.subject.as_ref().and_then(|subject| workloads.standing(subject));
    let harm = harm(facts, draft, standing.map(|standing| standing.readiness));
    let mut explained = draft.explains.iter().filter_map(|span| messages.around(*span));
    let is_printed =
        draft.is_foreseen || messages.has_output && explained.any(|message| message.origin == Origin::Output);
    let urgency = match harm {
        None => Urgency::Never,
        _ if draft.basis == Basis::Failure && is_printed => Urgency::Asked,
        Some(Harm::Down) => Urgency::Down,
        Some(Harm::Failed | Harm::Degraded) => Urgency::Hurt,
        Some(Harm::AtRisk) => Urgency::Later,
    };
    let namespace = draft.subject.as_ref().and_then(|subject| subject.namespace.as_deref());
    let layer = match standing {
        _ if ![Urgency::Down, Urgency::Hurt].contains(&urgency) => Layer::Other,
        _ if namespace.is_some_and(|namespace| SYSTEM.contains(&namespace)) => Layer::System,
        Some(standing) if standing.holds_data => Layer::Data,
        _ => Layer::Other,
    };
    let latest = draft.explains.iter().rev().find_map(|span| messages.around(*span));
    let is_overtaken = urgency == Urgency::Asked && latest.is_some_and(|message| was_tried_again(facts, message));
    Weight { harm, urgency, is_overtaken, layer }
}

fn was_tried_again(facts: &Facts, message: &Message) -> bool {
    /// Only the last messages of a paste are searched for the later failure.
    const SEARCHED: usize = 50;
    let Some(own) = facts.command_of(message).filter(|command| command.is("az")) else { return false };
    let mut later =
        facts.messages.iter().rev().take(SEARCHED).filter(|it| it.is_failure && it.command > message.command);
    later.any(|it| facts.command_of(it).is_some_and(|again| again.words == own.words))
}

fn harm(facts: &Facts, draft: &Draft, readiness: Option<Readiness>) -> Option<Harm> {
    let is_error = draft.severity == Severity::Error;
    let kind = draft.subject.as_ref().map_or("Cluster", |subject| subject.kind.as_str());
    Some(match readiness {
        _ if draft.severity == Severity::Info => return None,
        _ if draft.is_foreseen || draft.basis == Basis::Age => Harm::AtRisk,
        Some(Readiness::Planned) => Harm::AtRisk,
        Some(Readiness::None) => Harm::Down,
        Some(Readiness::Some) => Harm::Degraded,
        Some(Readiness::All) if is_error => Harm::Degraded,
        _ if kind == "Node" && is_error => Harm::Degraded,
        _ if kind == "Cluster" && is_error && facts.cluster.power_state().is("Stopped") => Harm::Down,
        _ if is_error => Harm::Failed,
        _ if draft.basis == Basis::Failure => Harm::Degraded,
        _ => Harm::AtRisk,
    })
}
