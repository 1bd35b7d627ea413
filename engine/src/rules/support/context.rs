//! What a rule may look at.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::Hit;
use crate::change::Impact;
use crate::facts::{Command, Date, Facts, Field, Message, PodIndex, Pool, Word};
use crate::finding::Values;
use crate::read;
use crate::rules::Catalogue;
use crate::rules::format::pattern::Pattern;
use crate::schedule::{Scheduler, Waiting};
use crate::simulate::Stage;
use crate::source::{Source, Span, StrExt, Triples};

pub(crate) struct Context<'f> {
    pub facts: &'f Facts,
    /// For a command trigger, the facts as that command would leave them.
    pub after: Option<&'f Facts>,
    /// For the rules that word a simulation, what it found: one for a list of changes, or one for each loss.
    pub impacts: &'f [Impact<'f>],
    pub today: Date,
    /// The user's own names, for the slots of commands.
    pub names: Values,
    pub sources: &'f [Source<'f>],
    /// The user's own rules.
    pub own_rules: Option<&'f Catalogue>,
    /// The language that the user asked for.
    pub fixes: Option<crate::FixLanguage>,
    /// A rule may ask the same for each of many log lines.
    searched: RefCell<HashMap<String, Option<Hit<'f>>>>,
    scheduler: OnceCell<Scheduler<'f>>,
    stage: OnceCell<Stage<'f>>,
    waiting: OnceCell<Waiting<'f>>,
    pod_index: OnceCell<PodIndex<'f>>,
    rollout: OnceCell<Option<Impact<'f>>>,
}

impl<'f> Context<'f> {
    pub fn new(facts: &'f Facts, sources: &'f [Source<'f>], today: Date) -> Self {
        let (searched, scheduler, waiting, rollout) = Default::default();
        Self {
            facts,
            after: None,
            impacts: &[],
            today,
            names: names(facts),
            sources,
            own_rules: None,
            fixes: None,
            searched,
            scheduler,
            stage: OnceCell::new(),
            waiting,
            pod_index: OnceCell::new(),
            rollout,
        }
    }

    /// The same question about other facts, such as those after a change.
    pub fn on<'o>(&self, facts: &'o Facts) -> Context<'o>
    where
        'f: 'o,
    {
        Context { own_rules: self.own_rules, ..Context::new(facts, self.sources, self.today) }
    }

    /// The same question, for another thread.
    pub fn again(&self) -> Self {
        let Self { after, impacts, own_rules, fixes, .. } = *self;
        Self {
            after,
            impacts,
            own_rules,
            fixes,
            names: self.names.clone(),
            searched: self.searched.clone(),
            ..Self::new(self.facts, self.sources, self.today)
        }
    }

    /// The same question without the pods that have no node, for a change that cannot matter to them.
    pub fn without_waiting(self) -> Self {
        Self { waiting: OnceCell::from(Waiting::default()), rollout: OnceCell::from(None), ..self }
    }

    /// The pool that a command changes: the one that it names, else the only one there is.
    pub fn pool_changed_by(&self, command: &Command) -> Option<&'f Pool> {
        match (command.pool_name(), self.facts.pools.as_slice()) {
            _ if command.is("az aks create") || command.is("az aks nodepool add") => None,
            (Field::Value(name, _), _) => self.facts.pool(name),
            (Field::Omitted(_), [only]) if self.facts.pools_complete => Some(only),
            _ => None,
        }
    }

    /// The model of the scheduler, which says where any pod fits.
    pub fn scheduler(&self) -> &Scheduler<'f> {
        self.scheduler.get_or_init(|| Scheduler::new(self.facts))
    }

    /// The cluster made ready for rehearsals.
    pub fn stage(&self) -> &Stage<'f> {
        self.stage.get_or_init(|| Stage::new(self.scheduler()))
    }

    /// The pods and the templates by their labels.
    pub fn pod_index(&self) -> &PodIndex<'f> {
        self.pod_index.get_or_init(|| PodIndex::new(&self.facts.kubernetes))
    }

    /// The pods without a node and the unapplied manifests, each shape with its placement.
    pub fn waiting(&self) -> &Waiting<'f> {
        self.waiting.get_or_init(|| {
            if Waiting::has_any(self.facts) { Waiting::new(self.scheduler()) } else { Waiting::default() }
        })
    }

    /// What applying all the manifests of the paste does. Unlike a shape's placement, it knows that a rollout frees room,
    /// that a pod can preempt, and that an autoscaler adds nodes.
    pub fn rollout(&self) -> Option<&Impact<'f>> {
        let of_manifests =
            || Waiting::has_any(self.facts).then(|| Impact::of_manifests(self.scheduler(), || self.stage()))?;
        self.rollout.get_or_init(of_manifests).as_ref()
    }

    /// The first match of a pattern in any message about this cluster.
    pub fn find(&self, pattern: &str) -> Option<Hit<'f>> {
        if self.facts.messages.is_empty() {
            return None;
        }
        if let Some(known) = self.searched.borrow().get(pattern) {
            return known.clone();
        }
        let search = || {
            let compiled = Pattern::new(pattern);
            let anchor = memchr::memmem::Finder::new(compiled.anchor());
            let triples = Triples::of(anchor.needle());
            let has_anchor = |message: &&Message| {
                message.squashed.may_have_all(triples) && anchor.find(message.squashed().as_bytes()).is_some()
            };
            let in_message = |message| Some(Hit::of(self.facts, message, compiled.matches(message).next()?));
            self.facts.messages.iter().filter(has_anchor).find_map(in_message)
        };
        self.searched.borrow_mut().entry(pattern.to_owned()).or_insert_with(search).clone()
    }

    /// The first of these patterns that any message has.
    pub fn find_any(&self, patterns: &[impl AsRef<str>]) -> Option<Hit<'f>> {
        patterns.iter().find_map(|pattern| self.find(pattern.as_ref()))
    }

    /// The span of a field of a Kubernetes object, such as `spec.containers.0.resources`. Where the object's form
    /// lacks the field, it is the nearest one above, or the object's name.
    pub fn cite(&self, object: Span, path: &str) -> Span {
        read::locate(self.sources, object, path)
    }

    /// The span of `text` inside `object`, for a cell of a table row or a word in a `describe` block.
    pub fn cite_text(&self, object: Span, text: &str) -> Option<Span> {
        let start = object.start as usize + object.text(self.sources).find_any_case(text)?;
        Some(Span::new(object.source, start, start + text.len()))
    }
}

fn names(facts: &Facts) -> Values {
    let (cluster, mut names) = (&facts.cluster, Values::default());
    // A pasted command's variables work in the user's shell, so they are kept until a value is known.
    for command in facts.commands.iter().filter(|command| command.is("az aks")) {
        let flags = [
            ("resource_group", command.flag("--resource-group")),
            ("cluster", command.cluster_flag()),
            ("location", command.flag("--location")),
            ("pool", command.pool_flag()),
        ];
        for (slot, word) in flags.into_iter().filter_map(|(slot, flag)| Some((slot, flag?.values.first()?))) {
            if matches!(word, Word::Variable(_)) || slot == "location" {
                names.set(slot, word.clone());
            }
        }
    }
    let id = cluster.id();
    let known = [
        ("resource_group", cluster.resource_group.as_deref()),
        ("cluster", cluster.name.as_deref()),
        ("subscription", cluster.subscription.as_deref()),
        ("location", cluster.location().value()),
        ("cluster_id", id.as_deref()),
        ("node_resource_group", cluster.node_resource_group.as_deref()),
    ];
    for (slot, value) in known.into_iter().filter_map(|(slot, value)| Some((slot, value?))) {
        names.set_text(slot, &value);
    }
    names
}
