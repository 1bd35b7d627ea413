//! Names that must be cut out of a message, and facts that no path reaches.

use crate::rules::functions::prelude::*;

/// Fills `login_server` and `registry` from the captures `host` and `suffix`.
pub(crate) fn registry(_: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let host = hit.get("host").and_then(|host| host.rsplit(['/', '=']).next());
    let suffix = hit.get("suffix").map_or("io", |suffix| suffix.take_while(|c| c.is_ascii_alphabetic()));
    let found = found
        .set_known("login_server", host.map(|host| format!("{host}.azurecr.{suffix}")))
        // A registry's name has no hyphen: what follows one is a hash that Azure adds to the host.
        .set_known("registry", host.and_then(|host| host.split('-').next()));
    Some(found.one_with(host.unwrap_or("")))
}

/// Makes a name for a federated credential from the token's `subject`.
pub(crate) fn credential_name(_: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let name = hit.get("subject").map(|subject| {
        let words = subject.trim_start_matches("system:serviceaccount:").split(|c: char| !c.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    });
    const LONGEST: usize = 120;
    Some(found.set_known("credential", name.as_ref().map(|name| name.part(..name.len().min(LONGEST)))))
}

/// Whether an admin group is given by anything but its object id. It fills `group`.
pub(crate) fn names_a_group(question: &Question<'_, '_>) -> Option<Judgement> {
    let is_guid = |text: &str| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let groups = question.command?.text("--aad-admin-group-object-ids").value()?;
    let name = groups.split(',').map(str::trim).find(|group| !group.is_empty() && !is_guid(group));
    Some(Judgement::of(name.is_some(), Span::default()).set_known("group", name))
}

/// A device-code prompt that other output follows was answered.
pub(crate) fn ends_with_prompt(question: &Question<'_, '_>) -> Option<Judgement> {
    let message = question.hit?.message;
    let is_last = || message.span().source_in(question.cx.sources).after(message.span().end).trim().is_empty();
    Some(Judgement::of(message.squashed().ends_with("toauthenticate.") && is_last(), Span::default()))
}

pub(crate) fn pod_without_issuer(cx: &Context<'_>) -> Vec<Found> {
    const LABEL: &str = "azure.workload.identity/use";
    let issuer = cx.facts.cluster.flag("oidcIssuerProfile.enabled");
    let mut pods = cx.facts.kubernetes.pods.iter().filter(|_| issuer.value() == Some(false));
    Vec::from_iter(pods.find(|pod| pod.meta.label(LABEL) == Some("true")).map(|pod| {
        let asks = cx.cite_text(pod.meta.span, LABEL).unwrap_or_default();
        Found::at(issuer.span()).about(pod.meta.reference("Pod")).also(asks, "asks-for-identity")
    }))
}
