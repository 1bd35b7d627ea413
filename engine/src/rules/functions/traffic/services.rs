//! Services that have nothing to send traffic to, or no address.

use foldhash::HashSet;

use super::near_miss::{near_miss, selector_patch};
use super::network::{Network, name_of, routes, services, written};
use crate::rules::functions::common::wiring::{about_wired, is_collected, place_in, with_own_errors};
use crate::rules::functions::prelude::*;

pub(crate) fn without_endpoints(cx: &Context<'_>) -> Vec<Found> {
    let (network, index) = (Network::new(cx), cx.pod_index());
    let chosen: Vec<_> = services(cx)
        .filter_map(|(wired, service)| {
            let selector =
                service.selector.as_deref().filter(|own| !own.is_empty() && !service.is_for_control_plane())?;
            Some((wired, selector, index.selected(wired.meta.namespace.as_deref(), selector)))
        })
        .collect();
    let served = chosen.iter().flat_map(|(.., members)| members).map(|member| member.meta.span).collect();
    let judged = chosen.iter().filter_map(|(wired, selector, members)| {
        let namespace = wired.meta.namespace.as_deref();
        let addresses = network.addresses(namespace, &wired.meta.name);
        (addresses != Some(Addresses::Ready)).then_some(())?;
        let routes = network.find("Route", namespace, &wired.meta.name);
        let found = about_wired(cx, wired, "spec.selector", &written(selector))
            .set("selector", written(selector))
            .set_names("routes", routes.first().map(|route| &route.meta.name));
        if !members.is_empty() || addresses == Some(Addresses::Unready) {
            return unready(found, members, addresses);
        }
        // A whole cluster often has Services that nothing uses.
        let is_unused = routes.is_empty() && is_collected(cx, "services", namespace);
        let found = unmatched(cx, found, (wired, selector), &served, addresses)?;
        Some(if is_unused && found.case != Some("near-miss") { found.severity(Severity::Warning) } else { found })
    });
    judged.chain(by_endpoints_alone(cx, &network)).collect()
}

fn unready(found: Found, members: &[Member<'_>], addresses: Option<Addresses>) -> Option<Found> {
    let Some(first) = members.iter().find(|member| !member.is_idle()) else {
        return members.is_empty().then(|| found.case("pods-not-ready"));
    };
    // One pod that is not ready says nothing of the replicas that the paste leaves out.
    let is_proved = addresses.is_some() || first.workload.is_some();
    let is_down = members.iter().all(|member| member.is_ready() == Some(false));
    // The finding on the pods is the error, and comes first.
    (is_proved && is_down)
        .then(|| found.case("pods-not-ready").set("behind", name_of(first)).severity(Severity::Warning))
}

fn unmatched<'f>(
    cx: &Context<'f>,
    found: Found,
    (wired, selector): (&'f Wired, &'f [(String, String)]),
    served: &HashSet<Span>,
    addresses: Option<Addresses>,
) -> Option<Found> {
    let (index, namespace) = (cx.pod_index(), wired.meta.namespace.as_deref());
    let has_all_pods = is_collected(cx, "pods", namespace)
        || cx.facts.complete.everything && cx.facts.kubernetes.pods.iter().take(1).any(|pod| pod.meta.labels.is_some());
    let is_certain = has_all_pods || addresses == Some(Addresses::None);
    let is_empty = is_certain || addresses.is_some();
    if let Some(near) = near_miss(index, served, &wired.meta, selector).filter(|near| is_certain || near.is_close) {
        let path = if near.member.pod.is_some() { "metadata.labels" } else { "spec.template.metadata.labels" };
        let patch = Some((wired.reference(), selector_patch(selector, &near.selector)));
        let found =
            (found.case("near-miss").set("meant", name_of(&near.member)).set("labels", written(&near.selector)))
                .also(place_in(cx, near.member.meta, path, ""), "its-labels")
                .offer(Offer { patch, ..Phrase::from("select").into() });
        let found = if is_certain && near.is_close { found } else { found.confidence(Confidence::Likely) };
        return Some(if is_empty && near.is_close { found } else { found.severity(Severity::Warning) });
    }
    is_empty.then_some(())?;
    let elsewhere = index.selected(None, selector).into_iter().find(|member| !served.contains(&member.meta.span));
    Some(match elsewhere {
        Some(member) => found.case("other-namespace").set_known("home", member.meta.namespace.as_ref()),
        None if is_certain => found.case("no-pods"),
        None => found,
    })
}

/// The Services whose selector the paste does not show.
fn by_endpoints_alone<'f>(cx: &Context<'f>, network: &Network<'_, 'f>) -> Vec<Found> {
    let mut shown: Vec<(&Wired, ObjectRef, &str)> = Vec::new();
    for wired in &cx.facts.kubernetes.wired {
        if let Wiring::Endpoints { service, .. } = &wired.wiring {
            shown.push((wired, ObjectRef::new("Service", wired.meta.namespace.as_deref(), service), service));
        }
    }
    for (wired, route) in routes(cx) {
        let empty = route.backends.iter().filter(|backend| backend.is_empty);
        shown.extend(empty.map(|backend| (wired, backend.service.clone(), backend.service.name.as_str())));
    }
    let idle = cx.facts.kubernetes.idle_names();
    let has_selector = |wired: &&Wired| matches!(&wired.wiring, Wiring::Service(own) if own.selector.is_some());
    let findings = shown.into_iter().filter_map(|(wired, service, name)| {
        let namespace = service.namespace.as_deref();
        let addresses = network.addresses(namespace, name);
        let is_judged = network.find("Service", namespace, name).iter().any(has_selector) && addresses.is_some();
        if is_judged || addresses == Some(Addresses::Ready) || is_named_after(&idle, namespace, name) {
            return None;
        }
        let is_route = matches!(wired.wiring, Wiring::Route(_));
        let words = if is_route { format!("{name}:") } else { "<none>".to_owned() };
        let mut found = Found::at(place_in(cx, &wired.meta, "", &words)).about(service.clone()).set("name", name);
        found =
            if is_route { found.set_names("routes", [&wired.meta.name]) } else { found.severity(Severity::Warning) };
        Some(if addresses == Some(Addresses::Unready) { found.case("pods-not-ready") } else { found })
    });
    findings.collect()
}

pub(crate) fn without_address(cx: &Context<'_>) -> Vec<Found> {
    let told = with_own_errors(cx);
    let pending = services(cx).filter(|(wired, own)| own.is_pending && !told.contains(&("Service", &*wired.meta.name)));
    pending.map(|(wired, _)| about_wired(cx, wired, "status", "LoadBalancer")).collect()
}
