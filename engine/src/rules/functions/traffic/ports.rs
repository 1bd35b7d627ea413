//! Services that send traffic to a port that their pods do not have.

use foldhash::HashMap;

use super::network::{name_of, services};
use crate::rules::functions::common::wiring::{about_wired, place_in};
use crate::rules::functions::prelude::*;

/// Their ports are not the application's.
const SIDECARS: &[&str] = &["istio-proxy", "linkerd-proxy", "daprd"];

pub(crate) fn wrong_target_ports(cx: &Context<'_>) -> Vec<Found> {
    let mut selectors = HashMap::<_, usize>::default();
    for (wired, service) in services(cx) {
        *selectors.entry((&wired.meta.namespace, &service.selector)).or_default() += 1;
    }
    let findings = services(cx).filter_map(|(wired, service)| {
        // A second Service for the same pods is often for a port that they do not declare, such as that of metrics.
        let is_second = selectors.get(&(&wired.meta.namespace, &service.selector)).is_some_and(|count| *count > 1);
        wrong_target(cx, wired, service).filter(|found| !is_second || found.case == Some("name"))
    });
    findings.collect()
}

fn wrong_target<'f>(cx: &Context<'f>, wired: &'f Wired, service: &'f Service) -> Option<Found> {
    let members = cx.pod_index().selected(wired.meta.namespace.as_deref(), service.selector.as_deref()?);
    let specs: Vec<&PodSpec> =
        members.iter().map(|one| one.spec.filter(|spec| !spec.cut_off)).collect::<Option<_>>()?;
    let containers = || specs.iter().flat_map(|spec| spec.containers.iter().chain(&spec.init_containers));
    let declared = || containers().flat_map(|container| &container.ports);
    let ports = service.ports.as_deref()?;
    let is_met = |port: &ServicePort| {
        let is_target = |own: &Port, target: &String| own.name == *target || own.container_port.to_string() == *target;
        port.target.as_ref().is_none_or(|target| declared().any(|own| is_target(own, target)))
    };
    // Charts often keep a port for an option that is off, and a program can listen on a port that it does not declare.
    if ports.iter().any(is_met) {
        return None;
    }
    let (port, member) = (ports.first()?, members.iter().find(|member| !member.is_idle())?);
    let target = port.target.as_deref()?;
    let is_named = target.parse::<u16>().is_err();
    let own = containers().filter(|one| !SIDECARS.contains(&one.name.as_str())).flat_map(|one| &one.ports);
    let mut numbers: Vec<u16> = own.filter(|own| !own.name.contains("metrics")).map(|own| own.container_port).collect();
    numbers.order();
    numbers.dedup();
    // `describe` does not always print the names of ports.
    let is_unsure = if is_named { specs.iter().any(|spec| spec.affinity_unknown) } else { numbers.is_empty() };
    if is_unsure || !is_named && wired.meta.namespace.as_deref() == Some("kube-system") {
        return None;
    }
    let path = format!("{}.containers.0.ports", member.meta.reference(member.kind).spec_path());
    let found = about_wired(cx, wired, "spec.ports.0.targetPort", "TargetPort")
        .case(if is_named { "name" } else { "number" })
        .set("target", target)
        .set("meant", name_of(member))
        .set_names("declared", &numbers)
        .also(place_in(cx, member.meta, &path, ""), "its-ports");
    Some(match (numbers.as_slice(), port.number.parse::<u16>()) {
        ([only], Ok(number)) => {
            let yaml = format!("spec:\n  ports:\n  - port: {number}\n    targetPort: {only}\n");
            let offer = Offer { patch: Some((wired.reference(), yaml)), ..Phrase::from("retarget").into() };
            found.set("only", only).offer(offer)
        }
        _ => found,
    })
}
