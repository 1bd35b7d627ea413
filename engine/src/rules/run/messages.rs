//! Tries the rules' triggers on each message.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::conditions::is_from;
use super::functions::{self, Function};
use super::gathered::Gathered;
use super::scene::Scene;
use super::{Fired, catalogues};
use crate::facts::{Command, Facts, Message, Origin};
use crate::finding::Draft;
use crate::rules::format::{Cue, CueKind, Kind, Rule, Trigger};
use crate::rules::support::{Context, Found, Hit};
use crate::schedule::Waiting;
use crate::source::{StrExt, threads};

/// So many messages of a long log are shared between threads.
const MESSAGES_AT_ONCE: usize = 1 << 12;

/// What the rules find in one message.
type Drafts<'f> = Vec<(&'f Arc<Rule>, Draft)>;

pub(crate) fn on_messages(cx: &Context<'_>) -> Vec<Fired> {
    let (mut gathered, mut answers) = (Gathered::default(), HashMap::<String, Range<usize>>::default());
    let mut helpers = Vec::new();
    for (round, messages) in cx.facts.messages.chunks(MESSAGES_AT_ONCE).enumerate() {
        // The first messages give the findings that are listed. Later ones are mostly only counted.
        if round == 1 {
            helpers = helpers_of(cx);
        }
        let mut ahead =
            if helpers.is_empty() { Vec::new() } else { unworded(&mut helpers, messages) }.into_iter().flatten();
        for message in messages {
            let (key, ahead) = (replica_key(message), ahead.next().flatten());
            if let Some(answers) = key.as_ref().and_then(|key| answers.get(key)) {
                gathered.add_replica(answers.clone(), message);
                continue;
            }
            let (first, mut found) = (gathered.fired.len(), 0);
            match ahead.filter(|drafts| !drafts.iter().any(|(rule, draft)| gathered.wants_words(rule, draft))) {
                Some(drafts) => drafts.into_iter().for_each(|(rule, draft)| gathered.add(rule, draft)),
                None => on_message(cx, message, &mut gathered, Gathered::wants_words, &mut |gathered, rule, draft| {
                    gathered.add(rule, draft);
                    found += 1;
                }),
            }
            answers
                .extend(key.filter(|_| first + found == gathered.fired.len()).map(|key| (key, first..first + found)));
        }
    }
    gathered.fired
}

/// A context for each thread. None where each would have to work out the scheduler's answers again.
fn helpers_of<'f>(cx: &Context<'f>) -> Vec<Context<'f>> {
    let is_shared = threads::count() > 1 && !Waiting::has_any(cx.facts);
    (0..if is_shared { threads::count() } else { 0 }).map(|_| cx.again()).collect()
}

/// For each message in turn, its drafts without words. Nothing for one that a replica may have answered.
fn unworded<'f>(helpers: &mut [Context<'f>], messages: &'f [Message]) -> Vec<Vec<Option<Drafts<'f>>>> {
    let shares = messages.chunks(messages.len().div_ceil(helpers.len()));
    threads::at_once(helpers.iter_mut().zip(shares).collect(), |(cx, share)| {
        let drafts_of = |message| {
            let mut drafts = Drafts::new();
            on_message(cx, message, &mut drafts, |_, _, _| false, &mut |drafts, rule, draft| {
                drafts.push((rule, draft))
            });
            drafts
        };
        share.iter().map(|message| (message.origin != Origin::Status).then(|| drafts_of(message))).collect()
    })
}

/// One message gives at most one finding of a rule.
fn on_message<'f, Kept>(
    cx: &Context<'f>,
    message: &'f Message,
    kept: &mut Kept,
    wants_words: fn(&Kept, &Arc<Rule>, &Draft) -> bool,
    add: &mut dyn FnMut(&mut Kept, &'f Arc<Rule>, Draft),
) {
    for catalogue in catalogues(cx) {
        let mut answered = None;
        for cue in catalogue.cues_in(message) {
            let is_open = |rule: &&Arc<Rule>| answered != Some(cue.rule) && super::runs(cx, catalogue, &rule.id);
            let Some(rule) = catalogue.rule(cue.rule).filter(is_open) else { continue };
            let wants_words = |draft: &Draft| wants_words(kept, rule, draft);
            let scene = Scene { wants_words: &wants_words, ..Scene::new(cx, catalogue, rule) };
            if let Some(mut draft) = answer(scene, cue, message) {
                draft.explains.push(message.span());
                add(kept, rule, draft);
                answered = Some(cue.rule);
            }
        }
    }
}

fn answer<'f>(scene: Scene<'_, 'f>, cue: &Cue<'_>, message: &'f Message) -> Option<Draft> {
    let (cx, case) = (scene.cx, scene.rule.case.get(cue.case)?);
    let trigger = case.trigger.get(cue.trigger)?;
    let hits = hits(cx.facts, message, trigger, cue.kind);
    hits.first().filter(|hit| is_allowed(trigger, hit))?;
    hits.into_iter().filter(|hit| is_spoken_by(trigger, hit)).find_map(|hit| {
        let hit = with_details(trigger, hit);
        let found = match trigger.subject.as_str() {
            "pool" => Found::of(&hit).about_named_pool(&hit),
            "pod" => Found::of(&hit).about_named_pod(cx, &hit),
            "node" => Found::of(&hit).about_named_node(cx, &hit),
            "cluster" => Found::of(&hit).about_cluster(),
            _ => Found::of(&hit),
        };
        let found = match functions::find(&trigger.function) {
            Some(Function::Message(function)) => function(cx, &hit, found)?,
            _ => found,
        };
        Scene { hit: Some(&hit), command: hit.command, ..scene }.draft(case, trigger, found)
    })
}

fn hits<'f>(facts: &'f Facts, message: &'f Message, trigger: &Trigger, cue: CueKind) -> Vec<Hit<'f>> {
    match cue {
        CueKind::Pattern(place) => {
            trigger.patterns.get(place).map(|it| Hit::all_in(facts, message, it)).unwrap_or_default()
        }
        CueKind::Code(place) => {
            let code = trigger.codes.get(place).and_then(|name| message.code(name));
            Vec::from_iter(code.map(|code| Hit::at(facts, message, code.range.clone())))
        }
        CueKind::Reason => vec![Hit::at(facts, message, 0..message.as_str().line_at(0).len())],
    }
}

fn is_allowed(Trigger { requires, unless, command, .. }: &Trigger, hit: &Hit<'_>) -> bool {
    is_run(command, hit.command) && !hit.has_any(unless) && (requires.is_empty() || hit.has_any(requires))
}

fn is_spoken_by(trigger: &Trigger, hit: &Hit<'_>) -> bool {
    trigger.from.is_empty() || trigger.from.iter().any(|name| is_from(hit, name))
}

pub(super) fn is_run(wanted: &[String], command: Option<&Command>) -> bool {
    wanted.is_empty() || command.is_some_and(|command| wanted.iter().any(|words| command.is(words)))
}

fn with_details<'f>(trigger: &Trigger, mut hit: Hit<'f>) -> Hit<'f> {
    for detail in trigger.details.iter() {
        if let Some(found) = hit.find(detail) {
            hit.add_captures(found);
        }
    }
    hit
}

/// Whether the trigger of a more exact case fits, leaving its `when` aside, and then the hit to go on with.
pub(super) fn refining_hit<'f>(
    trigger: &Trigger,
    wider: Option<&Hit<'f>>,
    command: Option<&Command>,
) -> Option<Option<Hit<'f>>> {
    let needs_message = trigger.kind() == Kind::Message || !trigger.requires.is_empty() || !trigger.from.is_empty();
    let Some(wider) = wider else {
        return (trigger.is_set() && !needs_message && is_run(&trigger.command, command)).then_some(None);
    };
    let message = wider.message;
    let by_code = || Some(wider.moved_to(trigger.codes.iter().find_map(|name| message.code(name))?.range.clone()));
    let by_reason = || message.reason.as_ref().filter(|reason| trigger.reasons.contains(reason)).map(|_| wider.clone());
    let mut hit = match trigger.kind() {
        Kind::Message => trigger.patterns.iter().find_map(|it| wider.find(it)).or_else(by_code).or_else(by_reason)?,
        _ if trigger.is_set() || needs_message => wider.clone(),
        _ => return None,
    };
    hit = with_details(trigger, hit);
    hit.add_captures(wider.clone());
    (is_allowed(trigger, &hit) && is_spoken_by(trigger, &hit)).then_some(Some(hit))
}

/// The same for the replicas of a workload whose containers report the same, so that it is worded once.
fn replica_key(message: &Message) -> Option<String> {
    let pod = message.about.as_ref().filter(|about| about.kind == "Pod" && message.origin == Origin::Status)?;
    // Why a pod has no node depends on its own spec.
    let reason = message.reason.as_deref().filter(|reason| !["Unschedulable", "SchedulingGated"].contains(reason))?;
    let workload = crate::finding::workload_name(&pod.name);
    // The kubelet writes `name_namespace(uid)`.
    let named = message.as_str().split_once(&format!("{}_", pod.name));
    let (before, after) =
        named.and_then(|(before, rest)| Some((before, rest.split_once(')')?.1))).unwrap_or((message.as_str(), ""));
    Some(format!("{}/{workload} {reason} {before}{after}", pod.namespace.as_deref().unwrap_or("")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_log_counts_every_pod_and_words_a_late_fault() {
        let line = |words: &str| format!("I1026 09:00:00.427991       1 orchestrator.go:546] {words}\n");
        let refused = |pod| {
            line(&format!(
                "Pod shop/a{pod}-0 can't be scheduled on aks-web-1-vmss, reasons: Insufficient cpu; debugInfo="
            ))
        };
        let pods = 2 * super::MESSAGES_AT_ONCE;
        let late = line("Node group aks-web-1-vmss is not ready for scaleup - backoff");
        let report = crate::diagnose(&(0..pods).map(refused).chain([late]).collect::<String>()).unwrap();
        let found = |rule: &str| report.findings.iter().find(|finding| finding.rule == rule).unwrap();
        assert_eq!(1 + found("sched/insufficient-resources").others.len(), pods);
        assert!(!found("autoscaler/backoff").fixes.is_empty());
    }
}
