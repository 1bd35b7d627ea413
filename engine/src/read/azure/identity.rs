//! Which cluster a command, an object or an error is about.

use crate::facts::{Cluster, Command, Tree};
use crate::source::StrExt;

#[derive(Debug, Clone, Default)]
pub(in crate::read) struct Identity {
    pub name: Option<String>,
    pub resource_group: Option<String>,
    pub subscription: Option<String>,
    pub node_resource_group: Option<String>,
}

impl Identity {
    pub fn of_command(command: &Command) -> Self {
        if let Some(id) = ["--ids", "--url", "--uri"].iter().find_map(|flag| command.text(flag).value()) {
            return Self::in_resource_id(id).unwrap_or_default();
        }
        let Some(flag) = command.cluster_flag() else { return Self::default() };
        let [name, resource_group] =
            [&*flag.name, "--resource-group"].map(|flag| command.text(flag).value().and_then(usable));
        Self { name, resource_group, ..Self::default() }
    }

    pub fn named(name: Option<&str>, resource_group: Option<&str>) -> Self {
        Self { name: name.and_then(usable), resource_group: resource_group.and_then(usable), ..Self::default() }
    }

    /// From a name or an ARM id that the user gives for a source.
    pub fn given(text: &str) -> Option<Self> {
        Self::in_resource_id(text).or_else(|| Some(Self { name: Some(usable(text.trim())?), ..Self::default() }))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let mut cluster = Cluster::default();
        other.fill(&mut cluster);
        self.names(&cluster)
    }

    pub(super) fn of_cluster(tree: &Tree) -> Self {
        let text = |key| tree.get(key).and_then(Tree::as_str).and_then(usable);
        let by_id = Self::of_child(tree);
        Self {
            name: text("name").or(by_id.name),
            resource_group: text("resourceGroup").or_else(|| text("resourceGroupName")).or(by_id.resource_group),
            subscription: by_id.subscription.or_else(|| text("subscriptionId")),
            node_resource_group: text("nodeResourceGroup"),
        }
    }

    /// The cluster in the id of a pool or an upgrade profile.
    pub(super) fn of_child(tree: &Tree) -> Self {
        tree.get("id").and_then(Tree::as_str).and_then(Self::in_resource_id).unwrap_or_default()
    }

    /// The cluster that an error names: in a resource id, or in the words of ARM, the portal, Terraform or the autoscaler.
    pub fn in_message(text: &str) -> Option<Self> {
        const CLUSTER: &[&str] = &[
            "Cluster Name",
            "Kubernetes Cluster",
            "Managed Cluster",
            "size for cluster",
            "Kubernetes service",
            "container service",
        ];
        let by_id = Self::in_resource_id(text).unwrap_or_default();
        // Splitting sets up a search that costs more than this one.
        let provisioned = Some(text)
            .filter(|text| text.contains(" in resource group "))
            .and_then(|text| text.split_once("for container service ")?.1.split_once(" in resource group "));
        let name = by_id.name.or_else(|| quoted_after(text, CLUSTER)).or_else(|| usable(provisioned?.0))?;
        // There ARM names the cluster's group or that of its nodes, whichever it was writing to.
        let provisioned_group =
            provisioned.and_then(|(_, rest)| usable(rest.split(' ').next()?)).filter(|group| !group.starts_with("MC_"));
        Some(Self {
            name: Some(name),
            resource_group: by_id
                .resource_group
                .or_else(|| {
                    quoted_after(text, &["Resource Group Name", "Resource Group", "resourceGroup"])
                        .filter(|group| !group.starts_with("MC_"))
                })
                .or(provisioned_group),
            subscription: by_id.subscription.or_else(|| quoted_after(text, &["(Subscription"])),
            node_resource_group: None,
        })
    }

    pub fn in_resource_id(text: &str) -> Option<Self> {
        const CLUSTERS: &str = "Microsoft.ContainerService/managedClusters/";
        let mut from = 0;
        while let Some(at) = text.part(from..).find_any_case(CLUSTERS).map(|offset| from + offset) {
            from = at + CLUSTERS.len();
            let path = text
                .part(text.ceil_char_boundary(at.saturating_sub(250))..at)
                .rsplit([' ', '\'', '"'])
                .next()
                .unwrap_or("");
            let segment =
                |key: &str| usable(path.part(path.find_any_case(key)? + key.len()..).take_while(|c| c != '/'));
            let name = text.part(from..).take_while(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            // Without a path before it, this is an action such as `…/managedClusters/read`, unless ARM names its group.
            if path.contains('/') || text.part(from + name.len()..).starts_with("' under resource group") {
                let (resource_group, subscription) = (segment("/resourceGroups/"), segment("/subscriptions/"));
                return Some(Self {
                    name: Some(usable(name)?),
                    resource_group,
                    subscription,
                    node_resource_group: None,
                });
            }
        }
        None
    }

    /// Whether this names `cluster`, by its name or by its `MC_` group.
    pub fn names(&self, cluster: &Cluster) -> bool {
        let shares_name = self.name.is_some() && cluster.name.is_some();
        let shares_group =
            self.node_resource_group.is_some() && (cluster.node_resource_group.is_some() || cluster.name.is_some());
        (shares_name || shares_group) && self.may_be(cluster)
    }

    /// Whether nothing that is known of both differs.
    pub fn may_be(&self, cluster: &Cluster) -> bool {
        let agree = |own: &Option<String>, other: &Option<String>| {
            own.as_ref().zip(other.as_ref()).is_none_or(|(own, other)| own.eq_ignore_ascii_case(other))
        };
        // An `MC_` group holds its cluster's name, unless the user chose another.
        let holds = |group: &Option<String>, name: &Option<String>| {
            let default_group = group.as_ref().filter(|group| group.strip_prefix_any_case("MC_").is_some());
            default_group
                .zip(name.as_ref())
                .is_none_or(|(group, name)| group.find_any_case(&format!("_{name}_")).is_some())
        };
        let same_nodes = agree(&self.node_resource_group, &cluster.node_resource_group)
            && (holds(&self.node_resource_group, &cluster.name) || cluster.node_resource_group.is_some())
            && (holds(&cluster.node_resource_group, &self.name) || self.node_resource_group.is_some());
        agree(&self.name, &cluster.name)
            && agree(&self.resource_group, &cluster.resource_group)
            && agree(&self.subscription, &cluster.subscription)
            && (same_nodes || self.name.is_some() && cluster.name.is_some())
    }

    pub fn fill(&self, cluster: &mut Cluster) {
        let fields = [
            (&mut cluster.name, &self.name),
            (&mut cluster.resource_group, &self.resource_group),
            (&mut cluster.subscription, &self.subscription),
            (&mut cluster.node_resource_group, &self.node_resource_group),
        ];
        for (known, seen) in fields.into_iter().filter(|(known, _)| known.is_none()) {
            known.clone_from(seen);
        }
    }
}

/// The pool that an error names, in a resource id or in quotes.
pub(in crate::read) fn pool_in_message(text: &str) -> Option<String> {
    let in_id = || {
        let at = text.find_any_case("/agentPools/").filter(|&at| !text.part(..at).ends_with("managedClusters"))?;
        usable(text.part(at + "/agentPools/".len()..).take_while(|c| c.is_ascii_alphanumeric()))
    };
    quoted_after(text, &["Agent Pool Name", "Node Pool Name", "node pool", "agent pool"]).or_else(in_id)
}

/// The name in quotes after the first of these words that has one.
fn quoted_after(text: &str, leads: &[&str]) -> Option<String> {
    memchr::memchr2(b'"', b'\'', text.as_bytes())?;
    leads.iter().find_map(|lead| {
        let mut rest = text;
        std::iter::from_fn(|| {
            rest = rest.part(rest.find_any_case(lead)? + lead.len()..);
            Some(rest.trim_start_matches([' ', '\n', '(', ':']))
        })
        .find_map(|after| after.strip_prefix(['"', '\'']))
        .and_then(|quoted| usable(quoted.take_while(|c| !"\"'".contains(c))))
    })
}

/// A name that Azure could have, and not one that somebody blanked out.
fn usable(name: &str) -> Option<String> {
    let is_blanked =
        name.len() >= 3 && name.chars().all(|c| "xX-_.".contains(c)) || name.eq_ignore_ascii_case("redacted");
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_.()".contains(c)) && (1..=100).contains(&name.len());
    (is_name && !is_blanked).then(|| name.to_owned())
}
