//! Plays changes and losses through on a copy of the cluster, pod by pod.
//!
//! [`Stage::rehearse`] takes a list of [`Step`]s for the cluster that the paste shows, and gives an
//! [`Outcome`]: a [`Fate`] for each workload that is touched, where a drain stalls, and how full the nodes are.
//!
//! To prove a fix, change the nodes and then apply the workload:
//!
//! ```text
//! let steps = [
//!     Step::Edit { nodes: Nodes::Pool("gpu"), edit: Edit { untaint: vec![taint], ..Edit::default() } },
//!     Step::Grow { pool: "gpu", count: 2 },
//!     Step::Apply(Manifest::of(&scheduler, owner, changed_pod)),
//! ];
//! let outcome = Stage::new(&scheduler).try_fix(&steps);
//! let is_verified = outcome.is_harmless() && outcome.unknown.is_empty();
//! ```
//!
//! The real scheduler's choice among nodes is not certain. So small clusters are played several times, each with
//! another [`tactic`], and [`proof`] says where no choice changes the result.
//!
//! Time follows the number of pods that move. Nodes that no selector tells apart form one class, a class keeps its nodes
//! in the order of their free room, and each selector keeps a tally of where its pods are.

mod arena;
mod budgets;
mod census;
mod drain;
mod fit;
mod grow;
mod load;
mod loss;
mod outcome;
mod preempt;
mod proof;
mod provision;
mod rollout;
mod runs;
mod settle;
mod shapes;
mod step;
mod tactic;
mod tally;
#[cfg(test)]
mod tests;
mod upgrade;
mod world;

pub(crate) use budgets::{desired_healthy, share_of};
pub(crate) use outcome::{Certainty, Fate, Fullness, Hold, NodeFate, Obstacle, Outcome, Stall, Stranding};
pub(crate) use runs::Stage;
pub(crate) use step::{Budgets, Edit, Loss, Manifest, Nodes, Step, Upgrade};
pub(crate) use world::zone_of;
