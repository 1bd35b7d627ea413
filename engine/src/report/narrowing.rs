//! Takes out of one cluster's answer what lies outside the focus, before the verdict and the next steps are drawn.

use super::explained::MessageIndex;
use super::focus::Focus;
use super::harm::Urgency;
use super::places;
use super::story::Told;
use super::verdict::Doubt;
use crate::facts::Facts;
use crate::finding::Finding;
use crate::source::Span;

/// `findings` has one for each of `told`.
pub(super) fn of_findings(focus: &Focus, told: &mut Vec<Told>, findings: &mut Vec<Finding>) {
    // When a command failed, as without a login, the focus is not known to be well.
    let is_asked =
        |told: &Told, finding: &Finding| told.weight.urgency == Urgency::Asked && finding.subject.kind == "Cluster";
    let mut kept: Vec<bool> = told
        .iter()
        .zip(&*findings)
        .map(|(told, finding)| focus.has_finding(finding) || is_asked(told, finding))
        .collect();
    for (index, Told { causes, .. }) in told.iter().enumerate().rev() {
        let is_kept = kept.get(index) == Some(&true);
        causes.iter().for_each(|&cause| kept.get_mut(cause).into_iter().for_each(|its| *its |= is_kept));
    }
    let all = std::mem::take(told).into_iter().zip(std::mem::take(findings)).zip(&kept);
    for ((mut one, mut finding), _) in all.filter(|(_, is_kept)| **is_kept) {
        one.causes.iter_mut().for_each(|cause| *cause = kept.iter().take(*cause).filter(|is_kept| **is_kept).count());
        focus.trim(&mut finding);
        told.push(one);
        findings.push(finding);
    }
}

/// A doubt about no object in particular may be about the focus, and stays.
pub(super) fn of_doubts(focus: &Focus, facts: &Facts, messages: &MessageIndex<'_>, doubts: &mut Vec<Doubt>) {
    let spans: Vec<Span> = doubts.iter().map(|doubt| doubt.span).collect();
    let mut objects = places::objects_at(facts, &spans).into_iter();
    doubts.retain(|doubt| {
        let object = objects.next().flatten().map(|(object, _)| object);
        let told_of = || messages.around(doubt.span).and_then(|it| it.about.as_ref().or(it.log_of.as_deref()));
        object.as_ref().or_else(told_of).is_none_or(|object| object.name.is_empty() || focus.has(object, None))
    });
}
