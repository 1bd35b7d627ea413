//! Objects that look unwell by themselves, and that the rest of the paste shows to be as they should be.

use foldhash::{HashMap, HashSet};

use crate::facts::{Addresses, Facts, Member, Other, PodIndex, Wiring, is_named_after};

type Name<'f> = (Option<&'f str>, &'f str);

pub(super) struct Resting<'f> {
    facts: &'f Facts,
    idle: HashSet<Name<'f>>,
    /// For each Service whose selector is shown, whether all that it selects wants no pod.
    selects_idle: HashMap<Name<'f>, bool>,
    /// The Services that have a ready endpoint.
    served: HashSet<Name<'f>>,
    /// The Service of each Endpoints object and EndpointSlice.
    services: HashMap<Name<'f>, &'f str>,
}

impl<'f> Resting<'f> {
    pub fn of(facts: &'f Facts) -> Self {
        let (selects_idle, served, services) = Default::default();
        let mut resting = Self { facts, idle: facts.kubernetes.idle_names(), selects_idle, served, services };
        let index = PodIndex::new(&facts.kubernetes);
        for wired in &facts.kubernetes.wired {
            let name = (wired.meta.namespace.as_deref(), wired.meta.name.as_str());
            match &wired.wiring {
                Wiring::Endpoints { service, addresses } => {
                    resting.services.insert(name, service);
                    resting.served.extend((*addresses == Addresses::Ready).then_some((name.0, service.as_str())));
                }
                Wiring::Service(service) => {
                    if let Some(selector) = &service.selector {
                        let members = index.selected(name.0, selector);
                        let is_idle = !members.is_empty() && members.iter().all(Member::is_idle);
                        resting.selects_idle.insert(name, is_idle || service.is_for_control_plane());
                    }
                }
                _ => {}
            }
        }
        resting
    }

    /// The name of the Service whose endpoints this object lists.
    pub fn service_of(&self, object: &'f Other) -> Option<&'f str> {
        let name = (object.meta.namespace.as_deref(), object.meta.name.as_str());
        self.services.get(&name).copied().filter(|_| object.kind.starts_with("Endpoint"))
    }

    pub fn excuses(&self, object: &'f Other) -> bool {
        let namespace = object.meta.namespace.as_deref();
        if let Some(service) = self.service_of(object) {
            let is_idle = self.selects_idle.get(&(namespace, service)).copied();
            return self.served.contains(&(namespace, service))
                || is_idle.unwrap_or_else(|| is_named_after(&self.idle, namespace, service));
        }
        // A full quota harms only what it refuses, and the events would show that.
        object.kind == "ResourceQuota" && self.facts.complete.collected_in(namespace).any(|own| own == "events")
    }
}
