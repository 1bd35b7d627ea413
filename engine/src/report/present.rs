//! Turns a rule's draft into the finding that is published.

use super::evidence::{Locator, inert, presentable};
use super::fingerprint;
use super::story::Told;
use super::workloads::Workloads;
use crate::facts::ObjectRef;
use crate::finding::{
    Finding, Fix, FixLanguage, Owner, Patch, Remedy, Risk, Script, Shell, Snippet, Subject, Translated, Values,
    inline_patch, translate,
};
use crate::rules::{Context, Fired};
use crate::source::{Order, threads};

/// Without its id and its causes, which depend on the other findings.
pub(super) fn finding(
    cx: &Context<'_>,
    Told { fired, weight, .. }: &Told,
    workloads: &Workloads<'_>,
    locator: &Locator<'_>,
    shell: Shell,
) -> Finding {
    let home = Home::of(cx);
    let owned = |object: Option<&ObjectRef>| home.subject(object.map(|object| (object, workloads.owner(object))));
    let Fired { rule, draft } = fired;
    let pieces = draft.evidence.iter().enumerate();
    let mut evidence: Vec<_> =
        pieces.map(|(index, (span, label))| locator.evidence(*span, label, index == 0)).collect();
    evidence.order_by_key(|evidence| (evidence.source, evidence.start));
    let mut fixes: Vec<_> = draft.remedies.iter().map(|remedy| fix(cx, remedy, &draft.values, shell)).collect();
    fixes.order_by_key(|fix| fix.risk == Risk::Rebuild);
    let finding = Finding {
        id: String::new(),
        rule: fired.id().to_owned(),
        case: draft.case.clone(),
        fingerprint: fingerprint::of(cx.facts, workloads, fired),
        known: false,
        severity: draft.severity,
        harm: weight.harm,
        confidence: draft.confidence,
        title: presentable(&draft.title),
        explanation: presentable(&draft.explanation),
        subject: owned(draft.subject.as_ref()),
        others: threads::map_small(draft.others.iter(), |other| owned(Some(other))),
        evidence,
        caused_by: Vec::new(),
        fixes,
        links: draft
            .links
            .iter()
            .chain(rule.links.iter().filter(|link| !draft.links.contains(link)))
            .cloned()
            .collect(),
        owner: (!rule.owner.is_empty()).then(|| presentable(&rule.owner)),
        runbook: (!rule.runbook.is_empty()).then(|| rule.runbook.clone()),
    };
    super::deployed::reworded(cx.facts, finding)
}

fn fix(cx: &Context<'_>, remedy: &Remedy, values: &Values, shell: Shell) -> Fix {
    let patch = remedy.patch.as_ref().map(|(target, yaml)| Patch {
        target: subject(cx, Some(target)),
        yaml: yaml.lines().map(|line| presentable(line) + "\n").collect(),
    });
    let mut own = Values::default();
    if let Some(line) = remedy.patch.as_ref().and_then(|(_, yaml)| inline_patch(yaml)) {
        own.set_text("patch", &line);
    }
    let outer = [&own, values, &cx.names];
    let translated = translate(remedy, cx.facts, &outer, cx.fixes.unwrap_or_else(|| FixLanguage::of(cx.facts)));
    let (remedy, snippet, (risk, effects)) = match &translated {
        Some(Translated { remedy, snippet, rating }) => (remedy, Some(snippet), rating.clone()),
        None => (remedy, None, remedy.rate(cx.facts, &outer)),
    };
    let script = Script::new(&remedy.commands, &outer, shell);
    Fix {
        title: presentable(&remedy.title),
        commands: script.commands(),
        script: script.block(),
        verified: remedy.verified,
        patch,
        snippet: snippet
            .map(|snippet| Snippet { text: snippet.text.lines().map(|line| inert(line) + "\n").collect(), ..*snippet }),
        risk,
        effects,
    }
}

pub(super) fn subject(cx: &Context<'_>, object: Option<&ObjectRef>) -> Subject {
    Home::of(cx).subject(object.map(|object| (object, Owner::of(object))))
}

/// The cluster that subjects are in.
struct Home {
    name: Option<String>,
    id: Option<String>,
}

impl Home {
    fn of(cx: &Context<'_>) -> Self {
        Self { name: cx.facts.cluster.name.as_deref().map(presentable), id: cx.facts.cluster.id() }
    }

    fn subject(&self, object: Option<(&ObjectRef, Owner<'_>)>) -> Subject {
        let (cluster, id) = (self.name.clone(), self.id.clone());
        let Some((object, owner)) = object else {
            let (kind, name) = ("Cluster".to_owned(), cluster.clone().unwrap_or_default());
            return Subject { kind, name, cluster, namespace: None, workload: None, resource_id: id };
        };
        let is_pool = object.kind == "Pool" && !object.name.is_empty();
        let written = object.to_string();
        let name = presentable(&written);
        // A name that holds no secret has none in its parts, and a finding can have many thousand names.
        let part = if name == written { str::to_owned } else { presentable };
        Subject {
            kind: if object.kind == "Pod" { object.kind.clone() } else { presentable(&object.kind) },
            name,
            cluster,
            namespace: object.namespace.as_deref().map(part),
            workload: (owner.is_workload() && !owner.name.is_empty()).then(|| part(owner.name)),
            resource_id: id
                .map(|id| if is_pool { format!("{id}/agentPools/{}", presentable(&object.name)) } else { id }),
        }
    }
}
