//! What a list of changes does to the workloads: from the pools before and after each, to the simulation's steps.

use super::Cure;
use crate::facts::{Facts, Pool, Workload};
use crate::schedule::{Applicant, Host, Scheduler, next_nodes};
use crate::simulate::{Budgets, Edit, Hold, Loss, Manifest, Nodes, Outcome, Stage, Step, Upgrade, share_of};
use crate::source::Span;

/// One change, whether a command, a plan or a template asks for it. Pools that come, go, stop, change their size, their
/// taints, their labels or their version show in `before` and `after`. The other fields say what does not.
#[derive(Clone)]
pub(crate) struct Transition<'f> {
    pub before: &'f Facts,
    pub after: &'f Facts,
    /// What asks for it.
    pub span: Span,
    /// The pools whose nodes are drained and reimaged in turn, as in an upgrade.
    pub reimaged: Vec<String>,
    /// The pools that are deleted and then made anew.
    pub replaced: Vec<String>,
    /// The same, with a temporary pool that holds the pods in between.
    pub rotated: Vec<String>,
    pub budgets: Budgets,
    /// What it does beside the pools, such as a drain.
    pub steps: Vec<Step<'f>>,
}

/// An outcome, with what led to it.
pub(crate) struct Impact<'f> {
    pub steps: Vec<Step<'f>>,
    /// For each step, what asks for it.
    pub causes: Vec<Span>,
    pub outcome: Outcome<'f>,
    /// Where a drain stalls because evicted pods find no node: the outcome if no budget held any pod back.
    pub forced: Option<Outcome<'f>>,
    pub cure: Option<Cure>,
}

impl<'f> Transition<'f> {
    pub fn new(before: &'f Facts, after: &'f Facts, span: Span) -> Self {
        let (reimaged, replaced, rotated, steps) = Default::default();
        Self { before, after, span, reimaged, replaced, rotated, budgets: Budgets::Respected, steps }
    }

    /// New nodes come before old ones go.
    fn all_steps(&self) -> Vec<Step<'f>> {
        let (mut steps, budgets) = (Vec::new(), self.budgets);
        let (added, kept): (Vec<_>, Vec<_>) =
            self.after.pools.iter().partition(|new| self.before.pool(&new.name).is_none());
        added.into_iter().filter(|new| count_of(new).is_some()).for_each(|new| steps.extend(self.creation(new)));
        for (old, new) in kept.into_iter().filter_map(|new| Some((self.before.pool(&new.name)?, new))) {
            let nodes = Nodes::Pool(&old.name);
            if self.replaced.contains(&old.name) {
                steps.extend(removal(&old.name, budgets).into_iter().chain(self.creation(new)));
            } else if self.rotated.contains(&old.name) {
                const TEMPORARY: &str = "the temporary pool";
                let renamed = |mut host: Host<'f>| {
                    ["agentpool", "kubernetes.azure.com/agentpool"]
                        .iter()
                        .for_each(|key| host.set_label(key, TEMPORARY));
                    Host { pool_name: TEMPORARY, ..host }
                };
                let like = next_nodes(self.after, new).into_iter().map(renamed).collect();
                steps.push(Step::Add { like, count: count_of(new).unwrap_or(1) });
                steps.extend(
                    removal(&old.name, budgets)
                        .into_iter()
                        .chain(self.creation(new))
                        .chain(removal(TEMPORARY, budgets)),
                );
            } else {
                steps.extend(edit_of(old, new).map(|edit| Step::Edit { nodes, edit }));
                steps.extend(self.resizing(old, new).into_iter().chain(self.upgrade_of(old, new).map(Step::Upgrade)));
            }
        }
        let gone = self.before.pools.iter().filter(|old| self.after.pool(&old.name).is_none());
        steps.extend(gone.flat_map(|old| removal(&old.name, budgets)).chain(self.steps.iter().cloned()));
        steps
    }

    /// The pools that are upgraded or reimaged, as they are to be.
    pub fn upgrades(&self) -> impl Iterator<Item = (&'f Pool, Upgrade<'f>)> {
        self.after.pools.iter().filter_map(|new| Some((new, self.upgrade_of(self.before.pool(&new.name)?, new)?)))
    }

    fn nodes_of(&self, pool: &Pool) -> usize {
        self.before.kubernetes.nodes.iter().filter(|node| node.pool() == Some(&pool.name)).count()
    }

    fn creation(&self, pool: &'f Pool) -> [Step<'f>; 2] {
        let (like, count) = (next_nodes(self.after, pool), count_of(pool).unwrap_or(1));
        [Step::Autoscale { pool: &pool.name, headroom: headroom(pool, count) }, Step::Add { like, count }]
    }

    fn resizing(&self, old: &'f Pool, new: &'f Pool) -> Vec<Step<'f>> {
        let (pool, is_stopped) = (old.name.as_str(), |pool: &Pool| pool.power_state().is("Stopped"));
        let was = count_of(old).unwrap_or_else(|| self.nodes_of(old));
        let is = count_of(new).unwrap_or(if is_stopped(old) { 1 } else { was }).min(maximum(new).unwrap_or(usize::MAX));
        if is == was && maximum(old) == maximum(new) || is_stopped(old) && is_stopped(new) {
            return Vec::new();
        }
        // No command waits for the autoscaler to come down to a new maximum, so none can stall on it.
        let budgets = if is_stopped(new) || maximum(new).is_some() { Budgets::Ignored } else { self.budgets };
        let mut steps = vec![Step::Autoscale { pool, headroom: if is_stopped(new) { 0 } else { headroom(new, is) } }];
        steps.extend((is > was).then(|| Step::Grow { pool, count: is - was }));
        let nodes = if is == 0 { Nodes::Pool(pool) } else { Nodes::SomeOf(pool, was.saturating_sub(is)) };
        steps.extend((is < was).then_some(Step::Remove { nodes, budgets }));
        steps
    }

    /// AKS gives a Spot pool no surge node, and does not drain it.
    fn upgrade_of(&self, old: &'f Pool, new: &'f Pool) -> Option<Upgrade<'f>> {
        let versions = old.version().value().zip(new.version().value());
        let is_upgraded =
            versions.is_some_and(|(old, new)| old.compare(new).is_lt()) || self.reimaged.contains(&old.name);
        let count = count_of(new).unwrap_or_else(|| self.nodes_of(old).max(1)) as i64;
        let setting = |path: &str| {
            let written =
                new.text(path).value().map(str::to_owned).or(new.number(path).value().map(|own| own.to_string()));
            share_of(&written?, count).map(|nodes| nodes.min(count) as usize)
        };
        let unavailable = setting("upgradeSettings.maxUnavailable").unwrap_or(0);
        let surge = setting("upgradeSettings.maxSurge").unwrap_or(usize::from(unavailable == 0));
        let (surge, budgets) = if new.is_spot() { (0, Budgets::Ignored) } else { (surge, self.budgets) };
        let is_running = count > 0 && !new.power_state().is("Stopped");
        (is_upgraded && is_running).then_some(Upgrade { pool: &old.name, surge, unavailable, budgets })
    }
}

fn count_of(pool: &Pool) -> Option<usize> {
    pool.count().value().map(|count| count.max(0) as usize)
}

fn maximum(pool: &Pool) -> Option<usize> {
    pool.number("maxCount").value().filter(|_| pool.autoscaling().is_true()).map(|most| most.max(0) as usize)
}

fn headroom(pool: &Pool, count: usize) -> usize {
    maximum(pool).unwrap_or(0).saturating_sub(count)
}

fn removal(pool: &str, budgets: Budgets) -> [Step<'_>; 2] {
    [Step::Autoscale { pool, headroom: 0 }, Step::Remove { nodes: Nodes::Pool(pool), budgets }]
}

/// What new taints or labels of a pool do to each of its nodes.
fn edit_of(old: &Pool, new: &Pool) -> Option<Edit> {
    let (untaint, taint) = old.taints().zip(new.taints()).filter(|(was, is)| was != is).unwrap_or_default();
    let (was, is) = old.labels().zip(new.labels()).filter(|(was, is)| was != is).unwrap_or_default();
    let unlabel = was.into_iter().map(|(key, _)| key.to_owned()).collect();
    let label = is.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    Some(Edit { untaint, taint, unlabel, label, cordon: None }).filter(|edit| *edit != Edit::default())
}

impl<'f> Impact<'f> {
    /// Plays the changes through in turn. `scheduler` is of the cluster before the first. Nothing where no node changes.
    pub fn of_changes(scheduler: &Scheduler<'f>, changes: &[Transition<'f>]) -> Option<Self> {
        let of_change = |change: &Transition<'f>| {
            let (span, is_off) = (change.span, change.after.cluster.power_state().is("Stopped"));
            let was_off = change.before.cluster.power_state().is("Stopped");
            change.all_steps().into_iter().filter(move |_| !is_off && !was_off).map(move |step| (step, span))
        };
        let (steps, causes): (Vec<_>, Vec<_>) = changes.iter().flat_map(of_change).unzip();
        let stage = (!steps.is_empty()).then(|| Stage::new(scheduler))?;
        let mut impact = Self::of_steps(&stage, steps, causes);
        impact.find_cure(scheduler.facts, &stage);
        Some(impact)
    }

    /// Applies each workload that is new or changed, in the order of the paste. Nothing without nodes or pools.
    pub fn of_manifests<'s>(scheduler: &Scheduler<'f>, stage: impl FnOnce() -> &'s Stage<'f>) -> Option<Self>
    where
        'f: 's,
    {
        let step = |workload: &Workload| {
            let keeps_pods = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].contains(&workload.kind.as_str());
            let is_new = workload.state.is_none();
            (keeps_pods && (is_new || workload.is_changed())).then_some(())?;
            let manifest = Manifest {
                owner: workload.meta.reference(&workload.kind),
                pod: Applicant::of_workload(workload)?,
                replicas: workload.replicas.unwrap_or(1).max(0) as usize,
                rollout: workload.rollout.clone(),
                has_new_template: is_new || workload.has_new_template,
            };
            Some((Step::Apply(manifest), workload.meta.span))
        };
        let (steps, causes): (Vec<_>, Vec<_>) = scheduler.facts.kubernetes.workloads.iter().filter_map(step).unzip();
        (!steps.is_empty() && !scheduler.hosts.is_empty()).then(|| Self::of_steps(stage(), steps, causes))
    }

    pub fn of_steps(stage: &Stage<'f>, steps: Vec<Step<'f>>, causes: Vec<Span>) -> Self {
        let outcome = stage.rehearse(&steps);
        let lacks_nodes = outcome
            .stalls
            .iter()
            .any(|stall| stall.hold == Hold::NoReplacement && !matches!(steps.get(stall.step), Some(Step::Upgrade(_))));
        let forced = lacks_nodes.then(|| stage.rehearse(&steps.iter().map(Step::forced).collect::<Vec<_>>()));
        Self { steps, causes, outcome, forced, cure: None }
    }

    /// The outcome that shows all the pods that would find no node.
    pub fn harm(&self) -> &Outcome<'f> {
        self.forced.as_ref().unwrap_or(&self.outcome)
    }

    pub fn cause(&self, step: usize) -> Span {
        self.causes.get(step).copied().unwrap_or_default()
    }

    /// What is lost, if this is a drill.
    pub fn loss(&self) -> Option<&Loss> {
        self.steps.iter().find_map(|step| if let Step::Lose(loss) = step { Some(loss) } else { None })
    }
}
