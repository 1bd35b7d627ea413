//! One row, and what its columns say that it is.

use foldhash::HashMap;

use crate::facts::{Entry, Tree, Value};
use crate::read::azure::Identity;
use crate::source::{Span, StrExt};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Event,
    Pod,
    Node,
    Log,
    Activity,
    /// A cluster, a pool or anything else that Azure lists.
    Resource,
}

pub(super) const LOG_COLUMNS: &[&str] = &["LogMessage", "LogEntry", "log_s", "Message"];
pub(super) const ACTIVITY_STATUS: &[&str] = &["ActivityStatusValue", "ActivityStatus", "Status"];
pub(super) const RESOURCE_IDS: &[&str] = &["ResourceId", "ClusterId", "Resource"];
const TABLES: &[(&str, Kind)] = &[
    ("KubeEvents", Kind::Event),
    ("KubePodInventory", Kind::Pod),
    ("KubeNodeInventory", Kind::Node),
    ("ContainerLogV2", Kind::Log),
    ("AKSControlPlane", Kind::Log),
    ("AzureDiagnostics", Kind::Log),
    ("AzureActivity", Kind::Activity),
];
/// A kind is known by one column of each of its groups, since a query may leave out any other.
const SIGNS: &[(Kind, &[&[&str]])] = &[
    (Kind::Event, &[&["Reason"], &["Message"], &["Name", "Namespace", "ObjectKind", "KubeEventType", "TimeGenerated"]]),
    (Kind::Pod, &[&["Name", "PodName"], &["PodStatus", "ContainerStatus", "ContainerStatusReason"]]),
    (
        Kind::Node,
        &[&["Computer"], &["Status"], &["KubeletVersion", "LastTransitionTimeReady", "ClusterName", "TimeGenerated"]],
    ),
    (Kind::Activity, &[&["OperationNameValue", "OperationName"], ACTIVITY_STATUS]),
    (Kind::Log, &[&["LogMessage", "LogEntry", "log_s"]]),
    (Kind::Log, &[&["Message"], &["TimeGenerated"]]),
    (
        Kind::Resource,
        &[
            &["name", "id", "nodePool", "cluster", "clusterName"],
            &[
                "properties",
                "kubernetesVersion",
                "provisioningState",
                "properties_provisioningState",
                "powerState",
                "vmSize",
                "resourceGroup",
            ],
        ],
    ),
];

pub(super) struct Row {
    pub kind: Kind,
    pub cells: Tree,
    /// As Kubernetes writes it, so that the later of two is the greater. It is empty where the row shows none.
    pub time: String,
}

/// The kind of a table with these columns.
pub(super) fn kind_with(has: &dyn Fn(&str) -> bool) -> Option<Kind> {
    let fits = |groups: &[&[&str]]| groups.iter().all(|group| group.iter().any(|column| has(column)));
    SIGNS.iter().find(|(_, groups)| fits(groups)).map(|(kind, _)| *kind)
}

impl Row {
    pub fn new(cells: Tree) -> Option<Self> {
        let by_columns = kind_with(&|column| cells.entry(column).is_some())?;
        // A union of tables has the columns of all.
        let table = cells.get("Type").and_then(Tree::as_str);
        let named = TABLES.iter().find(|(name, _)| Some(*name) == table).map(|(_, kind)| *kind);
        Some(Self { kind: named.unwrap_or(by_columns), cells, time: String::new() })
    }

    /// The first of these columns that is not blank.
    pub fn cell(&self, columns: &[&str]) -> Option<&Tree> {
        let mut cells = columns.iter().filter_map(|column| self.cells.get(column));
        // `az` prints a null of Log Analytics as `None`.
        cells.find(|cell| !matches!(cell.as_str(), Some("" | "None")))
    }

    pub fn text(&self, columns: &[&str]) -> &str {
        self.cell(columns).and_then(Tree::as_str).unwrap_or("")
    }

    /// A value that the row implies, and does not print.
    pub fn word(&self, word: &str) -> Tree {
        Tree::text(word, self.cells.span)
    }

    /// Sets `path` to the first of these columns that is not blank.
    pub fn copy(&self, columns: &[&str], object: &mut Tree, path: &str) {
        self.cell(columns).inspect(|cell| object.set(path, (*cell).clone()));
    }

    pub fn cluster(&self) -> Identity {
        let ids = self.cells.entries().iter().filter(|entry| RESOURCE_IDS.iter().any(|id| entry.key.ends_with(id)));
        let by_id = ids.filter_map(|entry| entry.value.as_str()).find_map(|id| {
            // The diagnostics table has ids in capitals.
            let is_shouted = id.starts_with("/SUBSCRIPTIONS/");
            Identity::in_resource_id(&if is_shouted { id.to_ascii_lowercase() } else { id.to_owned() })
        });
        let name = Some(self.text(&["ClusterName"]).to_owned()).filter(|name| crate::read::clean::is_plain_name(name));
        by_id.unwrap_or(Identity { name, ..Identity::default() })
    }
}

/// `TimeGenerated [UTC]` and `RESOURCE GROUP` as keys.
pub(super) fn column_name(title: &str) -> String {
    title.take_while(|c| c != '[' && c != '(').replace(' ', "").replace('.', "_")
}

pub(super) fn entry(column: &str, value: Tree) -> Entry {
    Entry { key: column.into(), key_span: value.span, value }
}

pub(super) fn list(items: Vec<Tree>, span: Span) -> Tree {
    Tree::partial(Value::List(items), span)
}

/// The rows with the same key together, in the order in which they come.
pub(super) fn grouped<'r>(rows: &[&'r Row], key: &dyn Fn(&Row) -> String) -> Vec<Vec<&'r Row>> {
    let (mut places, mut groups) = (HashMap::<String, usize>::default(), Vec::<Vec<&Row>>::new());
    for row in rows {
        let place = *places.entry(key(row)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}
