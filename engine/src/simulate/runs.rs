//! Plays the steps with several tactics, and says how sure the result is.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::arena::{OwnerId, PodId};
use super::proof::{Bounds, Proof, prove};
use super::upgrade::SURGE_ZONES;
use super::world::World;
use super::{Budgets, Certainty, Fate, Loss, Outcome, Step, Stranding};
use crate::facts::ObjectRef;
use crate::schedule::Scheduler;
use crate::source::Order;

/// Further runs are made while all of them together look at fewer nodes and pods than this.
const WORK_OF_RUNS: usize = 400_000;
const MOST_RUNS: usize = 24;
const DEAD_NODES: &str = "when the dead nodes are deleted, which a StatefulSet waits for";

/// A cluster that is made ready once, for several rehearsals that each start from the paste.
pub(crate) struct Stage<'f>(Mutex<World<'f>>);

/// The end of one way through the steps.
struct Run<'f> {
    world: World<'f>,
    /// The pods whose nodes suit them no longer, each with the step that did it.
    misplaced: Vec<(PodId, usize)>,
}

impl<'f> Stage<'f> {
    pub fn new(scheduler: &Scheduler<'f>) -> Self {
        Self(Mutex::new(World::new(scheduler)))
    }

    /// Takes the steps in turn, until a drain stalls.
    pub fn rehearse(&self, steps: &[Step<'f>]) -> Outcome<'f> {
        let Some(first) = self.first_run(steps) else { return Outcome { gave_up: true, ..Outcome::default() } };
        let (shown, others) = self.with_other_runs(first, steps);
        let (nodes, proof) = (shown.world.node_fates(), prove(&shown.world, respects_budgets(steps)));
        Outcome { nodes, ..conclude(shown, &others, steps, proof) }
    }

    /// The same end, sooner, for steps that drain nothing. It leaves out the nodes, and how sure each fate is.
    pub fn try_fix(&self, steps: &[Step<'f>]) -> Outcome<'f> {
        let Some(first) = self.first_run(steps) else { return Outcome { gave_up: true, ..Outcome::default() } };
        let (world, (_, is_stranding, is_preempted)) = (&first.world, harm(&first));
        let is_worst = is_stranding && (is_preempted || !world.shapes.ids().any(|shape| world.can_preempt(shape)));
        let shown = if is_worst { first } else { self.with_other_runs(first, steps).0 };
        let proof = prove(&shown.world, false);
        conclude(shown, &[], steps, proof)
    }

    /// Nothing where it reaches the limit of work.
    fn first_run(&self, steps: &[Step<'f>]) -> Option<Run<'f>> {
        Some(self.run(steps, 0)).filter(|run| !run.world.is_spent())
    }

    /// The run to show, and the rest.
    fn with_other_runs(&self, first: Run<'f>, steps: &[Step<'f>]) -> (Run<'f>, Vec<Run<'f>>) {
        let cost = first.world.work.get() + 8 * first.world.pods.len() + 1;
        let is_still = first.world.touched().next().is_none() && !first.world.has_chosen;
        let count = if is_still { 1 } else { (WORK_OF_RUNS / cost).min(MOST_RUNS) };
        let mut runs = vec![first];
        runs.extend((1..count).map(|number| self.run(steps, number)));
        // The worst end is shown, so that no harm that was seen goes unreported. Azure's choice of a zone for a surge
        // node is the exception: a bad one can stall almost any upgrade, so the usual end is shown and the doubt named.
        let mut ranked: Vec<usize> = (0..runs.len()).collect();
        ranked.order_by_key(|&index| Reverse(runs.get(index).map(harm)));
        let is_gamble = runs.iter().any(|run| run.world.unknown.iter().any(|what| what == SURGE_ZONES));
        let [worst, usual] = [0, runs.len() / 2].map(|place| ranked.get(place).and_then(|&index| runs.get(index)));
        let wanted = if is_gamble { usual } else { worst }.map(harm);
        let unlucky = worst.filter(|&worst| Some(harm(worst)) != wanted).and_then(|worst| worst.world.stalls.first());
        let unlucky = unlucky
            .map(|stall| format!("whether the drain of {} stalls, as it does with some of those zones", stall.node));
        let mut shown = runs.swap_remove(runs.iter().position(|run| Some(harm(run)) == wanted).unwrap_or(0));
        unlucky.iter().for_each(|what| shown.world.doubt(what));
        (shown, runs)
    }

    fn run(&self, steps: &[Step<'f>], number: usize) -> Run<'f> {
        let (mut world, mut misplaced) = (self.0.lock().unwrap_or_else(PoisonError::into_inner).clone(), Vec::new());
        world.tactic.number = number;
        for (index, step) in steps.iter().enumerate() {
            if !world.stalls.is_empty() || world.is_spent() {
                break;
            }
            world.step = index;
            match step {
                Step::Add { like, count } => {
                    if let Some(first) = like.first() {
                        world.set_grower(first.pool_name, like, None);
                        world.enlarge(first.pool_name, *count);
                    }
                }
                Step::Grow { pool, count } => world.enlarge(pool, *count),
                Step::Autoscale { pool, headroom } => world.set_grower(pool, &[], Some(*headroom)),
                Step::Edit { nodes, edit } => {
                    misplaced.extend(world.edit(nodes, edit).into_iter().map(|pod| (pod, index)))
                }
                Step::Drain { nodes, budgets, only } => {
                    let sites = world.pick(nodes);
                    world.drain(&sites, *budgets, only.as_ref());
                }
                Step::Remove { nodes, budgets } => {
                    let sites = world.pick(nodes);
                    world.remove(&sites, *budgets);
                }
                Step::Upgrade(upgrade) => world.upgrade(upgrade),
                Step::Lose(loss) => world.lose(loss),
                Step::Apply(manifest) => world.apply(manifest),
            }
        }
        world.settle();
        Run { world, misplaced }
    }
}

/// Whether a drain stalls, a pod is left without a node, and a pod is preempted.
fn harm(Run { world, .. }: &Run<'_>) -> (bool, bool, bool) {
    let is_preempted = world.owners.iter().any(|owner| owner.preempted_by.is_some());
    (!world.stalls.is_empty(), world.touched().any(|owner| world.stranded(owner) > 0), is_preempted)
}

fn respects_budgets(steps: &[Step<'_>]) -> bool {
    steps.iter().any(|step| {
        matches!(
            step,
            Step::Drain { budgets: Budgets::Respected, .. } | Step::Remove { budgets: Budgets::Respected, .. }
        )
    })
}

/// Whether a proof speaks for every way through the steps.
fn follows_proof(world: &World<'_>, steps: &[Step<'_>]) -> bool {
    // The proofs look at the last moment alone, which says too little of a rollout or an upgrade.
    let has_phases = world.has_retired || steps.iter().any(|step| matches!(step, Step::Upgrade(_)));
    // Nor do they follow chance, the choice of victims, or a Pending pod whose way opens when other pods move.
    let has_outsiders = world.is_by_chance
        || world.owners.iter().any(|owner| owner.preempted_by.is_some())
        || world.dormant.iter().any(|&pod| !world.pods[pod].is_gone && world.shape_of(pod).minds_other_pods());
    !has_phases && !has_outsiders && !world.has_chosen && world.stalls.is_empty()
}

fn conclude<'f>(
    Run { mut world, misplaced }: Run<'f>,
    others: &[Run<'f>],
    steps: &[Step<'f>],
    mut proof: Proof,
) -> Outcome<'f> {
    let by_share = |holds: &dyn Fn(&World<'_>) -> bool| {
        let agreeing = 1 + others.iter().filter(|run| holds(&run.world)).count();
        if 2 * agreeing > others.len() { Certainty::Likely } else { Certainty::Possible }
    };
    let is_provable = follows_proof(&world, steps) && proof.unknown.is_empty();
    let mut fates = Vec::new();
    for owner in world.touched().collect::<Vec<OwnerId>>() {
        let mut fate = world.fate(owner);
        let known = |world: &World<'_>| world.owner_named.get(&fate.owner).copied();
        let stranded = |world: &World<'_>| known(world).map_or(0, |owner| world.stranded(owner));
        let is_out = |world: &World<'_>| known(world).is_some_and(|owner| world.owners[owner].worst == 0);
        let bounds = proof.bounds.get(&owner).filter(|_| is_provable && !world.owners[owner].is_per_node());
        let shares = [
            by_share(&|world| stranded(world) == fate.stranded),
            by_share(&|world| stranded(world) > 0),
            by_share(&is_out),
        ];
        [fate.certainty, fate.stranding_certainty, fate.interruption_certainty] = shares;
        apply_proof(&mut fate, bounds, &proof);
        let is_loss = matches!(steps.get(fate.step), Some(Step::Lose(loss)) if *loss != Loss::Spot);
        if is_loss && fate.owner.kind == "StatefulSet" && fate.pods.len() > fate.stranded {
            fate.certainty = fate.certainty.max(Certainty::Likely);
            proof.unknown.extend(proof.unknown.iter().all(|what| what != DEAD_NODES).then(|| DEAD_NODES.to_owned()));
        }
        fates.push(fate);
    }
    let stalls = by_share(&|world| !world.stalls.is_empty());
    for stall in world.stalls.iter_mut().filter(|stall| stall.certainty != Certainty::Certain) {
        stall.certainty = stalls;
    }
    let mut outcome = Outcome {
        stalls: std::mem::take(&mut world.stalls),
        grown: world.grown(),
        is_surely_short: is_provable && proof.is_short && !proof.might_stall,
        unknown: proof.unknown,
        unknown_of_pods: proof.unknown_of_pods,
        ..Outcome::default()
    };
    add_restarts(&mut fates, world, &misplaced);
    fates.order_by_key(|fate| {
        (fate.stranded == 0, fate.after > 0, fate.worst > 0, Reverse(fate.stranded), fate.owner.clone())
    });
    outcome.set_fates(fates);
    outcome
}

fn apply_proof(fate: &mut Fate<'_>, bounds: Option<&Bounds>, proof: &Proof) {
    let Some(&Bounds { fewest, most }) = bounds else { return };
    // A stall leaves pods running that were to be evicted.
    let fewest = if proof.might_stall { 0 } else { fewest };
    if fewest > 0 && fate.stranded > 0 {
        fate.stranding_certainty = Certainty::Certain;
    }
    if fewest == most && most == fate.stranded {
        fate.certainty = Certainty::Certain;
    }
    if fate.before == 1 && fate.wanted == 1 && fate.preempted_by.is_none() && !proof.might_stall {
        fate.interruption_certainty = Certainty::Certain;
    }
}

/// Restarts the pods that a change of labels or taints has left on the wrong nodes.
fn add_restarts<'f>(fates: &mut Vec<Fate<'f>>, mut world: World<'f>, misplaced: &[(PodId, usize)]) {
    let mut owners = Vec::new();
    for &(pod, step) in misplaced {
        let owner = world.shape_of(pod).owner;
        if !world.pods[pod].has_moved {
            world.step = step;
            world.displace(pod);
            // Whoever made a pod without a controller would make it again.
            world.waiting.extend(std::mem::take(&mut world.pods[pod].is_gone).then_some(pod));
            owners.push(owner);
        }
    }
    world.settle();
    owners.order();
    owners.dedup();
    let touched: HashMap<ObjectRef, usize> = fates.iter().map(|fate| fate.owner.clone()).zip(0..).collect();
    for fate in owners.into_iter().map(|owner| world.fate(owner)).filter(|fate| fate.stranded > 0) {
        let later = |worst, after| Fate { stranding: Some(Stranding::AtNextRestart), worst, after, ..fate.clone() };
        match touched.get(&fate.owner).and_then(|&index| fates.get_mut(index)) {
            Some(known) if known.stranded > 0 => {}
            Some(known) => *known = later(known.worst, known.after),
            None => fates.push(later(fate.before, fate.before)),
        }
    }
}
