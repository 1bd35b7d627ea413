//! Where the pods of each selector are, kept up to date as they move.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;

use super::arena::{BudgetId, ClassId, ShapeId, SiteId, TallyId};
use super::shapes::Shape;
use super::world::World;
use crate::facts::{LabelSelector, Labels, PodAffinityTerm, Requirement, lookup};
use crate::schedule::{Applicant, keys_of, selects};

const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Default)]
pub(super) struct Tally {
    on_site: BTreeMap<SiteId, usize>,
    /// For each class, how many of its nodes hold at least one of the pods, at least two, and so on.
    levels: BTreeMap<ClassId, Vec<usize>>,
}

impl Tally {
    pub fn count(&mut self, site: SiteId, class: ClassId, is_in: bool) {
        let (here, levels) = (self.on_site.entry(site).or_default(), self.levels.entry(class).or_default());
        let level = if is_in { *here } else { *here - 1 };
        *here = level + usize::from(is_in);
        levels.resize(levels.len().max(level + 1), 0);
        levels.get_mut(level).into_iter().for_each(|sites| *sites = if is_in { *sites + 1 } else { *sites - 1 });
    }

    pub fn on_site(&self, site: SiteId) -> usize {
        self.on_site.get(&site).copied().unwrap_or(0)
    }

    /// The classes that hold some of the pods, with their number.
    pub fn by_class(&self) -> impl Iterator<Item = (ClassId, usize)> {
        self.levels.iter().map(|(&class, levels)| (class, levels.iter().sum())).filter(|&(_, count)| count > 0)
    }

    /// The fewest on any one node of a class of this size.
    pub fn fewest_in(&self, class: ClassId, size: usize) -> usize {
        self.levels.get(&class).map_or(0, |levels| levels.iter().take_while(|&&sites| sites == size).count())
    }
}

/// A selector with its namespaces.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Term {
    selector: LabelSelector,
    namespaces: Vec<String>,
    namespace_selector: Option<LabelSelector>,
}

impl Term {
    pub fn new(selector: &LabelSelector, namespace: &str) -> Self {
        Self { selector: selector.clone(), namespaces: vec![namespace.to_owned()], namespace_selector: None }
    }

    /// Nothing for a term that selects no pod.
    pub fn of_affinity(term: &PodAffinityTerm, pod: &Applicant) -> Option<Self> {
        let mut own = Self::new(term.selector.as_ref()?, &pod.namespace);
        if !term.namespaces.is_empty() || term.namespace_selector.is_some() {
            (own.namespaces, own.namespace_selector) = (term.namespaces.clone(), term.namespace_selector.clone());
        }
        Some(own.with_keys(&term.match_label_keys, "In", pod).with_keys(&term.mismatch_label_keys, "NotIn", pod))
    }

    /// Also compares the pod's own values under these keys.
    pub fn with_keys(mut self, keys: &[String], operator: &str, pod: &Applicant) -> Self {
        let requirement = |key: &String| {
            let values = vec![lookup(&pod.labels, key)?.clone()];
            Some(Requirement { key: key.clone(), operator: operator.to_owned(), values })
        };
        self.selector.match_expressions.extend(keys.iter().filter_map(requirement));
        self
    }

    pub fn selects_all(&self) -> bool {
        keys_of(&self.selector).next().is_none()
    }

    /// Lists of marks. A pod that the term selects has one mark of each list.
    fn marks(&self) -> Vec<Vec<u64>> {
        let namespace = match (self.namespaces.as_slice(), &self.namespace_selector) {
            ([only], None) => Some(only.as_str()),
            _ => None,
        };
        let pairs = self.selector.match_labels.iter().map(|(key, value)| vec![mark(namespace, key, value)]);
        let listed = self.selector.match_expressions.iter().filter(|own| own.operator == "In");
        let listed = listed.map(|own| own.values.iter().map(|value| mark(namespace, &own.key, value)).collect());
        pairs.chain(listed).chain([vec![mark(namespace, "", "")]]).collect()
    }
}

/// Stands for a label in one namespace, or in any. Two labels with one mark only cost a comparison.
fn mark(namespace: Option<&str>, key: &str, value: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one((namespace, key, value))
}

fn marks_of(pod: &Applicant) -> impl Iterator<Item = u64> {
    let labels = pod.labels.iter().map(|(key, value)| (key.as_str(), value.as_str())).chain([("", "")]);
    labels.flat_map(|(key, value)| [Some(pod.namespace.as_str()), None].map(|namespace| mark(namespace, key, value)))
}

/// What follows for a pod that some terms select.
#[derive(Clone)]
pub(super) enum Watcher {
    Counted(TallyId),
    /// It is kept out of each domain of this topology key that holds a pod of the tally.
    Repelled(TallyId, String),
    Budgeted(BudgetId),
}

type Watching = Arc<(Vec<Term>, Watcher)>;

/// Finds the pods of a selector and the selectors of a pod, without a pass over all of either.
#[derive(Clone, Default)]
pub(super) struct Selectors {
    shapes: Arc<HashMap<u64, Vec<ShapeId>>>,
    /// Those of one rehearsal, which would otherwise copy all that the paste has.
    later_shapes: HashMap<u64, Vec<ShapeId>>,
    watchers: Arc<HashMap<u64, Vec<Watching>>>,
    tallies: Arc<HashMap<TallyKey, TallyId>>,
}

/// With a topology key, the tally is of the pods that keep away from the terms' pods.
type TallyKey = (Vec<Term>, Option<String>);

impl World<'_> {
    /// Makes a new shape known to every selector, past and future.
    pub fn index_shape(&mut self, id: ShapeId) {
        for mark in marks_of(&Arc::clone(&self.shapes[id].pod)) {
            let Selectors { shapes, later_shapes, .. } = &mut self.selectors;
            Arc::get_mut(shapes)
                .filter(|_| later_shapes.is_empty())
                .unwrap_or(later_shapes)
                .entry(mark)
                .or_default()
                .push(id);
            for watch in self.selectors.watchers.get(&mark).cloned().unwrap_or_default() {
                self.offer(id, &watch.0, &watch.1);
            }
        }
    }

    /// The tally of the pods that all the terms select; or with `repels_by`, of those that keep away from them.
    pub fn tally_of(&mut self, terms: Vec<Term>, repels_by: Option<&str>) -> TallyId {
        let key = (terms, repels_by.map(str::to_owned));
        if let Some(&known) = self.selectors.tallies.get(&key) {
            return known;
        }
        let tally = self.tallies.push(Tally::default());
        self.watch(key.0.clone(), key.1.clone().map_or(Watcher::Counted(tally), |by| Watcher::Repelled(tally, by)));
        Arc::make_mut(&mut self.selectors.tallies).insert(key, tally);
        tally
    }

    pub fn watch(&mut self, terms: Vec<Term>, watcher: Watcher) {
        let Selectors { shapes, later_shapes, .. } = &self.selectors;
        let holders =
            |mark: &u64| [shapes.get(mark), later_shapes.get(mark)].map(|own| own.map_or(&[][..], Vec::as_slice));
        let lists = terms.iter().flat_map(Term::marks);
        let rarest = lists.min_by_key(|marks| marks.iter().flat_map(holders).map(<[_]>::len).sum::<usize>());
        let marks = rarest.unwrap_or_default();
        for shape in marks.iter().flat_map(holders).flatten().copied().collect::<Vec<_>>() {
            self.offer(shape, &terms, &watcher);
        }
        let watch = Arc::new((terms, watcher));
        for mark in marks {
            Arc::make_mut(&mut self.selectors.watchers).entry(mark).or_default().push(Arc::clone(&watch));
        }
    }

    fn offer(&mut self, id: ShapeId, terms: &[Term], watcher: &Watcher) {
        self.spend(4);
        let pod = Arc::clone(&self.shapes[id].pod);
        if self.is_spent() || !terms.iter().all(|term| self.selects(term, &pod)) {
            return;
        }
        match watcher {
            Watcher::Counted(tally) => self.count_in(id, *tally),
            Watcher::Repelled(tally, key) => self.shape_mut(id).avoids.push((*tally, key.clone())),
            Watcher::Budgeted(budget) if self.shapes[id].budgets.contains(budget) => {}
            Watcher::Budgeted(budget) => self.shape_mut(id).budgets.push(*budget),
        }
    }

    /// Counts the shape's pods in the tally, from now on and wherever they are.
    pub fn count_in(&mut self, id: ShapeId, tally: TallyId) {
        if self.shapes[id].counted_in.contains(&tally) {
            return;
        }
        self.shape_mut(id).counted_in.push(tally);
        let siblings = &self.owners[self.shapes[id].owner].pods;
        self.work.set(self.work.get() + siblings.len() / 8);
        for site in siblings.iter().map(|&pod| &self.pods[pod]).filter(|pod| pod.shape == id).filter_map(|pod| pod.site)
        {
            self.tallies[tally].count(site, self.sites[site].class, true);
        }
    }

    pub fn selects(&mut self, term: &Term, pod: &Applicant) -> bool {
        selects(&term.selector, &pod.labels)
            && (term.namespaces.contains(&pod.namespace)
                || term.namespace_selector.as_ref().is_some_and(|own| self.selects_namespace(own, &pod.namespace)))
    }

    fn selects_namespace(&mut self, selector: &LabelSelector, name: &str) -> bool {
        let mut labels = Labels::new();
        if keys_of(selector).any(|key| key != NAMESPACE_NAME) {
            let namespaces = &self.scheduler.facts.kubernetes.namespaces;
            self.spend(namespaces.len() / 8);
            match namespaces.iter().find(|own| own.meta.name == name).and_then(|own| own.meta.labels.as_ref()) {
                Some(pasted) => labels.clone_from(pasted),
                None => self.doubt("the labels of namespaces"),
            }
        }
        labels.push((NAMESPACE_NAME.to_owned(), name.to_owned()));
        selects(selector, &labels)
    }
}

impl<'f> World<'f> {
    pub fn shape_mut(&mut self, id: ShapeId) -> &mut Shape<'f> {
        Arc::make_mut(&mut self.shapes[id])
    }
}
