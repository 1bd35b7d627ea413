//! Sets fields for a command, and keeps account of what changed and of what could not be checked.

use super::setter;
use crate::change::outcome::INERT;
use crate::change::setting::{Setting, Tool, shown};
use crate::facts::{Command, Facts, Field, Pool, Resource, Tree, Value};
use crate::source::spelling::nearest;
use crate::source::{Source, Span, StrExt};
use crate::tables::az;
use crate::tables::fields::{self, FieldRow, Level, Takes};

#[derive(Debug, Default)]
pub(crate) struct Effect {
    pub edits: Vec<Edit>,
    pub gaps: Vec<Gap>,
}

/// One field that changes.
#[derive(Debug, Clone)]
pub(crate) struct Edit {
    /// Nothing for the cluster.
    pub pool: Option<String>,
    pub field: &'static str,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A part of a command that was not checked, and why.
#[derive(Debug, Clone)]
pub(crate) struct Gap {
    pub span: Span,
    pub text: String,
}

impl Gap {
    /// Words after a command that are none of its flags or values.
    pub fn leftover(span: Span, sources: &[Source<'_>]) -> Self {
        let text = span.text(sources);
        let words = text.line_at(0);
        let words = words.part(..words.floor_char_boundary(200));
        Self {
            span,
            text: format!("`{words}` is not checked: it starts with a word that is no flag and no flag's value."),
        }
    }
}

/// The cluster, or the pool at an index.
pub(super) type Place = Option<usize>;

pub(super) struct Editor<'e> {
    pub facts: &'e mut Facts,
    pub command: &'e Command,
    effect: Effect,
    /// Those that az has for this command.
    offered_flags: Vec<&'static str>,
    known_flags: Vec<&'static str>,
}

impl<'e> Editor<'e> {
    pub fn new(facts: &'e mut Facts, command: &'e Command) -> Self {
        let offered_flags = az::flags_of(command.words.join(" ").trim_start_matches("az aks "));
        let mut editor = Self { facts, command, effect: Effect::default(), offered_flags, known_flags: INERT.to_vec() };
        let is_for_pool = command.is("az aks nodepool");
        if is_for_pool {
            editor.knows(&["--cluster-name", "--nodepool-name"]);
        }
        editor.requires(if is_for_pool { "--cluster-name" } else { "--name" });
        editor
    }

    /// Flags that the caller deals with, or that change no field.
    pub fn knows(&mut self, flags: &[&'static str]) {
        self.known_flags.extend(flags);
    }

    pub fn gap(&mut self, span: Span, text: String) {
        if self.effect.gaps.iter().all(|gap| gap.text != text) {
            self.effect.gaps.push(Gap { span, text });
        }
    }

    pub fn requires(&mut self, flag: &str) {
        if !self.command.has(flag) {
            self.gap(self.command.span, format!("the command is not checked as a whole: it lacks `{flag}`."));
        }
    }

    /// az takes some flags without a word and drops them, which is never what was meant.
    pub fn has_effect_only_if(&mut self, flag: &str, is_met: bool, condition: &str) {
        if let Some(given) = self.command.flag(flag).filter(|_| !is_met) {
            self.gap(given.span, format!("`{flag}` is not checked: az ignores it without {condition}."));
        }
    }

    /// Says so where the input does not show something that decides the outcome.
    pub fn needs(&mut self, is_shown: bool, what: &str) {
        let cluster =
            self.facts.cluster.name.as_ref().map_or("the cluster".to_owned(), |name| format!("cluster `{name}`"));
        let lacking = if self.facts.shows_cluster() { format!("{what} of {cluster}") } else { cluster };
        if !is_shown {
            self.gap(self.command.span, format!("the outcome is not checked: the input does not show {lacking}."));
        }
    }

    pub fn resource(&self, place: Place) -> &Resource {
        place.and_then(|index| self.facts.pools.get(index)).map_or(&self.facts.cluster.resource, |pool| &pool.resource)
    }

    pub fn pools(&self) -> Vec<Place> {
        (0..self.facts.pools.len()).map(Some).collect()
    }

    pub fn pool(&self, place: Place) -> Option<&Pool> {
        self.facts.pools.get(place?)
    }

    /// Sets these fields, where the command has a flag for them.
    pub fn apply(&mut self, place: Place, paths: &[&str]) {
        self.apply_where(place, &|path| paths.contains(&path));
    }

    /// Sets every field that the command has a flag for, but for those that the caller deals with.
    pub fn apply_all_but(&mut self, place: Place, paths: &[&str]) {
        self.apply_where(place, &|path| !paths.contains(&path));
    }

    fn apply_where(&mut self, place: Place, is_wanted: &dyn Fn(&str) -> bool) {
        let is_new = self.command.is("az aks create") || self.command.is("az aks nodepool add");
        let level = if place.is_some() { Level::Pool } else { Level::Cluster };
        for row in fields::of(level).filter(|row| row.is_rehearsed(is_new) && is_wanted(row.path)) {
            for (name, takes) in row.flags() {
                if self.offered_flags.contains(&name) {
                    self.apply_flag(place, row, name, takes, is_new);
                }
            }
        }
    }

    fn apply_flag(&mut self, place: Place, row: &'static FieldRow, name: &'static str, takes: Takes, is_new: bool) {
        self.knows(&[name]);
        let Some(flag) = self.command.flag(name) else { return };
        let path = row.path;
        if takes.replaces_list() {
            self.needs(self.resource(place).field(path).is_known(), &format!("`{path}`"));
        }
        let outcome = Setting::of_flag(row, takes, flag).outcome(Tool::Az, self.facts, self.pool(place));
        let is_fixed = !is_new && outcome.replaces() && !outcome.is_in_doubt;
        match setter::value(takes, flag) {
            Ok(value) if !is_fixed => self.set(place, path, value),
            unchecked => {
                let why = unchecked.err().unwrap_or_else(|| "Azure is not known to allow this change".to_owned());
                self.gap(flag.span, format!("`{name}` is not checked: {why}."));
                self.imply(place, path, Value::Hidden);
            }
        }
    }

    /// Sets a field, and records the change.
    pub fn set(&mut self, place: Place, field: &'static str, value: Tree) {
        let old = self.resource(place).field(field);
        let (before, after) = (old.value().and_then(shown), shown(&value));
        let is_same = match (&before, &after) {
            (Some(before), Some(after)) => {
                before == after || old.and_then(Tree::as_bool).value().is_some_and(|old| value.as_bool() == Some(old))
            }
            (None, Some(_)) => false,
            (_, None) => before.is_none(),
        };
        if old.is_known() && is_same {
            return;
        }
        self.record(place, field, before, after);
        self.put(place, field, value);
    }

    pub fn set_text(&mut self, place: Place, field: &'static str, text: &str) {
        self.set(place, field, Tree::text(text, self.command.span));
    }

    /// Sets a field that follows from the command without being what it asks for.
    pub fn imply(&mut self, place: Place, field: &str, value: Value) {
        self.put(place, field, Tree::new(value, self.command.span));
    }

    pub fn imply_text(&mut self, place: Place, field: &str, text: &str) {
        self.imply(place, field, Value::Text(text.to_owned()));
    }

    /// An operation that succeeds leaves no earlier failure behind.
    pub fn settle(&mut self, place: Place) {
        let state = self.resource(place).provisioning_state();
        if state.is("Failed") || state.is("Canceled") {
            self.set_text(place, "provisioningState", "Succeeded");
        }
    }

    /// Of two changes of one field, the first gives what it was and the last what it becomes.
    pub fn record(&mut self, place: Place, field: &'static str, mut before: Option<String>, after: Option<String>) {
        let (pool, edits) = (self.pool(place).map(|pool| pool.name.clone()), &mut self.effect.edits);
        if let Some(earlier) = edits.iter().position(|edit| edit.pool == pool && edit.field == field) {
            before = edits.remove(earlier).before;
        }
        if before != after || before.is_none() {
            edits.push(Edit { pool, field, before, after });
        }
    }

    pub fn put(&mut self, place: Place, field: &str, value: Tree) {
        match place.and_then(|index| self.facts.pools.get_mut(index)) {
            Some(pool) => pool.tree.set(field, value),
            None => self.facts.cluster.tree.set(field, value),
        }
    }

    pub fn knows_every_flag(&self) -> bool {
        self.command.flags.iter().all(|flag| self.known_flags.contains(&flag.name.as_str()))
    }

    /// The flag's text. A variable that the input does not set is a gap.
    pub fn text(&mut self, flag: &'static str) -> Option<(&'e str, Span)> {
        self.knows(&[flag]);
        let (command, text) = (self.command, self.command.text(flag));
        if let (Field::Unknown | Field::Null(_), Some(given)) = (text, command.flag(flag)) {
            self.gap(given.span, format!("`{flag}` is not checked: its value is not known."));
        }
        text.spanned()
    }

    pub fn finish(mut self) -> Effect {
        const MOST_NAMED: usize = 50;
        let unknown = self.command.flags.iter().filter(|flag| !self.known_flags.contains(&flag.name.as_str()));
        for flag in unknown.take(MOST_NAMED).collect::<Vec<_>>() {
            let is_slip = |known: &&str| strsim::osa_distance(known, &flag.name) == 1;
            let meant = nearest(&flag.name, &mut self.known_flags.iter().copied()).filter(is_slip);
            let hint = meant.map(|meant| format!(" Did you mean `{meant}`?")).unwrap_or_default();
            self.gap(flag.span, format!("`{}` is not checked: it is not modelled for this command.{hint}", flag.name));
        }
        for flag in self.command.flags.iter().filter(|flag| is_switch(&flag.name) && !flag.values.is_empty()) {
            if self.effect.gaps.iter().all(|gap| gap.span != flag.span) {
                self.gap(flag.span, format!("`{}` is not checked: it takes no value.", flag.name));
            }
        }
        self.effect
    }
}

/// Of the flags that are known without a row in a table.
fn is_switch(flag: &str) -> bool {
    ["--yes", "--no-wait", "--ignore-pdb"].contains(&flag)
        || flag.ends_with("-only")
        || flag.ends_with("-cluster-autoscaler")
}
