//! Plans, state, templates and what-if output. They are put together once every source is read, because a template
//! needs its parameter files, and a plan may have its `.tf` files beside it.

mod arm;
mod placing;
mod source_files;
mod terraform;

pub(super) use arm::read_what_if_text;
pub(super) use terraform::read_plan_text;

use super::azure::Identity;
use super::collector::Collector;
use super::syntax;
use crate::facts::{Deployment, Document, Tree};
use crate::source::{Order, Source, Span, StrExt, Text};

const CUT_OFF: &str = "this is cut off or broken, so what it does not show is not checked. Give the whole file.";

/// What has been read, and waits for the other sources.
#[derive(Default)]
pub(super) struct Pending {
    plans: Vec<terraform::Plan>,
    what_ifs: Vec<arm::WhatIf>,
    templates: Vec<Tree>,
    parameter_files: Vec<Tree>,
    terraform_files: Vec<Span>,
    bicep_files: Vec<Span>,
}

/// What one document asks of one cluster.
struct Found {
    identity: Identity,
    deployment: Deployment,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Plan,
    State,
    Template,
    Parameters,
    WhatIf,
}

pub(super) fn kind_of(tree: &Tree) -> Option<Kind> {
    let has = |key: &str| tree.entry(key).is_some();
    let schema = tree.get("$schema").and_then(Tree::as_str).unwrap_or("");
    let changes = tree.get("changes").or(tree.get("properties.changes")).map_or(&[][..], Tree::items);
    match () {
        () if has("resource_changes") || has("planned_values") => Some(Kind::Plan),
        () if has("terraform_version") && (has("values") || has("resources")) => Some(Kind::State),
        () if schema.find_any_case("deploymentParameters.json").is_some() => Some(Kind::Parameters),
        () if has("resources") && (has("contentVersion") || schema.find_any_case("Template.json").is_some()) => {
            Some(Kind::Template)
        }
        () if has("contentVersion") && has("parameters") => Some(Kind::Parameters),
        () => changes.first().and_then(|change| change.entry("changeType")).map(|_| Kind::WhatIf),
    }
}

impl Kind {
    /// As the report lists it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "terraform-plan",
            Self::State => "terraform-state",
            Self::Template => "template",
            Self::Parameters => "template-parameters",
            Self::WhatIf => "what-if",
        }
    }
}

/// Takes a JSON document that stands at `span`.
pub(super) fn add(out: &mut Collector, kind: Kind, tree: Tree, span: Span, is_cut: bool) {
    out.forget_command();
    if is_cut {
        out.remark("invalid", span, CUT_OFF);
    }
    match kind {
        Kind::Plan | Kind::State => {
            let plan = terraform::read_json(tree, span, out);
            out.pending.plans.push(plan);
        }
        Kind::Template => out.pending.templates.push(tree),
        Kind::Parameters => out.pending.parameter_files.push(tree),
        Kind::WhatIf => {
            let what_if = arm::read_what_if(&tree, out);
            out.pending.what_ifs.push(what_if);
        }
    }
}

/// Takes a source that is one such document or one source file. It is not cleaned, since no terminal has touched it.
pub(super) fn read_whole(name: &str, whole: &str, index: u32, out: &mut Collector) -> bool {
    const OPENINGS: [&str; 4] = ["\"format_version\"", "\"terraform_version\"", "\"$schema\"", "\"contentVersion\""];
    if source_files::read(name, whole, index, out) {
        return true;
    }
    let json = whole.trim_start_matches('\u{feff}').trim_start();
    let head = json.part(..json.floor_char_boundary(200));
    if !json.starts_with('{') || !OPENINGS.iter().any(|key| head.contains(key)) {
        return false;
    }
    let (text, start) = (Text::pasted(whole, index, 0), whole.len() - json.len());
    let parsed = syntax::parse_json(&text, start).ok();
    let alone = parsed.filter(|parsed| !parsed.is_cut && whole.part(parsed.end..).trim().is_empty());
    let Some((kind, parsed)) = alone.and_then(|parsed| Some((kind_of(&parsed.tree)?, parsed))) else { return false };
    let span = text.span(start..parsed.end);
    out.recognise(kind.name(), span);
    add(out, kind, parsed.tree, span, false);
    true
}

/// Gives each cluster its deployment.
pub(super) fn settle(sources: &[Source<'_>], out: &mut Collector) {
    let pending = std::mem::take(&mut out.pending);
    source_files::remark_unread(&pending, out);
    let blocks = terraform::blocks_in(sources, if pending.plans.is_empty() { &[] } else { &pending.terraform_files });
    let mut documents: Vec<(Document, Vec<Found>)> = Vec::new();
    for plan in pending.plans {
        documents.push((plan.document, terraform::clusters(plan, &blocks, out)));
    }
    for what_if in pending.what_ifs {
        documents.push((what_if.document, arm::clusters(what_if.document, what_if.resources)));
    }
    let evaluated = arm::evaluate_all(&pending.templates, &pending.parameter_files, sources, out);
    documents.extend(evaluated.into_iter().map(|found| (Document::Template, found)));
    documents.order_by_key(|(document, _)| *document);
    for (document, found) in documents {
        placing::place(document, found, out);
    }
}
