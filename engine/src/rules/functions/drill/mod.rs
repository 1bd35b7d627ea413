//! What the rules of `rules/drill` compute.

use foldhash::HashMap;

use super::common::fates::{MOST_NAMED, about_fates, stranding_confidence, with_cure, with_demand};
use super::prelude::*;
use crate::change::Impact;
use crate::simulate::{Fate, Loss, Stranding};

/// One finding for all that a loss leaves without room, and one for each other workload with all the losses that harm it.
pub(crate) fn workloads_lost(cx: &Context<'_>) -> Vec<Found> {
    let (mut all, mut weak) = (Vec::new(), Vec::<(&Impact<'_>, &Fate<'_>, Vec<Phrase>)>::new());
    let mut places = HashMap::default();
    for (impact, loss) in cx.impacts.iter().filter_map(|impact| Some((impact, impact.loss()?))) {
        let stranded = impact.outcome.fates.iter().filter(|fate| fate.stranded > 0);
        let (crowded, others): (Vec<_>, Vec<_>) = stranded.partition(|fate| fate.stranding == Some(Stranding::NoRoom));
        let found = (all.len() < MOST_NAMED).then(|| finding(cx, impact, &crowded, vec![in_words(loss)])).flatten();
        all.extend(found.map(|found| with_demand(found.case("no-room").one_with(loss.to_string()), &impact.outcome)));
        for fate in others {
            let place = *places.entry((&fate.owner, case_of(fate), fate.after == 0)).or_insert(weak.len());
            match weak.get_mut(place) {
                Some((.., losses)) => losses.push(in_words(loss)),
                None => weak.push((impact, fate, vec![in_words(loss)])),
            }
        }
    }
    weak.order_by_key(|(_, fate, _)| fate.after > 0);
    let of_workload =
        |(impact, fate, losses): (_, &Fate<'_>, _)| Some(finding(cx, impact, &[fate], losses)?.case(case_of(fate)));
    all.extend(weak.into_iter().take(MOST_NAMED).filter_map(of_workload));
    all
}

fn finding(cx: &Context<'_>, impact: &Impact<'_>, fates: &[&Fate<'_>], losses: Vec<Phrase>) -> Option<Found> {
    let down: Vec<_> = fates.iter().filter(|fate| fate.after == 0 && fate.before > 0).collect();
    let (zone, pool) = place_of(cx, fates.first()?);
    let mut losses = losses.into_iter();
    let found = about_fates(cx, fates, &impact.outcome)?
        .severity(if down.is_empty() { Severity::Warning } else { Severity::Error })
        .confidence(stranding_confidence(cx, fates))
        .set_names("down", down.iter().take(8).map(|fate| &fate.owner))
        .set_if("is_down", !down.is_empty())
        .set_phrases("loss", losses.next())
        .set_phrases("other_losses", losses.take(8))
        .set_known("zone", zone)
        .set_known("home_pool", pool);
    Some(with_cure(cx, found, impact.cure.as_ref(), fates))
}

/// The zone and the pool in which the workload's first pod runs.
fn place_of<'f>(cx: &Context<'f>, fate: &Fate<'_>) -> (Option<&'f str>, Option<&'f str>) {
    let name = fate.pods.first().and_then(|pod| pod.node.as_ref());
    let node = cx.facts.kubernetes.nodes.iter().find(|node| Some(&node.meta.name) == name);
    (node.and_then(|node| node.meta.label(crate::schedule::ZONE)), node.and_then(Node::pool))
}

fn case_of(fate: &Fate<'_>) -> &'static str {
    match fate.obstacles.first().map(|nearest| nearest.kind) {
        _ if fate.stranding == Some(Stranding::NeverReplaced) => "never-replaced",
        Some(Refusal::VolumeAffinity | Refusal::VolumeZone) => "disk-stays",
        Some(Refusal::SpreadSkew) => "spread",
        _ => "no-node-suits",
    }
}

fn in_words(loss: &Loss) -> Phrase {
    match loss {
        Loss::Zone(zone) => Phrase::from("zone").set("name", zone),
        Loss::Pool(pool) => Phrase::from("pool").set("name", pool),
        Loss::Node(node) => Phrase::from("node").set("name", node),
        Loss::Spot => Phrase::from("spot"),
    }
}
