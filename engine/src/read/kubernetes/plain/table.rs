//! The tables of `kubectl get`, but for events.

use super::header::Header;
use super::words::{Words, is_none};
use super::{custom_columns, other_table, rows};
use crate::read::kubernetes::batch::{Batch, Item};
use crate::read::kubernetes::kind::Kind;
use crate::read::kubernetes::names::{is_name, kind_typed_as};
use crate::read::kubernetes::pools;
use crate::read::scan::Scan;
use crate::source::StrExt;

/// The columns that follow NAME for each kind. The first that fits counts.
const LAYOUTS: &[(&[&str], Kind<'_>)] = &[
    (&["READY", "STATUS", "RESTARTS"], Kind::Pod),
    (&["STATUS", "ROLES"], Kind::Node),
    (&["STATUS", "AGE", "VERSION"], Kind::Node),
    (&["STATUS", "VOLUME"], Kind::Claim),
    (&["STATUS", "AGE"], Kind::Namespace),
    (&["CAPACITY", "ACCESS"], Kind::Volume),
    (&["MIN", "AVAILABLE"], Kind::Budget),
    (&["PROVISIONER", "RECLAIMPOLICY"], Kind::StorageClass),
    (&["READY", "UP-TO-DATE"], Kind::Workload("Deployment")),
    (&["READY", "AGE"], Kind::Workload("StatefulSet")),
    (&["DESIRED", "CURRENT", "READY", "UP-TO-DATE"], Kind::Workload("DaemonSet")),
    (&["DESIRED", "CURRENT", "READY", "AGE"], Kind::Workload("ReplicaSet")),
    (&["STATUS", "COMPLETIONS"], Kind::Workload("Job")),
    (&["COMPLETIONS", "DURATION"], Kind::Workload("Job")),
];
/// The kinds whose rows cannot be mistaken, so that they need no header.
const UNMISTAKABLE: &[Kind<'_>] = &[Kind::Pod, Kind::Node, Kind::Budget, Kind::Volume, Kind::Namespace];

/// How far the cells that no fact needs may reach.
const REST_BYTES: usize = 4096;

fn kind_under(header: &Header<'_>) -> Option<Kind<'static>> {
    let columns = header.columns.strip_prefix(&["NAMESPACE"]).unwrap_or(&header.columns).strip_prefix(&["NAME"])?;
    LAYOUTS.iter().find(|(layout, _)| columns.starts_with(layout)).map(|(_, kind)| *kind)
}

pub(in crate::read) fn read_table(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    read_typed_table(scan, start).or_else(|| other_table::read(scan, start))
}

fn read_typed_table(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    let (text, header) = (scan.string(), Header::at(scan.string(), start));
    let kind = header.as_ref().and_then(kind_under);
    let asked = || kind_typed_as(scan.out.command().filter(|command| command.is("kubectl get"))?.words.get(2)?);
    let is_custom = header.is_some() && kind.is_none();
    let kinds = match (kind, asked().map(Kind::named)) {
        (Some(kind), _) => vec![kind],
        (None, asked) => UNMISTAKABLE.iter().copied().chain(asked).collect(),
    };
    let first = header.as_ref().map_or(start, |header| after_line_break(text, header.end));
    if !is_custom && row(text, first, &kinds, None).is_none() {
        return None;
    }
    let mut batch = Batch::new(scan.text, scan.out.command());
    let end = match &header {
        Some(header) if is_custom => custom_columns::add_rows(&mut batch, header, scan.out.command())?,
        _ => add_rows(&mut batch, first, &kinds, header.as_ref()),
    };
    scan.claim("kubernetes-table", start..end);
    batch.deliver(scan.out);
    Some(end)
}

pub(super) fn after_line_break(text: &str, at: usize) -> usize {
    let mut words = Words::new(text, at);
    words.wraps = true;
    words.start()
}

fn add_rows(batch: &mut Batch<'_>, mut at: usize, kinds: &[Kind<'_>], header: Option<&Header<'_>>) -> usize {
    let (text, mut end) = (batch.text.as_str(), at);
    let shows_labels = header.is_some_and(|header| header.columns.last() == Some(&"LABELS"));
    while let Some((mut item, mut words)) = row(text, at, kinds, batch.namespace.as_deref()) {
        // The rest of a line is further cells, unless lines were joined.
        let rest = text.part(..text.floor_char_boundary(words.at + REST_BYTES)).line_at(words.at);
        if header.is_some()
            && rest.starts_with("  ")
            && row(text, words.at, kinds, None).is_none()
            && !rest.contains("NAME")
        {
            words.at += rest.trim_end().rfind(' ').unwrap_or(0);
            words.next_if(|cell| !is_labels(cell) || !shows_labels);
        }
        let labels = words.next_if(|cell| is_labels(cell) && (shows_labels || cell.contains("kubernetes.io/")));
        end = words.at;
        if let Some(meta) = item.meta() {
            (meta.labels, meta.span) = (labels.map(|cell| rows::labels(cell).into()), batch.text.trimmed_span(at..end));
        }
        if let Item::Node(node, group) = &mut item {
            *group = pools::node_resource_group(&node.meta, "");
        }
        batch.push(item);
        at = after_line_break(text, end);
    }
    end
}

/// The object in the row at `start`, and the words after its cells. `namespace` is the one that the command asked for.
fn row<'t>(text: &'t str, start: usize, kinds: &[Kind<'_>], namespace: Option<&str>) -> Option<(Item, Words<'t>)> {
    let mut words = Words::new(text, start);
    let first = words.next()?;
    let mut after_second = words;
    let readings = [(None, Some(first), words), (Some(first), after_second.next(), after_second)];
    readings.into_iter().find_map(|(own_namespace, name, words)| {
        let (prefix, name) = name?.split_once('/').unwrap_or(("", name?));
        let named = kind_typed_as(prefix).map(Kind::named);
        // People blank out names, with any marks.
        let is_blanked = name.contains(['<', '*', '[']) && !name.contains(['"', ':']);
        if !(is_name(name) || is_blanked) || !own_namespace.is_none_or(is_name) || named.is_none() && !prefix.is_empty()
        {
            return None;
        }
        named.as_slice().iter().chain(kinds).find_map(|kind| {
            let mut words = words;
            let mut item = cells(*kind, &mut words)?;
            let meta = item.meta()?;
            meta.name = name.to_owned();
            meta.namespace = own_namespace.or(namespace).filter(|_| kind.is_namespaced()).map(str::to_owned);
            (kind.is_namespaced() || own_namespace.is_none()).then_some((item, words))
        })
    })
}

fn is_labels(cell: &str) -> bool {
    cell.contains('=') || is_none(cell)
}

fn cells(kind: Kind<'_>, words: &mut Words<'_>) -> Option<Item> {
    match kind {
        Kind::Pod => rows::pod(words),
        Kind::Node => rows::node(words),
        Kind::Budget => rows::budget(words),
        Kind::Claim => rows::claim(words),
        Kind::Volume => rows::volume(words),
        Kind::StorageClass => rows::storage_class(words),
        Kind::Namespace => rows::namespace(words),
        Kind::Workload("Job") => rows::job(words),
        Kind::Workload(kind) if kind != "CronJob" => rows::workload(kind, words),
        _ => None,
    }
}
