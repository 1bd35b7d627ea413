//! What the labels of nodes say about their pool and their cluster.

use crate::facts::{Cluster, Meta, Node, Tree};
use crate::read::collector::Collector;
use crate::source::{Span, StrExt, Text};

/// A longer value is cut to fit in a label.
const LABEL_BYTES: usize = 63;
/// Each field of a pool with the label that shows it.
const POOL_FIELDS: &[(&str, &str)] = &[
    ("mode", "kubernetes.azure.com/mode"),
    ("vmSize", "node.kubernetes.io/instance-type"),
    ("osType", "kubernetes.io/os"),
    ("scaleSetPriority", "kubernetes.azure.com/scalesetpriority"),
];

/// The `MC_` group of a node, by its label or by the id of its machine.
pub(super) fn node_resource_group(node: &Meta, provider_id: &str) -> Option<String> {
    const GROUPS: &str = "/resourceGroups/";
    let by_id = || Some(provider_id.part(provider_id.find_any_case(GROUPS)? + GROUPS.len()..).take_while(|c| c != '/'));
    let group = node.label("kubernetes.azure.com/cluster").filter(|group| group.len() < LABEL_BYTES).or_else(by_id)?;
    super::names::is_name(group).then(|| group.to_owned())
}

/// `MC_shop-rg_shop_westeurope` names its cluster, unless one of the names holds an underscore.
pub(super) fn name_cluster(cluster: &mut Cluster) {
    let parts = cluster.node_resource_group.as_deref().and_then(|group| group.strip_prefix_any_case("MC_"));
    if let [group, name, _] = parts.unwrap_or("").split('_').collect::<Vec<_>>().as_slice() {
        cluster.resource_group.get_or_insert_with(|| (*group).to_owned());
        cluster.name.get_or_insert_with(|| (*name).to_owned());
    }
}

/// Adds the pool of a node. What `az` printed of it knows better, and so stays.
pub(super) fn add_pool_of(node: &Node, text_at: &dyn Fn(Span) -> Text<'static>, out: &mut Collector) {
    let meta = &node.meta;
    let Some(name) = meta.label("kubernetes.azure.com/agentpool").or_else(|| meta.label("agentpool")) else { return };
    let facts = out.state();
    let known = facts.pool(name);
    if name.is_empty() || known.is_none() && (facts.pools_complete || facts.pools.len() > 200) {
        return;
    }
    let labelled = |label: &str, value: &str| {
        let text = text_at(meta.span);
        let start = text.as_str().find(label).unwrap_or(0);
        let end = text.as_str().part(start + label.len()..).find_any_case(value).map_or(0, |gap| gap + value.len());
        Tree::text(value, text.span(start..text.as_str().len().min(start + label.len() + end)))
    };
    let mut pool = Tree { span: meta.span, ..Tree::default() };
    if known.is_none() {
        pool.set("name", labelled("agentpool", name));
    }
    for (field, label) in POOL_FIELDS.iter().filter(|(field, _)| known.is_none_or(|pool| !pool.field(field).is_known()))
    {
        if let Some(value) = meta.label(label) {
            pool.set(field, labelled(label, &(value.part(..1).to_ascii_uppercase() + value.part(1..))));
        }
    }
    if !pool.entries().is_empty() {
        out.add_pool(name, pool);
    }
}
