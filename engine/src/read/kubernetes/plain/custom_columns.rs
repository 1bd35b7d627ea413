//! `-o custom-columns` of nodes and pods. A column is known by its path in the command, else by its title.

use std::ops::Range;

use super::header::Header;
use super::rows;
use super::words::{Words, is_none};
use crate::facts::{Command, Effect, Health, Meta, Node, Other, Pod, Taint, Version, pool_in_node_name};
use crate::read::kubernetes::batch::{Batch, Item};
use crate::read::kubernetes::health;
use crate::read::kubernetes::names::{is_name, kind_typed_as};
use crate::source::{StrExt, Text, lines_from};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    Namespace,
    Taints,
    Keys,
    Values,
    Effects,
    Cordoned,
    Version,
    Node,
    Phase,
}

/// Each column with how its path ends, and its usual titles.
const COLUMNS: &[(Column, &str, &[&str])] = &[
    (Column::Name, "metadata.name", &["NAME", "NODENAME", "POD"]),
    (Column::Namespace, "metadata.namespace", &["NAMESPACE", "NS"]),
    (Column::Taints, "spec.taints", &["TAINTS", "TAINT"]),
    (Column::Keys, "taints[*].key", &["KEY", "TAINTKEY"]),
    (Column::Values, "taints[*].value", &["VALUE", "TAINTVALUE"]),
    (Column::Effects, "taints[*].effect", &["EFFECT", "TAINTEFFECT"]),
    (Column::Cordoned, "spec.unschedulable", &["UNSCHEDULABLE"]),
    (Column::Version, "kubeletVersion", &["VERSION"]),
    (Column::Node, "spec.nodeName", &["NODE"]),
    (Column::Phase, "status.phase", &["STATUS", "PHASE"]),
];

/// One row: the range of each cell that is known.
struct Cells<'c, 't> {
    text: &'t Text<'t>,
    cells: &'c [(Column, Range<usize>)],
}

/// Adds the rows under a header, and gives their end.
pub(super) fn add_rows(batch: &mut Batch<'_>, header: &Header<'_>, command: Option<&Command>) -> Option<usize> {
    let output = command.and_then(|command| command.text("--output").value()).unwrap_or("");
    let asked =
        command.filter(|command| command.is("kubectl get")).and_then(|command| kind_typed_as(command.words.get(2)?));
    let columns: Vec<_> = header.columns.iter().map(|title| column(title, output)).collect();
    let (text, mut end) = (batch.text.as_str(), None);
    if !text.line_at(header.end).trim().is_empty() {
        return None;
    }
    for (at, line) in lines_from(text, header.end).skip(1) {
        let ranges = cell_ranges(text, at);
        let known: Vec<_> =
            columns.iter().zip(&ranges).filter_map(|(column, range)| Some(((*column)?, range.clone()))).collect();
        let cells = Cells { text: batch.text, cells: &known };
        let name = cells.get(Column::Name).or(cells.get(Column::Node).filter(|_| asked != Some("Pod")));
        let Some(name) = name.filter(|name| is_name(name) && ranges.len() == columns.len()) else { break };
        let meta =
            Meta { name: name.to_owned(), span: batch.text.trimmed_span(at..at + line.len()), ..Meta::default() };
        let is_node = asked == Some("Node")
            || pool_in_node_name(name).is_some()
            || cells.get(Column::Taints).or(cells.get(Column::Effects)).is_some();
        let item =
            if is_node { cells.node(meta) } else { cells.pod(meta, batch.namespace.as_deref(), asked == Some("Pod")) };
        let Some(mut item) = item else { break };
        let rest = header.columns.iter().zip(&columns).zip(&ranges).filter(|((_, column), _)| column.is_none());
        let rest: Vec<_> = rest.map(|((title, _), range)| (*title, text.part(range.clone()))).collect();
        if let (health @ Health::Unwell(_), Some(meta)) = (health::of_cells(health::Cells(&rest)), item.meta()) {
            let kind = if is_node { "Node" } else { "Pod" }.to_owned();
            batch.push(Item::Other(Other { kind, meta: meta.clone(), health }));
        }
        batch.push(item);
        end = Some(at + line.len());
    }
    end
}

fn column(title: &str, output: &str) -> Option<Column> {
    let specs = output.strip_prefix("custom-columns=").unwrap_or("").split(',');
    let path = specs
        .filter_map(|spec| spec.split_once(':'))
        .find(|(own, _)| own.eq_ignore_ascii_case(title))
        .map(|(_, path)| path);
    let plain = title.replace(['-', '_'], "").to_ascii_uppercase();
    let fits = |ending: &str, titles: &[&str]| match path {
        Some(path) => path.trim_end_matches(['}', '\'', '"']).trim_end_matches("[*]").ends_with(ending),
        None => titles.contains(&plain.as_str()),
    };
    COLUMNS.iter().find(|(_, ending, titles)| fits(ending, titles)).map(|(column, ..)| *column)
}

/// Go prints a map with spaces inside its brackets.
fn cell_ranges(text: &str, start: usize) -> Vec<Range<usize>> {
    let (mut words, mut ranges, mut depth) = (Words::new(text, start), Vec::<Range<usize>>::new(), 0_usize);
    while let Some(word) = words.next() {
        match ranges.last_mut() {
            Some(open) if depth > 0 => open.end = words.at,
            _ => ranges.push(words.range_of(word)),
        }
        depth = (depth + word.matches('[').count()).saturating_sub(word.matches(']').count());
    }
    ranges
}

impl<'t> Cells<'_, 't> {
    fn range(&self, column: Column) -> Option<Range<usize>> {
        self.cells.iter().find(|(own, _)| *own == column).map(|(_, range)| range.clone())
    }

    fn get(&self, column: Column) -> Option<&'t str> {
        Some(self.text.as_str().part(self.range(column)?))
    }

    fn node(&self, meta: Meta) -> Option<Item> {
        let node = Node {
            meta,
            taints: self.whole_taints().or_else(|| self.taints_by_part()),
            cordoned: self.get(Column::Cordoned).map(|cell| cell == "true"),
            version: self.get(Column::Version).and_then(Version::parse),
            ..self.get(Column::Phase).and_then(rows::node_in_state).unwrap_or_default()
        };
        (node.taints.is_some() || node.cordoned.is_some() || node.version.is_some()).then_some(Item::Node(node, None))
    }

    /// `[map[effect:NoSchedule key:sku value:gpu]]`
    fn whole_taints(&self) -> Option<Vec<Taint>> {
        let (cell, span) = (self.get(Column::Taints)?, self.text.span(self.range(Column::Taints)?));
        let taints = cell.split("map[").skip(1).map(|map| {
            let field = |name| map.take_while(|c| c != ']').split(' ').find_map(|pair| pair.strip_prefix(name));
            let (key, value) = (field("key:")?.to_owned(), field("value:").unwrap_or("").to_owned());
            Some(Taint { key, value, effect: Effect::parse(field("effect:")?)?, span })
        });
        taints.collect::<Option<Vec<_>>>().filter(|taints| !taints.is_empty() || is_none(cell))
    }

    /// A taint without a value has no place in the list of values, so they pair up only where all or none have one.
    fn taints_by_part(&self) -> Option<Vec<Taint>> {
        let list = |column| Some(self.get(column)?.split(',').filter(|part| !is_none(part)).collect::<Vec<_>>());
        let (keys, span) = (list(Column::Keys)?, self.text.span(self.range(Column::Keys)?));
        if keys.is_empty() {
            return Some(Vec::new());
        }
        let (values, effects) = (list(Column::Values)?, list(Column::Effects)?);
        let taints = keys.iter().zip(&effects).enumerate().map(|(index, (key, effect))| {
            let value = values.get(index).copied().unwrap_or("").to_owned();
            Some(Taint { key: (*key).to_owned(), value, effect: Effect::parse(effect)?, span })
        });
        taints
            .collect::<Option<_>>()
            .filter(|_| effects.len() == keys.len() && (values.is_empty() || values.len() == keys.len()))
    }

    fn pod(&self, meta: Meta, namespace: Option<&str>, is_asked_for: bool) -> Option<Item> {
        let node = self.get(Column::Node);
        let phase =
            self.get(Column::Phase).filter(|phase| ["Pending", "Running", "Succeeded", "Failed"].contains(phase))?;
        let pod = Pod {
            meta: Meta { namespace: self.get(Column::Namespace).or(namespace).map(str::to_owned), ..meta },
            node: node.filter(|node| !is_none(node)).map(str::to_owned),
            node_known: node.is_some(),
            containers: Vec::new(),
            ..rows::pod_in_state(phase, false, 0)
        };
        (is_asked_for || node.is_some()).then_some(Item::Pod(pod))
    }
}
