//! The fix for what cannot change once a pool is made: a new pool like the old one.

use std::sync::LazyLock;

use crate::rules::functions::prelude::*;
use crate::tables::az;
use crate::tables::fields::{self, FieldRow, Level, Takes};

/// AKS puts these labels and taints on a pool by itself.
const AKS_PREFIX: &str = "kubernetes.azure.com/";
/// What Azure reports of a pool, and no request sets.
const REPORTED: &str = "name id type apiVersion resourceGroup eTag status systemData provisioningState powerState \
                        currentOrchestratorVersion nodeImageVersion virtualMachineNodesStatus";
/// What a new pool gets by itself, for fields that have no flag.
const USUAL: &[&str] = &["OS", "Rolling", "LocalUser", "OCIContainer"];
/// Of a pool that the paste does not show, at least these are looked up.
const ESSENTIAL: &[&str] = &["mode", "vmSize", "count", "osType"];

/// The fields that a new pool can be given, each with its flag.
static OFFERED: LazyLock<Vec<(&FieldRow, &str, Takes)>> = LazyLock::new(|| {
    let offered = az::flags_of("nodepool add");
    let flag_of = |row: &FieldRow| row.flags().find(|(flag, _)| offered.contains(flag));
    fields::of(Level::Pool).filter_map(|row| flag_of(row).map(|(flag, takes)| (row, flag, takes))).collect()
});

pub(crate) struct Replacement {
    pub commands: Vec<CommandLine>,
    /// What the fix's title must add. `rules/shared/pools.toml` has the words.
    pub notes: Vec<Phrase>,
}

/// Gives `add` all that the old pool has but the field at fault, then drains and deletes the old pool. Where the new
/// pool would lack something, a note says so, and the old one is left alone.
pub(crate) fn replacement(
    facts: &Facts,
    pool: Option<&Pool>,
    mut add: CommandLine,
    at_fault: Option<&str>,
) -> Replacement {
    let (mut commands, mut notes) = (Vec::new(), Vec::new());
    let given = add.as_command(&[]);
    let (mut covered, mut files) = (Vec::new(), Vec::new());
    for &(row, flag, takes) in OFFERED.iter() {
        let field = pool.map(|pool| pool.field(row.path)).unwrap_or_default();
        let is_set_anew = given.has(flag) || at_fault.is_some_and(|path| same_key(path, row.path));
        let carried = match field.value() {
            _ if is_set_anew => Some(None),
            Some(_) if row.path == "orchestratorVersion" => Some(pool.and_then(|pool| own_version(facts, pool))),
            Some(old) => arguments(row, takes, old),
            None => Some((!field.is_known() && ESSENTIAL.contains(&row.path)).then(|| vec![Word::Unknown])),
        };
        covered.extend(carried.is_some().then_some(row.path));
        let Some(values) = carried.flatten() else { continue };
        if takes == Takes::File {
            files.push(row.path);
        } else if ESSENTIAL.contains(&row.path) || row.path.ends_with("Id") {
            // Where the value is printed, the lookup is dropped. A redacted id is not printed.
            let slot = flag.trim_start_matches('-').replace('-', "_");
            commands.push(CommandLine::new(format!(
                "{{{slot}}} = az aks nodepool show @pool --query {} --output tsv",
                row.path
            )));
        }
        add = add.flag(flag, values);
    }
    if !files.is_empty() {
        notes.push(Phrase::from("replacement-needs-files").set_names("pool_fields", files));
    }
    let name = pool.and_then(|pool| free_name(facts, pool));
    let named = |line: CommandLine| name.iter().fold(line, |line, name| line.with("new_pool", name));
    commands.push(named(add));
    let Some(pool) = pool.filter(|pool| pool.is_whole()) else {
        notes.push("replacement-of-unseen-pool".into());
        return Replacement { commands, notes };
    };
    let mut lost = Vec::new();
    left_out(&pool.tree, "", &covered, &mut lost);
    if !lost.is_empty() {
        notes.push(Phrase::from("replacement-lacks-fields").set_names("pool_fields", lost));
        return Replacement { commands, notes };
    }
    notes.push("replacement-deletes-old-pool".into());
    if pool.count().value() != Some(0) {
        // It also fails where kubectl points at another cluster, whose pool must not be drained.
        let slot = given.text("--name").value().unwrap_or_default().trim_start_matches('$');
        commands.push(named(CommandLine::new(format!(
            "kubectl wait nodes --selector kubernetes.azure.com/agentpool={{{slot}}} --for condition=Ready --timeout 10m"
        ))));
        commands.push(CommandLine::new(
            "kubectl drain --selector kubernetes.azure.com/agentpool={pool} --ignore-daemonsets --delete-emptydir-data",
        ));
    }
    commands.push(CommandLine::new("az aks nodepool delete @pool"));
    Replacement { commands, notes }
}

/// A new pool gets the control plane's version by itself.
fn own_version(facts: &Facts, pool: &Pool) -> Option<Vec<Word>> {
    let own = pool.version().value().filter(|own| facts.cluster.version().value() != Some(*own))?;
    Some(vec![Word::Literal(own.to_string())])
}

/// The values that repeat `old`, or none where the flag is left out. Nothing where the flag cannot repeat it.
fn arguments(row: &FieldRow, takes: Takes, old: &Tree) -> Option<Option<Vec<Word>>> {
    let is_own = |text: &String| !text.is_empty() && !text.starts_with(AKS_PREFIX);
    let items = || old.items().iter().map(scalar).collect::<Option<Vec<_>>>();
    let values: Vec<String> = match takes {
        Takes::Switch(is_on) => return Some((old.as_bool()? == is_on).then(Vec::new)),
        Takes::File => return Some(is_set(old).then(|| vec![Word::Unknown])),
        Takes::Words => items()?,
        Takes::Commas => vec![items()?.into_iter().filter(is_own).collect::<Vec<_>>().join(",")],
        Takes::Pairs => {
            let pair = |entry: &Entry| format!("{}={}", entry.key, entry.value.as_str().unwrap_or(""));
            old.entries().iter().map(pair).collect()
        }
        Takes::OneOf(choices) if choices.find_any_case(&format!("{}*", scalar(old)?)).is_some() => Vec::new(),
        _ if !is_set(old) && !["count", "minCount"].contains(&row.path) => Vec::new(),
        _ => vec![scalar(old)?],
    };
    let values: Vec<Word> = values.into_iter().filter(is_own).map(Word::Literal).collect();
    Some((!values.is_empty()).then_some(values))
}

fn scalar(tree: &Tree) -> Option<String> {
    match &tree.value {
        Value::Number(number) => serde_json::to_string(number).ok().map(|text| text.trim_end_matches(".0").to_owned()),
        Value::Text(text) => Some(text.clone()),
        _ => None,
    }
}

fn is_set(tree: &Tree) -> bool {
    match &tree.value {
        Value::Null | Value::Bool(false) => false,
        Value::Hidden | Value::Bool(true) => true,
        Value::Number(number) => *number != 0.0,
        Value::Text(text) => !["", "0"].contains(&text.as_str()) && !USUAL.contains(&text.as_str()),
        Value::List(items) => items.iter().any(is_set),
        Value::Map(entries) => entries.iter().any(|entry| is_set(&entry.value)),
    }
}

/// Finds the paths below `above` that are set, and that no flag covers.
fn left_out(tree: &Tree, above: &str, covered: &[&str], found: &mut Vec<String>) {
    for entry in tree.entries().iter().filter(|entry| is_set(&entry.value)) {
        let path = format!("{above}{}", entry.key);
        if covered.iter().copied().chain(REPORTED.split(' ')).any(|own| same_key(own, &path)) {
            continue;
        }
        if covered.iter().filter_map(|own| own.split_once('.')).any(|(parent, _)| same_key(parent, &path)) {
            left_out(&entry.value, &format!("{path}."), covered, found);
        } else {
            found.push(path);
        }
    }
}

fn free_name(facts: &Facts, pool: &Pool) -> Option<String> {
    let longest = if pool.is_windows() { 6 } else { 12 };
    let stem = pool.name.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = Some(stem.part(..stem.len().min(longest - 1))).filter(|stem| !stem.is_empty())?;
    (2..10).map(|number| format!("{stem}{number}")).find(|name| facts.pool(name).is_none())
}
