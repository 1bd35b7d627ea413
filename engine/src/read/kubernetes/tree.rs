//! Kubernetes objects in a tree: YAML, fragments, and JSON that was edited or cut off.

use std::ops::Range;

use super::batch::{Batch, Item};
use super::health::{self, ERROR_KEYS};
use super::kind::Kind;
use super::object::{self, Object, Shown};
use super::{plain, trouble, wiring};
use crate::facts::{Class, Entry, Health, Meta, ObjectRef, Other, Tree, Value};
use crate::read::documents::remark_cut;
use crate::read::scan::Scan;
use crate::source::StrExt;

/// Reads a tree that stands at `range`, and says whether it held Kubernetes objects.
pub(in crate::read) fn read_tree(scan: &mut Scan<'_>, tree: &Tree, range: Range<usize>, is_cut: bool) -> bool {
    let mut batch = Batch::new(scan.text, scan.out.command());
    let mut walk = Walk { batch: &mut batch, objects: 0, has_fragment: false };
    walk.visit(tree, None);
    // In the middle of a line, a fragment is something that an error quotes.
    let before = scan.string().part(..range.start).trim_end_matches(' ');
    if walk.objects == 0 || walk.has_fragment && !before.is_empty() && !before.ends_with('\n') {
        return false;
    }
    scan.claim("kubernetes-objects", range.clone());
    if is_cut || walk.has_fragment {
        remark_cut(scan, range);
    }
    batch.deliver(scan.out);
    true
}

/// Adds one item of a list whose kind may be known, and says whether it is an object.
pub(super) fn add_item(batch: &mut Batch<'_>, item: &Tree, listed: Option<&str>) -> bool {
    let mut walk = Walk { batch, objects: 0, has_fragment: false };
    walk.visit(item, listed);
    walk.objects > 0
}

struct Walk<'b, 't> {
    batch: &'b mut Batch<'t>,
    objects: usize,
    has_fragment: bool,
}

impl Walk<'_, '_> {
    fn visit(&mut self, tree: &Tree, listed: Option<&str>) {
        let kind = exactly(tree, "kind").and_then(Tree::as_str);
        let listed_here = kind.and_then(|kind| kind.strip_suffix("List"));
        if let Some(items) = exactly(tree, "items").filter(|_| kind.is_none() || listed_here.is_some()) {
            self.objects += usize::from(listed_here.is_some() && items.items().is_empty());
            return self.visit(items, listed_here.filter(|kind| !kind.is_empty()));
        }
        if let Value::List(items) = &tree.value {
            return items.iter().for_each(|item| self.visit(item, listed));
        }
        if tree.entries().is_empty() {
            return;
        }
        if let Some(watched) = exactly(tree, "object").filter(|_| kind.is_none()) {
            self.visit(watched, None);
            if exactly(tree, "type").and_then(Tree::as_str) == Some("DELETED") {
                self.batch.push(Item::Deleted(watched.span));
            }
            return;
        }
        if ["chart", "revision", "status"].iter().all(|key| exactly(tree, key).is_some()) {
            let word = |key| exactly(tree, key).and_then(Tree::as_str).map(str::to_owned);
            let meta = Meta {
                name: word("name").unwrap_or_default(),
                namespace: word("namespace"),
                span: tree.span,
                ..Meta::default()
            };
            let (kind, health) = (Other::HELM_RELEASE.to_owned(), health::of_object(Other::HELM_RELEASE, tree));
            self.objects += 1;
            return self.batch.push(Item::Other(Other { kind, meta, health }));
        }
        // What stood before the start of a fragment was cut off with its key.
        let before = self.objects;
        let lost = exactly(tree, "");
        if !self.add_object(tree, listed) {
            lost.inspect(|lost| self.visit(lost, None));
        }
        if self.objects == before && kind.is_none() {
            self.add_part(tree);
        }
    }

    fn add_object(&mut self, tree: &Tree, listed: Option<&str>) -> bool {
        let mut object = Object::default();
        object::from_tree(&mut object, tree, self.batch.text);
        // The map before `status` is the end of the spec, and the one before `spec` the end of the metadata.
        if let Some(lost) = exactly(tree, "").filter(|_| object.spec.is_none() && object.status.is_some()) {
            object::from_tree(&mut object.spec, lost, self.batch.text);
        }
        let has_conditions = tree.get("status.conditions").is_some();
        let Some(kind) = Kind::of(&object, listed).or(has_conditions.then_some(Kind::Other(""))) else { return false };
        // Test runners and exporters flatten an event, and `kind` is then that of the object that it is about.
        if let Some(message) = exactly(tree, "message").filter(|_| !matches!(kind, Kind::Event | Kind::Other(_))) {
            let word = |key| exactly(tree, key).and_then(Tree::as_str);
            let about = ObjectRef::new(kind.name(), word("namespace"), word("name").unwrap_or(""));
            let range = self.batch.text.range_of(message.span);
            self.batch.add_status(about, word("reason").unwrap_or(""), range, true);
            self.objects += 1;
            return true;
        }
        let has_metadata = exactly(tree, "metadata").is_some_and(|metadata| metadata.entry("name").is_some());
        // An ARM resource has a kind too, and a date for its version.
        let is_foreign = object.api_version.text.starts_with(|c: char| c.is_ascii_digit());
        if is_foreign || matches!(kind, Kind::Other(_)) && !has_metadata && !has_conditions {
            return false;
        }
        self.objects += 1;
        self.has_fragment |= !has_metadata && kind != Kind::Event && !object.metadata.generate_name.is_set();
        if let Kind::Other(name) = kind {
            let is_autoscalers = object.metadata.name.is("cluster-autoscaler-status");
            if let Some(status) = tree.get("data.status").filter(|_| is_autoscalers) {
                let range = self.batch.text.range_of(status.span);
                plain::add_autoscaler_status(self.batch, range);
            }
            let namespace = object.metadata.namespace.optional();
            let meta = Meta { name: object.metadata.name.owned(), namespace, span: tree.span, ..Meta::default() };
            object::add_early_api(self.batch, kind, &object);
            let class = object::class(name, tree, self.batch.text);
            self.batch.items.extend(class.map(|kind| Item::Class(Class { meta: meta.clone(), kind })));
            let health = health::of_object(name, tree);
            let is_whole = exactly(tree, "spec").map_or_else(|| is_complete(tree), is_complete);
            let wired = wiring::of_object(name, &meta, tree, &health, is_whole).filter(|_| has_metadata);
            self.batch.items.extend(wired.map(Box::new).map(Item::Wired));
            let is_scaled_to_zero = name == "HorizontalPodAutoscaler" && health == Health::Well;
            if let Some(status) = exactly(tree, "status").filter(|_| !is_scaled_to_zero) {
                self.add_texts(&meta.reference(name), status, false);
            }
            self.batch.push(Item::Other(Other { kind: name.to_owned(), meta, health }));
            return true;
        }
        let is_whole = |key| exactly(tree, key).is_some_and(is_complete);
        let shown = Shown {
            metadata: is_whole("metadata"),
            // Without a name it may be a patch, or the part that somebody thought to matter.
            spec: is_whole("spec") && object.metadata.name.or(&object.metadata.generate_name).is_set(),
            status: is_whole("status"),
            described: false,
        };
        object::add(self.batch, kind, &object, shown, tree.span);
        true
    }

    /// The inside of a spec or a status, without the key above it.
    fn add_part(&mut self, tree: &Tree) {
        let has = |keys: &[&str]| {
            keys.iter().any(|key| {
                exactly(tree, key).is_some_and(|list| list.items().iter().any(|item| !item.entries().is_empty()))
            })
        };
        let key = match () {
            () if has(&["containers", "taints"]) => "spec",
            // The values of a chart have tolerations too.
            () if has(&["tolerations"]) && exactly(tree, "schedulerName").or(exactly(tree, "dnsPolicy")).is_some() => {
                "spec"
            }
            () if has(&["conditions", "containerStatuses"]) => "status",
            () => return,
        };
        let entry = Entry { key: key.into(), key_span: tree.span, value: Tree { complete: false, ..tree.clone() } };
        let mut object = Tree::partial(Value::Map(vec![entry]), tree.span);
        // As in `jq '.items[] | {name: .metadata.name, taints: .spec.taints}'`.
        if let Some(name) = exactly(tree, "name").filter(|_| has(&["taints"])) {
            object.set("metadata.name", name.clone());
        }
        self.add_object(&object, None);
    }

    /// The texts anywhere in the status of a kind that has no type among the facts.
    fn add_texts(&mut self, about: &ObjectRef, status: &Tree, is_error: bool) {
        let word = |key| exactly(status, key).and_then(Tree::as_str).unwrap_or("");
        let holds = exactly(status, "status").and_then(Tree::as_bool);
        let is_failure = match (word("type"), exactly(status, "status")) {
            ("", _) | (_, None) => Some(
                is_error || ["reason", "phase", "state", "status"].iter().any(|key| trouble::names_failure(word(key))),
            ),
            (kind, _) => trouble::of_condition(&about.kind, kind, holds),
        };
        for entry in status.entries() {
            if entry.key.find_any_case("history").is_some() {
                continue;
            }
            let is_error = ERROR_KEYS.contains(&entry.key.as_str());
            let is_failure = if is_error { Some(true) } else { is_failure.filter(|_| entry.key.as_str() == "message") };
            match (entry.value.as_str(), is_failure) {
                (Some(text), Some(is_failure)) if !text.is_empty() => {
                    let range = self.batch.text.range_of(entry.value.span);
                    self.batch.add_status(about.clone(), word("reason"), range, is_failure);
                }
                _ => self.add_texts(about, &entry.value, is_error),
            }
        }
        status.items().iter().for_each(|item| self.add_texts(about, item, is_error));
    }
}

/// Kubernetes has one spelling of each key.
fn exactly<'t>(tree: &'t Tree, key: &str) -> Option<&'t Tree> {
    tree.entries().iter().find(|entry| entry.key.as_str() == key).map(|entry| &entry.value)
}

fn is_complete(tree: &Tree) -> bool {
    tree.complete
        && tree.value != Value::Hidden
        && tree.entries().iter().map(|entry| &entry.value).chain(tree.items()).all(is_complete)
}
