//! Rehearses a plan, a template or a what-if: what each step meets, and which findings the whole brings or ends.

use super::Rehearsal;
use crate::change::Transition;
use crate::change::az::Gap;
use crate::change::deployment::{self, ForeseenError};
use crate::facts::{Action, Command, Date, Declared, Deployment, Document, Facts, ObjectRef, Part, Value};
use crate::finding::{Basis, Remedy, Risk, Severity};
use crate::read;
use crate::rules::{self, Context, Fired};
use crate::source::Span;

/// Each is applied to a copy of the facts. A cluster has at most 100 pools.
const MOST_STEPS: usize = 128;
/// The cases that come from az's own checks, or from its way to upgrade the control plane alone.
const ONLY_AZ: &[(&str, &str)] = &[
    ("network/config-unsupported", "pod-range-needs-overlay"),
    ("pool/count-invalid", "same-count"),
    ("upgrade/path-invalid", "alone-with-channel"),
    ("upgrade/path-invalid", "alone-out-of-support"),
];
/// These tell of a cluster that runs, and not of one that is only written down.
const OF_RUNNING: &[&str] = &["autoscaler/max-size"];
/// These are about the request itself, and not about the state after it.
const DESTROYING: &[&str] = &["preflight/cluster-replaced", "preflight/pool-replaced"];
/// A lag of patches is only noted where it is found, but it is worth a warning before it is made.
const LAGS: &[&str] = &["upgrade/pool-behind", "upgrade/empty-pool-left-behind"];

/// `cx` has the facts after the deployment, and `found` the findings of the diagnosis and of the checks on them. Each
/// of those is marked as new or as old. Nothing where the input asks for no change.
pub(crate) fn rehearse_deployment(
    cx: &Context<'_>,
    found: [&mut Vec<Fired>; 2],
    checks: &dyn Fn(&Context<'_>) -> Vec<Fired>,
) -> Option<Rehearsal> {
    let deployment = cx.facts.deployment.as_deref().filter(|deployment| deployment.document != Document::State)?;
    let (before, mut rehearsal) = (deployment.before.as_ref()?, Rehearsal::default());
    let mut taken: Vec<Taken<'_>> = Vec::new();
    let is_cluster_deleted = deployment.resource(None).is_some_and(|cluster| cluster.action == Action::Delete);
    let steps = deployment::in_order(deployment).filter(|declared| declared.action != Action::Keep);
    for (index, declared) in steps.enumerate().filter(|_| !is_cluster_deleted) {
        if index == MOST_STEPS {
            let text = format!(
                "this pool and those after it are not checked: the limit is {MOST_STEPS} changes in one cluster."
            );
            rehearsal.gaps.push(Gap { span: declared.span, text });
            break;
        }
        let latest = taken.last().map_or(before, |last| &last.after).clone();
        taken.push(take_step(cx, latest, deployment, declared, &mut rehearsal));
    }
    rehearsal.edits = deployment.resources.iter().flat_map(deployment::edits).collect();
    rehearsal.fails = rehearsal.fired.iter().any(|fired| fired.draft.basis == Basis::Failure);

    let earlier = cx.on(before);
    // A new cluster has no workloads, and one that is replaced loses them all.
    if deployment.resource(None).is_none_or(|cluster| !matches!(cluster.action, Action::Create | Action::Replace)) {
        let befores = [before].into_iter().chain(taken.iter().map(|step| &step.after));
        let changes: Vec<_> =
            taken.iter().zip(befores).map(|(step, before)| step.transition(before, cx.today)).collect();
        super::impact::add(&earlier, &changes, &mut rehearsal);
    }
    let existed = before.shows_cluster();
    let mut known = if existed { [rules::on_state(&earlier), checks(&earlier)].concat() } else { Vec::new() };
    let [diagnosed, checked] = found;
    if !is_cluster_deleted {
        let span = deployment.resources.iter().find(|declared| declared.action != Action::Keep).map(|first| first.span);
        let is_told = diagnosed.iter().any(|fired| fired.id() == "invoke/pod-unschedulable");
        let stranded = span.filter(|_| !is_told).map(|span| super::difference::strands_invoke(&earlier, cx, span));
        rehearsal.fired.extend(stranded.into_iter().flatten());
    }
    // Where the input goes on with the apply, its real error says it better.
    rehearsal
        .fired
        .retain(|met| !diagnosed.iter().any(|real| real.id() == met.id() && real.draft.basis == Basis::Failure));
    for found in [&mut *diagnosed, &mut *checked] {
        let is_told = |met: &Fired, fired: &Fired| {
            is_same(met, fired) || met.id() == fired.id() && !existed && fired.draft.subject.is_none()
        };
        found.retain(|fired| {
            !rehearsal.fired.iter().any(|met| is_told(met, fired)) && (existed || !fired.is_among(OF_RUNNING))
        });
        found.iter_mut().for_each(|fired| mark(fired, &known, deployment, before));
    }
    known.retain(|old| diagnosed.iter().chain(&*checked).chain(&rehearsal.fired).all(|new| !is_same(old, new)));
    // What is wrong with a resource that goes is not fixed by that.
    known.retain(|old| !is_cluster_deleted && old.draft.pools.iter().all(|pool| cx.facts.pool(pool).is_some()));
    rehearsal.mended = known;
    Some(rehearsal)
}

/// One resource's change, with the facts after it.
struct Taken<'d> {
    declared: &'d Declared,
    commands: Vec<Command>,
    /// The change for which the pool is rotated.
    rotated: Option<Span>,
    after: Facts,
}

impl Taken<'_> {
    fn transition<'f>(&'f self, before: &'f Facts, today: Date) -> Transition<'f> {
        let mut transition = Transition::new(before, &self.after, self.rotated.unwrap_or(self.declared.span));
        for command in &self.commands {
            let Transition { reimaged, budgets, .. } = Transition::of_command(before, &self.after, command, today);
            transition.reimaged.extend(reimaged);
            if command.words.last().is_some_and(|verb| verb == "upgrade") {
                transition.budgets = budgets;
            }
        }
        let pool = || self.declared.pool().map(str::to_owned);
        transition.replaced.extend(pool().filter(|_| self.declared.action == Action::Replace));
        transition.rotated.extend(pool().filter(|_| self.rotated.is_some()));
        transition
    }
}

/// A refused step is taken too, so that one run tells of every fault.
fn take_step<'d>(
    cx: &Context<'_>,
    mut before: Facts,
    deployment: &Deployment,
    declared: &'d Declared,
    rehearsal: &mut Rehearsal,
) -> Taken<'d> {
    let mut after = before.clone();
    deployment::apply(&mut after, deployment, declared);
    let rotated = deployment::rotated_by(deployment, &before, declared).first().map(|changed| changed.span);
    let first_pool = deployment::first_pool(deployment).filter(|_| declared.part == Part::Cluster);
    let errors: Vec<ForeseenError> = [declared]
        .into_iter()
        .chain(first_pool)
        .flat_map(|own| deployment::foreseen_errors(&before, deployment, own, rotated))
        .collect();
    let commands = deployment::requests(&before, deployment, declared, rotated.is_some());
    let mut met = explain(cx, &before, errors, commands.first());
    if declared.is_made() || rotated.is_some() {
        deployment::clear(&mut before, declared);
    }
    let mut meeting = cx.on(&before);
    meeting.after = Some(&after);
    let mut judged: Vec<Fired> = commands.iter().flat_map(|command| rules::on_command(&meeting, command)).collect();
    judged.retain(|fired| !is_only_az(fired) && met.iter().all(|told| told.id() != fired.id()));
    let is_creation = !judged.is_empty() && (declared.is_made() || rotated.is_some());
    if let Some(fullest) = is_creation.then(|| deployment::fullest_creation(&before, deployment, declared)).flatten() {
        let sure = rules::on_command(&meeting, &fullest);
        judged
            .retain(|fired| sure.iter().any(|other| other.id() == fired.id() && other.draft.case == fired.draft.case));
    }
    rehearsal.fired.append(&mut met);
    rehearsal.fired.append(&mut judged);
    for changed in deployment::changes(declared).iter().filter(|it| it.moves_version() && it.new.value == Value::Hidden)
    {
        let text = "the upgrade is not checked: its version is not known yet.".to_owned();
        rehearsal.gaps.extend((declared.action == Action::Update).then_some(Gap { span: changed.span, text }));
    }
    Taken { declared, commands, rotated, after }
}

/// What the rules would say of these errors.
fn explain(cx: &Context<'_>, before: &Facts, errors: Vec<ForeseenError>, command: Option<&Command>) -> Vec<Fired> {
    let mut all = Vec::new();
    for ForeseenError { text, speaker, span, pool, undo } in errors {
        let (mut message, is_of_cluster) = (read::foreseen_message(&text, span), pool.is_none());
        (message.speakers, message.about) =
            ([speaker].into_iter().collect(), pool.map(|pool| ObjectRef::new("Pool", None, &pool)));
        let commands = Vec::from_iter(command.filter(|command| command.is("az aks create")).cloned());
        message.command = commands.first().map(|_| 0);
        let (cluster, pools) = (before.cluster.clone(), before.pools.clone());
        let facts = Facts { cluster, pools, messages: vec![message], commands, ..Facts::default() };
        let mut fired = rules::on_messages(&cx.on(&facts));
        if fired.iter().any(|fired| !fired.rule.vague && !fired.draft.is_guess) {
            fired.retain(|fired| !fired.rule.vague && !fired.draft.is_guess);
        }
        for Fired { draft, .. } in &mut fired {
            let words = text.trim_start_matches("Error: ").trim_end_matches('.');
            draft.explanation = format!("The deployment will stop with this error: {words}. {}", draft.explanation);
            draft.next.clear();
            // `az aks create` names its first pool too.
            draft.subject.take_if(|_| is_of_cluster);
            if let Some(undo) = undo.clone() {
                let mut remedy = Remedy::in_place("keep the value that it has now");
                remedy.settings.push(undo);
                draft.remedies.retain(|other| !other.commands.is_empty() || other.risk != Risk::InPlace);
                draft.remedies.insert(0, remedy);
            }
        }
        all.append(&mut fired);
    }
    all
}

fn is_only_az(fired: &Fired) -> bool {
    fired.is_among(&["cli/*"]) || ONLY_AZ.contains(&(fired.id(), &fired.draft.case))
}

fn is_same(left: &Fired, right: &Fired) -> bool {
    left.id() == right.id() && left.draft.subject == right.draft.subject
}

/// Tells what the deployment brings from what is so already. Of a template alone, neither is known.
fn mark(fired: &mut Fired, known: &[Fired], deployment: &Deployment, before: &Facts) {
    let is_lag = fired.is_among(LAGS);
    let is_undated = fired.is_among(DESTROYING) || fired.draft.basis == Basis::Failure;
    let old = known.iter().find(|old| is_same(old, fired) && old.draft.severity <= fired.draft.severity);
    let is_old = old.is_some_and(|old| !is_lag || old.draft.title == fired.draft.title);
    let draft = &mut fired.draft;
    if is_undated || deployment.document == Document::Template && !before.shows_cluster() {
        return;
    }
    if is_old {
        return draft.explanation.push_str(" This is already so before the change.");
    }
    draft.title.insert_str(0, "after this, ");
    draft.basis = Basis::State;
    if is_lag {
        draft.severity = draft.severity.min(Severity::Warning);
    }
}
