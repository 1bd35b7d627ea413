//! A pod and the state of its containers.

use std::sync::Arc;

use super::schema::{self, State};
use super::{Kind, Reading, amounts, pod_spec};
use crate::facts::{
    Condition, Container, ContainerStatus, Meta, Moment, Pod, PodSpec, Quantity, Resources, Termination, timestamp,
};
use crate::read::kubernetes::batch::Item;
use crate::read::kubernetes::trouble;

impl Reading<'_, '_, '_> {
    pub(super) fn pod(&mut self, meta: Meta) -> Pod {
        let (spec, status, shown) = (self.spec, self.status, self.shown);
        let statuses = status.init_containers.iter().chain(&status.containers);
        statuses.clone().for_each(|container| self.tell_container(&meta, container));
        self.tell_bad_amounts(spec);
        let pod_spec = self.object.spec.is_some().then(|| {
            let cut_off = !shown.spec || spec.containers.is_empty();
            let is_own = |last: &&Arc<PodSpec>| {
                last.cut_off == cut_off && last.containers.iter().all(|own| own.resizing == resizing(own, status))
            };
            if let Some(last) = self.batch.last_spec.as_ref().filter(|_| self.is_replica).filter(is_own) {
                return Arc::clone(last);
            }
            let mut whole = pod_spec::convert(spec, Some(&meta.name));
            whole.containers.iter_mut().for_each(|container| container.resizing = resizing(container, status));
            self.shared(PodSpec { affinity_unknown: shown.described, cut_off, ..whole })
        });
        let is_unscheduled =
            |condition: &schema::Condition<'_>| condition.kind.is("PodScheduled") && condition.status.is("False");
        let is_unscheduled = status.conditions.iter().any(is_unscheduled);
        let phase = match &*status.phase.text {
            "" | "Terminating" if is_unscheduled => "Pending",
            // `describe` prints this in place of the phase.
            "Terminating" => "Running",
            phase => phase,
        };
        Pod {
            meta,
            spec: pod_spec,
            node: spec.node_name.optional(),
            nominated_node: status.nominated_node.optional(),
            node_known: shown.spec && !shown.described || spec.node_name.is_shown() || is_unscheduled,
            phase: Some(phase.to_owned()).filter(|phase| !phase.is_empty()),
            reason: status.reason.optional(),
            conditions: self.pod_conditions(),
            started: timestamp(&status.start_time.or(&self.object.metadata.creation_timestamp).text).map(Moment::At),
            containers: statuses.map(container_status).collect(),
        }
    }

    fn pod_conditions(&self) -> Arc<Vec<Condition>> {
        let is_same = |(known, own): (&Condition, &schema::Condition<'_>)| {
            own.kind.is(&known.kind)
                && known.status == trouble::condition_status(&own.status.text)
                && own.message.is(known.message.as_deref().unwrap_or(""))
        };
        let are_own = |known: &&Arc<Vec<Condition>>| {
            known.len() == self.status.conditions.len() && known.iter().zip(&self.status.conditions).all(is_same)
        };
        let known = self.batch.last_pod().map(|pod| &pod.conditions).filter(are_own);
        known.map_or_else(|| Arc::new(self.conditions()), Arc::clone)
    }

    /// Such an amount would else count as none, and the pod would fit anywhere.
    pub(super) fn tell_bad_amounts(&mut self, spec: &schema::Spec<'_>) {
        if self.shown.described || self.object.metadata.uid.is_set() && self.object.status.is_some() {
            return;
        }
        let all = spec.containers.iter().chain(&spec.init_containers).map(|container| &container.resources);
        let mut amounts = all.chain([&spec.resources]).flat_map(|own| own.requests.0.iter().chain(&own.limits.0));
        if let Some((_, bad)) = amounts.find(|(_, amount)| amount.is_set() && Quantity::parse(&amount.text).is_none()) {
            self.batch.push(Item::NoQuantity(self.batch.text.span(bad.range())));
        }
    }

    fn tell_container(&mut self, meta: &Meta, container: &schema::ContainerStatus<'_>) {
        if let Some(waiting) = &container.state.waiting {
            let is_starting = waiting.reason.is("ContainerCreating") || waiting.reason.is("PodInitializing");
            self.tell(Kind::Pod, meta, &waiting.reason, &waiting.message, !is_starting);
        }
        // A container that is ready has got over its last failure.
        let last = container.last_state.terminated.iter().filter(|_| !container.ready.is_true());
        for ended in container.state.terminated.iter().chain(last) {
            self.tell(Kind::Pod, meta, &ended.reason, &ended.message, !ended.exit_code.is("0"));
        }
    }
}

/// The most of what the container asks for, was given and has, where those differ. A request that the node can never
/// meet does not count.
fn resizing(container: &Container, status: &schema::Status<'_>) -> Option<Resources> {
    let own = status.containers.iter().find(|own| own.name.is(&container.name))?;
    let held = own.resources.as_ref()?;
    let is_infeasible = |one: &schema::Condition<'_>| one.kind.is("PodResizePending") && one.reason.is("Infeasible");
    let mut counted = if status.conditions.iter().any(is_infeasible) { Vec::new() } else { container.requests.clone() };
    for (name, held) in amounts(&held.requests).into_iter().chain(amounts(&own.allocated)) {
        match counted.iter_mut().find(|(known, _)| *known == name) {
            Some((_, most)) => *most = held.max(*most),
            None => counted.push((name, held)),
        }
    }
    (counted != container.requests).then_some(counted)
}

fn container_status(container: &schema::ContainerStatus<'_>) -> ContainerStatus {
    let termination =
        |ended: &State<'_>| Termination { reason: ended.reason.optional(), exit_code: ended.exit_code.number() };
    let last = container.last_state.terminated.as_deref();
    ContainerStatus {
        name: container.name.owned(),
        image: container.image.optional(),
        ready: container.ready.is_true(),
        restarts: container.restarts.number().unwrap_or(0),
        last_restart: last.and_then(|last| timestamp(&last.finished.text)).filter(|&at| at > 0).map(Moment::At),
        waiting: container.state.waiting.as_ref().and_then(|waiting| waiting.reason.optional()),
        terminated: container.state.terminated.as_deref().map(termination),
        last_terminated: last.map(termination),
    }
}
