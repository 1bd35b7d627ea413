//! Makes one object of its snapshots: the later wins in all that it shows.

mod snapshots;

use foldhash::{HashMap, HashSet};

use crate::facts::{Kubernetes, Meta};
use crate::source::Span;

trait Snapshot: Default {
    fn meta(&mut self) -> &mut Meta;
    /// What tells it from another object of its type, but for its namespace.
    fn identity(&self) -> (&str, &Meta);
    /// Fills what this snapshot does not show from an earlier one, and says whether the earlier state still stands.
    fn fill_from(&mut self, earlier: &mut Self) -> bool;
}

/// Gives the spans of the snapshots whose state no longer stands.
pub(super) fn snapshots(objects: &mut Kubernetes, deleted: &[Span]) -> Vec<Span> {
    let mut merging = Merging { deleted: deleted.iter().copied().collect(), outdated: deleted.to_vec() };
    merging.merge(&mut objects.pods);
    merging.merge(&mut objects.nodes);
    merging.merge(&mut objects.workloads);
    merging.merge(&mut objects.claims);
    merging.merge(&mut objects.volumes);
    merging.merge(&mut objects.storage_classes);
    merging.merge(&mut objects.budgets);
    merging.merge(&mut objects.namespaces);
    merging.merge(&mut objects.others);
    // Their health decides which of their snapshots are outdated.
    Merging { deleted: std::mem::take(&mut merging.deleted), outdated: Vec::new() }.merge(&mut objects.wired);
    let mut seen = HashSet::default();
    for group in std::mem::take(&mut objects.node_groups).into_iter().rev() {
        if seen.insert(group.name.clone()) {
            objects.node_groups.push(group)
        } else {
            merging.outdated.push(group.span)
        }
    }
    objects.node_groups.reverse();
    merging.outdated
}

struct Merging {
    deleted: HashSet<Span>,
    outdated: Vec<Span>,
}

impl Merging {
    fn merge<T: Snapshot>(&mut self, objects: &mut Vec<T>) {
        let repeats = repeats(&objects.iter().map(T::identity).collect::<Vec<_>>());
        if repeats.is_empty() && self.deleted.is_empty() {
            return;
        }
        let mut is_kept = vec![true; objects.len()];
        for (first, repeat) in repeats {
            let Ok([earlier, later]) = objects.get_disjoint_mut([first, repeat]) else { continue };
            if !later.fill_from(earlier) {
                self.outdated.push(earlier.meta().span);
            }
            fill_meta(later.meta(), earlier.meta());
            *earlier = std::mem::take(later);
            is_kept.get_mut(repeat).into_iter().for_each(|is_kept| *is_kept = false);
        }
        let mut is_kept = is_kept.into_iter();
        objects.retain_mut(|object| is_kept.next() == Some(true) && !self.deleted.contains(&object.meta().span));
    }
}

/// The index of each later snapshot, after that of the object's first. A table may show no namespace.
fn repeats(objects: &[(&str, &Meta)]) -> Vec<(usize, usize)> {
    const ANY: Option<&str> = Some("*");
    let (mut repeats, mut firsts) = (Vec::new(), HashMap::with_capacity_and_hasher(objects.len(), Default::default()));
    let some_lack_namespace = objects.iter().any(|(_, meta)| meta.namespace.is_none());
    for (index, (kind, meta)) in objects.iter().enumerate().filter(|(_, (_, meta))| !meta.name.is_empty()) {
        let key = |namespace| (*kind, meta.name.as_str(), namespace);
        let namespace = meta.namespace.as_deref();
        let vaguer = match namespace {
            _ if !some_lack_namespace => None,
            Some(_) => firsts.remove(&key(None)),
            None => firsts.get(&key(ANY)).copied(),
        };
        let first = *firsts.entry(key(namespace)).or_insert(vaguer.unwrap_or(index));
        if some_lack_namespace && namespace.is_some() {
            firsts.insert(key(ANY), first);
        }
        repeats.extend((first != index).then_some((first, index)));
    }
    repeats
}

fn fill_meta(later: &mut Meta, earlier: &mut Meta) {
    fill(&mut later.namespace, &mut earlier.namespace);
    if later.labels.is_none() || later.span == earlier.span {
        fill(&mut later.labels, &mut earlier.labels);
        fill(&mut later.owner, &mut earlier.owner);
        fill_list(&mut later.annotations, &mut earlier.annotations);
    }
    if later.deleting {
        fill(&mut later.deleting_since, &mut earlier.deleting_since);
        fill_list(&mut later.finalizers, &mut earlier.finalizers);
    }
}

fn fill<T>(later: &mut Option<T>, earlier: &mut Option<T>) {
    *later = later.take().or(earlier.take());
}

fn fill_list<T>(later: &mut Vec<T>, earlier: &mut Vec<T>) {
    if later.is_empty() {
        std::mem::swap(later, earlier);
    }
}
