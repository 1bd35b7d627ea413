//! Reads who was refused what out of the API server's `Forbidden`.

use foldhash::HashSet;

use crate::rules::functions::prelude::*;

/// Since 1.12 the action reads `list resource "pods" in API group ""`; before, `list pods`.
const DENIALS: [&str; 2] = [
    "User {user} cannot {action:text} in the namespace {namespace}",
    "User {user} cannot {action:text} at the cluster scope",
];

const VERBS: &[&str] = &[
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "impersonate",
    "bind",
    "escalate",
    "proxy",
];
/// The common resources that are in no namespace.
const CLUSTER_WIDE: &[&str] = &[
    "nodes",
    "namespaces",
    "persistentvolumes",
    "storageclasses",
    "clusterroles",
    "clusterrolebindings",
    "customresourcedefinitions",
    "users",
    "groups",
];
/// In a paste with no more messages than this, like refusals are gathered into one grant.
const GATHERED_AMONG: usize = 40;

pub(super) struct Denial {
    pub user: Option<String>,
    pub verb: String,
    /// As kubectl takes them: `pods`, `deployments.apps/scale`, or a URL path such as `/metrics`.
    pub resources: Vec<String>,
    /// The name of each object that was asked for; nothing where one refusal names none.
    objects: Option<Vec<String>>,
    /// Nothing at the cluster scope.
    pub namespace: Option<String>,
    /// The message goes on far enough to name the scope.
    pub is_scoped: bool,
}

impl Denial {
    /// The refusal at `hit`, with the other resources that the same user was refused in the same way.
    pub fn gathered(cx: &Context<'_>, hit: &Hit<'_>) -> Option<Self> {
        let mut denial = Self::at(hit)?;
        let messages = if cx.facts.messages.len() <= GATHERED_AMONG { cx.facts.messages.as_slice() } else { &[] };
        let (mut resources, mut objects) = (Vec::new(), denial.objects.take());
        for (message, pattern) in messages.iter().flat_map(|message| DENIALS.iter().map(move |one| (message, one))) {
            let others = Hit::all_in(cx.facts, message, pattern);
            for other in others.iter().filter_map(Self::at).filter(|other| other.key() == denial.key()) {
                resources.extend(other.resources);
                objects = objects.zip(other.objects).map(|(all, more)| [all, more].concat());
            }
        }
        denial.resources = without_repeats([resources, denial.resources].concat());
        denial.objects = objects.map(without_repeats);
        Some(denial)
    }

    fn at(hit: &Hit<'_>) -> Option<Self> {
        let is_filler = |word: &&str| ["", "resource", "path", "in", "API", "group"].contains(word);
        let words = hit.get("action")?.split(' ').map(|word| word.trim_matches(['"', '\'', '`', '\\', ':', ',']));
        let words: Vec<&str> = words.filter(|word| !is_filler(word)).collect();
        let namespace = hit.get("namespace").map(str::to_owned);
        let is_scoped = namespace.is_some() || hit.text().ends_with("scope");
        let (verb, resource) = match words.as_slice() {
            [verb, path, ..] if path.starts_with('/') && !is_scoped => (verb, (*path).to_owned()),
            [verb, resource] => (verb, (*resource).to_owned()),
            [verb, resource, group] => match resource.split_once('/') {
                Some((resource, part)) => (verb, format!("{resource}.{group}/{part}")),
                None => (verb, format!("{resource}.{group}")),
            },
            [verb, resource, ..] if !is_scoped => (verb, (*resource).to_owned()),
            _ => return None,
        };
        let user = hit.get("user").map(str::to_owned);
        VERBS.contains(verb).then(|| Self {
            user,
            verb: (*verb).to_owned(),
            resources: vec![resource],
            objects: object_before(hit).map(|object| vec![object.to_owned()]),
            namespace,
            is_scoped,
        })
    }

    fn key(&self) -> (Option<&str>, &str, Option<&str>) {
        (self.user.as_deref(), &self.verb, self.namespace.as_deref())
    }

    /// `namespace:name`.
    pub fn service_account(&self) -> Option<&str> {
        self.user.as_deref()?.strip_prefix("system:serviceaccount:")
    }

    pub fn is_read(&self) -> bool {
        ["get", "list", "watch"].contains(&self.verb.as_str())
    }

    /// A message that is cut off before its scope is taken to mean one namespace, which is the smaller grant.
    pub fn is_in_namespace(&self) -> bool {
        let has_none = |resource: &String| {
            resource.starts_with('/') || CLUSTER_WIDE.contains(&resource.take_while(|c| c.is_ascii_alphabetic()))
        };
        self.namespace.is_some() || !self.is_scoped && !self.resources.iter().any(has_none)
    }

    /// The objects to limit a grant to, where one on all of their kind would hand out secrets or other identities.
    pub fn objects_to_name(&self) -> &[String] {
        let is_sensitive = match self.verb.as_str() {
            "impersonate" | "bind" | "escalate" => self.resources.len() == 1,
            "get" | "update" | "patch" | "delete" => self.resources == ["secrets"],
            _ => false,
        };
        self.objects.as_deref().filter(|_| is_sensitive).unwrap_or_default()
    }
}

/// The `db` of `secrets "db" is forbidden: User …`.
fn object_before<'f>(hit: &Hit<'f>) -> Option<&'f str> {
    let lead = hit.before().trim_end().trim_end_matches("forbidden:").trim_end().strip_suffix("is")?.trim_end();
    let (_, name) = lead.strip_suffix('"')?.trim_end_matches('\\').rsplit_once('"')?;
    Some(name).filter(|name| !name.is_empty() && !name.contains(char::is_whitespace))
}

fn without_repeats(texts: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::default();
    texts.into_iter().filter(|text| seen.insert(text.clone())).collect()
}
