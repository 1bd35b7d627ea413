//! Which object, and which of its fields, a place in the paste lies in.

use super::evidence::presentable;
use super::explained::MessageIndex;
use crate::facts::{Facts, Meta, ObjectRef, Origin, Tree};
use crate::finding::{Evidence, Finding};
use crate::rules::Context;
use crate::source::{Order, Span, StrExt};

/// Calls `visit` with the kind and the metadata of each Kubernetes object.
pub(super) fn each_object<'f>(facts: &'f Facts, visit: &mut dyn FnMut(&'f str, &'f Meta)) {
    let all = &facts.kubernetes;
    all.nodes.iter().for_each(|one| visit("Node", &one.meta));
    all.pods.iter().for_each(|one| visit("Pod", &one.meta));
    all.workloads.iter().for_each(|one| visit(&one.kind, &one.meta));
    all.claims.iter().for_each(|one| visit("PersistentVolumeClaim", &one.meta));
    all.volumes.iter().for_each(|one| visit("PersistentVolume", &one.meta));
    all.storage_classes.iter().for_each(|one| visit("StorageClass", &one.meta));
    all.budgets.iter().for_each(|one| visit("PodDisruptionBudget", &one.meta));
    all.namespaces.iter().for_each(|one| visit("Namespace", &one.meta));
    all.others.iter().for_each(|one| visit(&one.kind, &one.meta));
}

/// For each span, the Kubernetes object that it starts in, and that object's span.
pub(super) fn objects_at(facts: &Facts, spans: &[Span]) -> Vec<Option<(ObjectRef, Span)>> {
    let mut sorted: Vec<(Span, usize)> = spans.iter().copied().zip(0..).collect();
    sorted.order();
    let mut found = vec![None; spans.len()];
    each_object(facts, &mut |kind, meta| {
        let first = sorted.partition_point(|(span, _)| (span.source, span.start) < (meta.span.source, meta.span.start));
        for (_, index) in sorted.iter().skip(first).take_while(|(span, _)| span.overlaps(meta.span)) {
            found.get_mut(*index).into_iter().for_each(|slot| *slot = Some((meta.reference(kind), meta.span)));
        }
    });
    found
}

/// Gives each proof that lies in JSON its object and its field.
pub(super) fn name(cx: &Context<'_>, messages: &MessageIndex<'_>, findings: &mut [Finding]) {
    let pieces: Vec<&mut Evidence> = findings.iter_mut().flat_map(|finding| &mut finding.evidence).collect();
    if pieces.is_empty() {
        return;
    }
    let spans: Vec<Span> = pieces.iter().map(|piece| Span::new(piece.source as u32, piece.start, piece.end)).collect();
    for ((piece, &span), object) in pieces.into_iter().zip(&spans).zip(objects_at(cx.facts, &spans)) {
        let named = match object {
            Some((object, whole)) => field_at(&whole.text(cx.sources), (span.start - whole.start) as usize)
                .map(|field| (format!("{} {object}", object.kind), field)),
            None => in_azure(cx, span).or_else(|| in_event(cx, messages, span)),
        };
        if let Some((object, field)) = named {
            piece.object = Some(presentable(object.trim()));
            piece.field = Some(presentable(&field)).filter(|field| !field.is_empty());
        }
    }
}

fn in_azure(cx: &Context<'_>, span: Span) -> Option<(String, String)> {
    let pools = cx.facts.pools.iter().map(|pool| ("Pool", pool.name.as_str(), &pool.tree));
    let cluster = ("Cluster", cx.facts.cluster.name.as_deref().unwrap_or(""), &cx.facts.cluster.tree);
    pools.chain([cluster]).find_map(|(kind, name, tree)| Some((format!("{kind} {name}"), path_in(cx, tree, span)?)))
}

fn path_in(cx: &Context<'_>, tree: &Tree, span: Span) -> Option<String> {
    let start = Span { end: span.start + 1, ..span };
    let entry = tree.entries().iter().find(|entry| entry.key_span.to(entry.value.span).overlaps(start))?;
    let quoted = Span { start: entry.key_span.start.saturating_sub(1), ..entry.key_span };
    match path_in(cx, &entry.value, span) {
        Some(inner) => Some(format!("{}.{inner}", entry.key)),
        None => quoted.text(cx.sources).contains('"').then(|| entry.key.to_string()),
    }
}

fn in_event(cx: &Context<'_>, messages: &MessageIndex<'_>, span: Span) -> Option<(String, String)> {
    let message = messages.around(span).filter(|message| message.origin == Origin::Event)?;
    let (about, before) = (message.about.as_ref()?, span.source_in(cx.sources).before(message.span().start, 16));
    let field = ["message", "note"].into_iter().find(|key| before.contains(&format!("\"{key}\":")))?;
    Some((format!("Event on {} {about}", about.kind), field.to_owned()))
}

enum Step<'t> {
    Key(Option<&'t str>),
    Index(usize),
}

/// The path to what stands at `offset` of a JSON object, such as `spec.containers[0].image`. Nothing for other text.
fn field_at(json: &str, offset: usize) -> Option<String> {
    let (mut steps, mut at) = (Vec::<Step<'_>>::new(), 0);
    json.strip_prefix('{')?;
    while at < json.len().min(offset + 1) {
        match (json.byte(at), steps.last_mut()) {
            (b'{', _) => steps.push(Step::Key(None)),
            (b'[', _) => steps.push(Step::Index(0)),
            (b'}' | b']', _) => drop(steps.pop()),
            (b',', Some(Step::Index(index))) => *index += 1,
            (b',', Some(Step::Key(key))) => *key = None,
            // The JSON is inside a string.
            (b'\\', _) => return None,
            (b'"', step) => {
                let start = at + 1;
                at = start;
                while at < json.len() && json.byte(at) != b'"' {
                    at += if json.byte(at) == b'\\' { 2 } else { 1 };
                }
                if let Some(Step::Key(key @ None)) = step {
                    *key = Some(json.part(start..at));
                }
            }
            _ => {}
        }
        at += 1;
    }
    let mut path = String::new();
    for step in steps.iter().take(12) {
        match step {
            Step::Key(Some(key)) if key.len() <= 100 => path.extend([if path.is_empty() { "" } else { "." }, key]),
            Step::Key(_) => break,
            Step::Index(index) => path += &format!("[{index}]"),
        }
    }
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::field_at;

    #[test]
    fn a_place_has_the_path_of_its_field() {
        let json = r#"{"a": "}\",[", "spec": {"containers": [{"name": "x"}, {"name": "y", "image": "é:1"}]}, "z": 1}"#;
        let at = |text: &str| field_at(json, json.find(text).unwrap()).unwrap();
        assert_eq!([at("\"image"), at("é:1")], ["spec.containers[1].image"; 2]);
        assert_eq!([at("{\"name\": \"y"), at("\"z")], ["spec.containers[1]", "z"]);
        assert_eq!([field_at("name: web", 2), field_at(r#"{\"name\": 1}"#, 4)], [None, None]);
    }
}
