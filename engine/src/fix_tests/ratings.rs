//! The tables of commands and of fields, and the risks that follow from them.

use super::{CLUSTER, fixes, reports, request};
use crate::finding::{CommandLine, Remedy};
use crate::source::Source;
use crate::tables::fields::{self, Level};
use crate::tables::{az, commands};
use crate::{Risk, Shell, SideEffect, read};

/// Such as "disruptive evicts-pods".
fn rating(paste: &str, remedy: Remedy) -> String {
    let read = read::read(&[Source::new("", paste)], false, &Default::default()).unwrap();
    let (risk, effects) = remedy.rate(&read.clusters.first().cloned().unwrap_or_default(), &[]);
    let names = serde_json::to_string(&(risk, effects)).unwrap();
    names.replace(['[', ']', '"'], "").replace(',', " ").trim().to_owned()
}

#[test]
fn a_command_is_rated_by_its_verb_its_flags_and_the_cluster() {
    const REIMAGES: &str = "disruptive reimages-nodes evicts-pods";
    const ONE_WAY: &str = "disruptive reimages-nodes evicts-pods irreversible";
    for (command, expected) in [
        ("az aks nodepool list @pools", "read-only"),
        ("az aks update @cluster --tier standard --no-wait", "in-place"),
        ("az aks update @cluster --yes", REIMAGES),
        ("az aks update @cluster --enable-apiserver-vnet-integration", ONE_WAY),
        ("az aks update @cluster --network-plugin-mode overlay", ONE_WAY),
        ("az aks update @cluster --custom-ca-trust-certificates {file}", REIMAGES),
        ("az aks update @cluster --node-os-upgrade-channel NodeImage", REIMAGES),
        ("az aks update @cluster --network-policy none", "in-place"),
        ("az aks update @cluster --disable-local-accounts", "disruptive may-lock-out"),
        ("az aks update @cluster --api-server-authorized-ip-ranges {ranges}", "disruptive may-lock-out"),
        ("az aks update @cluster --api-server-authorized-ip-ranges {present_ranges},{ip}", "in-place"),
        ("az aks update @cluster --new-flag", "disruptive unrated"),
        ("az aks upgrade @cluster --kubernetes-version 1.35", ONE_WAY),
        ("az aks upgrade @cluster --kubernetes-version 1.35 --control-plane-only", "disruptive irreversible"),
        ("az aks nodepool upgrade @pools --name db --node-image-only", REIMAGES),
        ("az aks nodepool upgrade @pools --name idle --node-image-only", "in-place"),
        ("az aks nodepool update @pools --name db --os-sku {sku}", REIMAGES),
        ("az aks nodepool update @pools --name db --node-taints team=db:NoExecute", "in-place"),
        ("az aks nodepool update @pools --name db --node-taints {taints_to_keep}", "in-place"),
        ("az aks nodepool update @pools --name system --node-taints team=db:NoExecute", "disruptive evicts-pods"),
        ("az aks nodepool scale @pools --name db --node-count 4", "in-place"),
        ("az aks nodepool scale @pools --name db --node-count 2", "disruptive evicts-pods"),
        ("az aks stop @cluster", "disruptive evicts-pods interrupts-traffic"),
        ("az aks create --name {new_cluster}", "rebuild replaces-cluster"),
        (r#"az aks command invoke @cluster --command "kubectl get nodes""#, "in-place"),
        (r#"az aks command invoke @cluster --command "kubectl delete ns a""#, "disruptive unrated"),
        ("az disk delete --name a", "disruptive irreversible"),
        ("kubectl taint nodes a team=db:NoExecute", "disruptive evicts-pods"),
        ("kubectl taint nodes a team=db:NoExecute-", "in-place"),
        ("kubectl set resources deployment/web --limits memory=1Gi", "disruptive restarts-pods"),
        ("kubectl scale deployment web --replicas=0", "disruptive evicts-pods"),
        ("kubectl delete pod/web-0", "disruptive restarts-pods"),
        ("kubectl delete pvc data", "disruptive irreversible"),
        ("helm rollback shop 3", "disruptive restarts-pods"),
        ("kubectl frobnicate", "disruptive unrated"),
        ("rm -r data", "disruptive unrated"),
    ] {
        assert_eq!(rating(CLUSTER, Remedy::new(Risk::ReadOnly, String::new()).run(command)), expected, "{command}");
    }
}

#[test]
fn local_accounts_go_safely_only_where_an_admin_group_is_known() {
    let fix = || Remedy::in_place("").run("az aks update @cluster --disable-local-accounts");
    let with_group = CLUSTER.replace(r#""adminGroupObjectIDs": null"#, r#""adminGroupObjectIDs": ["1"]"#);
    assert_eq!(rating(&with_group, fix()), "in-place");
    assert_eq!(rating("", fix()), "disruptive may-lock-out");
}

#[test]
fn a_declared_effect_adds_and_a_stated_risk_counts_only_for_words() {
    let mut restart = Remedy::new(Risk::ReadOnly, String::new()).run("kubectl rollout restart deployment web");
    restart.declared.push(SideEffect::Irreversible);
    assert_eq!(rating("", restart), "disruptive restarts-pods irreversible");
    assert_eq!(rating("", Remedy::new(Risk::Disruptive, String::new()).run("kubectl uncordon a")), "in-place");
    assert_eq!(rating("", Remedy::in_place("").run("kubectl get pods")), "in-place");
    assert_eq!(rating("", Remedy::new(Risk::Rebuild, String::new())), "rebuild");
}

/// With `AKSPLAIN_COMMANDS=FILE` it also lists them there, for the real az's parser.
#[test]
fn every_printed_command_has_a_row() {
    let words = |command: &str| {
        let command = command.split_once("=$(").map_or(command, |(_, lookup)| lookup);
        CommandLine::new(command.to_owned()).as_command(&[]).words
    };
    let mut printed = Vec::new();
    for report in reports(Shell::Bash) {
        for (finding, fix) in report.findings.iter().flat_map(|own| own.fixes.iter().map(move |fix| (own, fix))) {
            let is_said_so =
                fix.commands.iter().any(|own| commands::does(&words(own)).is_some_and(|does| does.contains("unrated")));
            assert!(is_said_so || !fix.effects.contains(&SideEffect::Unrated), "a row is missing for {fix:#?}");
            printed.extend(fix.commands.iter().map(|command| [&finding.rule, &fix.title, command].map(String::clone)));
        }
        for next in report.next {
            assert!(commands::does(&words(&next.command)).is_some(), "a row is missing for {}", next.command);
            printed.push(["next".to_owned(), next.why, next.command]);
        }
    }
    if let Some(path) = std::env::var_os("AKSPLAIN_COMMANDS") {
        std::fs::write(path, serde_json::to_string(&printed).unwrap()).unwrap();
    }
}

#[test]
fn a_rebuild_comes_last() {
    let paste = "Changing property 'imageReference' is not allowed.";
    let risks: Vec<_> = fixes(&request(paste).diagnose().unwrap()).map(|fix| fix.risk).collect();
    assert_eq!(risks, [Risk::Disruptive, Risk::Rebuild]);
}

#[test]
fn the_tables_use_only_words_and_flags_that_exist() {
    const WORDS: [&str; 5] = ["reads", "in-place", "rotates-pool", "as-az", "sets-fields"];
    let check = |cell: &str, conditions: &[&str]| {
        for part in cell.split_terminator("; ") {
            let (tests, words) = part.rsplit_once(": ").unwrap_or(("", part));
            assert!(words.split(' ').all(|word| WORDS.contains(&word) || SideEffect::named(word).is_some()), "{cell}");
            let is_known = |test: &str| conditions.contains(&test.split(' ').next().unwrap());
            assert!(tests.split_terminator(" and ").all(is_known), "{cell}");
        }
        assert!(!cell.rsplit("; ").next().unwrap().contains(": "), "{cell} has no last resort");
    };
    for row in fields::of(Level::Cluster).chain(fields::of(Level::Pool)) {
        assert!(!row.with_az.is_empty(), "{row:?}");
        for cell in [row.with_az, row.with_terraform] {
            check(cell, &["from", "to", "adds", "drops", "lower", "private", "no-admin"]);
        }
        row.flags().for_each(|(flag, _)| assert!(!az::commands_with(flag).is_empty(), "az has no {flag}"));
    }
    for row in include_str!("../../data/commands.tsv").lines().filter(|line| !line.starts_with('#')).skip(1) {
        check(row.split('\t').nth(1).unwrap(), &["with", "bare", "pools-stay", "exists"]);
    }
}
