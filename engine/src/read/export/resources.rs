//! The portal's and Resource Graph's lists, and the activity log, as `az` would print them.

use foldhash::HashSet;

use super::row::{ACTIVITY_STATUS, RESOURCE_IDS, Row};
use crate::facts::{Tree, Value, same_key};
use crate::read::scan::Scan;
use crate::read::syntax;
use crate::source::StrExt;

const CLUSTER_TYPE: &str = "Microsoft.ContainerService/managedClusters";
/// The portal's titles, and what a query often calls a column.
const OTHER_NAMES: &[(&str, &str)] = &[("nodePool", "name"), ("nodeSize", "vmSize"), ("operatingSystem", "osSku")];
const TWINS: &str = "two rows have this name and group, and no id that tells them apart. Paste `az aks list -o json` \
                     for each subscription.";

pub(super) fn listed(scan: &mut Scan<'_>, rows: &[&Row]) -> Vec<Tree> {
    let mut seen = HashSet::default();
    let resource = |row: &&Row| {
        let mut resource = Tree::partial(Value::Map(Vec::new()), row.cells.span);
        for cell in row.cells.entries().iter().filter(|cell| row.cell(&[&cell.key]).is_some()) {
            let key =
                OTHER_NAMES.iter().find(|(other, _)| same_key(other, &cell.key)).map_or(&*cell.key, |(_, own)| own);
            // Resource Graph names a column after its path, with underscores.
            let path = key.strip_prefix_any_case("properties_").unwrap_or(key).replace('_', ".");
            resource.set(&path, with_json_read(scan, &cell.value));
        }
        if resource.entry("name").is_none() {
            row.copy(&["cluster", "clusterName"], &mut resource, "name");
        }
        as_az_prints(row, &mut resource);
        let key = format!("{}/{}", row.text(&["resourceGroup"]), row.text(&["name"]));
        if row.cell(&["subscription"]).is_some()
            && is_cluster(&resource)
            && row.cell(&["id"]).is_none()
            && !seen.insert(key)
        {
            scan.out.remark("ambiguous", row.cells.span, TWINS);
        }
        resource
    };
    rows.iter().map(resource).collect()
}

fn with_json_read(scan: &Scan<'_>, cell: &Tree) -> Tree {
    let text = scan.text.slice(scan.text.range_of(cell.span));
    let is_json = cell.as_str().is_some() && text.as_str().starts_with(['{', '[']);
    let parsed = is_json.then(|| syntax::parse_json(&text, 0).ok()).flatten();
    parsed.map_or_else(|| cell.clone(), |parsed| parsed.tree)
}

fn is_cluster(resource: &Tree) -> bool {
    resource.get("type").and_then(Tree::as_str).is_some_and(|kind| kind.eq_ignore_ascii_case(CLUSTER_TYPE))
}

/// The portal prints `Kubernetes service`, `West Europe` and `Failed (Running)`.
fn as_az_prints(row: &Row, resource: &mut Tree) {
    let reworded =
        |column: &str, word: &str| Tree::text(word, row.cell(&[column]).map_or(row.cells.span, |cell| cell.span));
    let kind = row.text(&["type"]);
    if kind.strip_prefix_any_case("Kubernetes service").is_some_and(|rest| !rest.contains("Arc")) {
        resource.set("type", reworded("type", CLUSTER_TYPE));
    } else if !kind.is_empty()
        && !kind.contains('/')
        && resource.entry("kubernetesVersion").or(resource.entry("vmSize")).is_none()
    {
        resource.set("type", reworded("type", &format!("other/{kind}")));
    }
    if let Some(location) = row.cell(&["location"]).and_then(Tree::as_str) {
        resource.set("location", reworded("location", &location.replace(' ', "").to_ascii_lowercase()));
    }
    if row.cell(&["status"]).and_then(Tree::as_str).is_some() {
        resource.remove("status");
    }
    for word in row.text(&["status"]).split(['(', ')', ' ']).filter(|word| !word.is_empty()).take(2) {
        let path = if ["Running", "Stopped"].contains(&word) { "powerState.code" } else { "provisioningState" };
        resource.set(path, reworded("status", word));
    }
}

pub(super) fn activity(rows: &[&Row]) -> Vec<Tree> {
    let entry = |row: &&Row| {
        let mut entry = Tree::partial(Value::Map(Vec::new()), row.cells.span);
        let status = row.text(ACTIVITY_STATUS);
        entry.set("status", row.word(if status == "Success" { "Succeeded" } else { status }));
        entry.set("operationName", row.word(row.text(&["OperationNameValue", "OperationName"])));
        entry.set("eventTimestamp", row.word(&row.time));
        let mut ids = row.cells.entries().iter().filter(|cell| RESOURCE_IDS.iter().any(|id| cell.key.ends_with(id)));
        ids.find(|id| id.value.as_str().is_some_and(|id| id.starts_with('/')))
            .inspect(|id| entry.set("resourceId", id.value.clone()));
        entry
    };
    rows.iter().map(entry).collect()
}
