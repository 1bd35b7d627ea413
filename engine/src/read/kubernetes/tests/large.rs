use std::sync::{Arc, Mutex};

use super::*;

const PODS: usize = 1200;

/// Pods of which every hundredth is stuck, enough of them to be read on several threads.
fn pods(file: &str) -> Vec<String> {
    let pod = printed(file);
    let stuck = |index| pod.replace("web-0", &format!("web-{index}"));
    (0..PODS).map(|index| if index % 100 == 0 { stuck(index) } else { stuck(index).replace("False", "True") }).collect()
}

fn json_list() -> String {
    format!("{{\n\"apiVersion\": \"v1\",\n\"items\": [\n{}],\n\"kind\": \"List\"\n}}\n", pods("get-pod.json").join(","))
}

#[test]
fn every_large_form_gives_each_pod_once_and_in_order() {
    let json = json_list();
    let items: String =
        pods("get-pod.yaml").iter().map(|pod| format!("- {}\n", pod.trim_end().replace('\n', "\n  "))).collect();
    let forms = [
        ("list", json.clone()),
        ("after a command", format!("\u{feff}PS> kubectl get pods -o json\n{json}PS>\n").replace('\n', "\r\n")),
        ("one line", json.lines().map(str::trim).collect()),
        ("stream", pods("get-pod.json").concat()),
        ("twice", json.repeat(2)),
        ("yaml", format!("apiVersion: v1\nitems:\n{items}kind: List\n")),
    ];
    for (form, text) in forms {
        let paste = paste(&text);
        let (facts, names) = (&paste.clusters[0], (0..PODS).map(|index| format!("web-{index}")));
        assert!(facts.kubernetes.pods.iter().map(|pod| pod.meta.name.clone()).eq(names), "{form}");
        let failures: Vec<_> = facts.messages.iter().filter(|message| message.is_failure).collect();
        assert_eq!((failures.len(), paste.is_understood()), (PODS / 100, true), "{form}");
        assert!(failures.iter().all(|message| message.span().text(&sources(&text)).starts_with("0/3 nodes")), "{form}");
    }
}

#[test]
fn a_large_list_that_is_cut_keeps_its_start_and_what_follows_it() {
    let json = json_list();
    let cut = json.find("\"web-1000\"").unwrap();
    let paste = paste(&format!("{}\nerror: unexpected EOF\n", &json[..cut + json[cut..].find("\"spec\"").unwrap()]));
    assert_eq!((paste.clusters[0].kubernetes.pods.len(), paste.remarks[0].kind), (1001, "cut-off"));
    assert_eq!(paste.clusters[0].messages.last().unwrap().as_str().trim(), "error: unexpected EOF");
}

#[test]
fn progress_grows_toward_one() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&shares);
    let meter = crate::source::Meter::new(Arc::new(move |share| heard.lock().unwrap().push(share)));
    read(&sources(&json_list()), false, &meter).unwrap();
    let shares = shares.lock().unwrap();
    assert!(shares.len() > 1 && shares.is_sorted() && (0.8..=1.0).contains(shares.last().unwrap()), "{shares:?}");
}

#[test]
fn a_pod_shares_with_the_one_before_it_only_what_is_the_same() {
    let base = r#"{"kind": "Pod", "metadata": {"name": "web-0", "namespace": "shop", "labels": {"app": "web"},
        "ownerReferences": [{"kind": "ReplicaSet", "name": "web"}]},
        "spec": {"nodeName": "one", "volumes": [{"name": "data", "emptyDir": {}}],
            "containers": [{"name": "app", "resources": {"requests": {"cpu": "1"}}}]},
        "status": {"conditions": [{"type": "Ready", "status": "True"}],
            "containerStatuses": [{"name": "app", "resources": {"requests": {"cpu":  "1"}}}]}}"#;
    let changes = [
        ("\"shop\"", "\"till\""),
        ("\"app\": \"web\"", "\"app\": \"db\""),
        ("ReplicaSet", "Job"),
        ("\"one\"", "\"two\""),
        ("emptyDir", "ephemeral"),
        ("\"cpu\": \"1\"", "\"cpu\": \"2\""),
        ("\"cpu\":  \"1\"", "\"cpu\":  \"3\""),
        ("\"True\"", "\"False\""),
        ("\"True\"", "\"True\", \"message\": \"at last\""),
    ];
    let last = |pods: &[&str]| {
        let mut pod = paste(&format!("[{}]", pods.join(","))).clusters[0].kubernetes.pods.pop().unwrap();
        pod.meta.span = Default::default();
        format!("{pod:?}")
    };
    for (old, new) in changes {
        let changed = base.replace(old, new);
        for [first, second] in [[base, &changed], [&changed, base], [&changed, &changed]] {
            let second = second.replace("web-0", "web-1");
            assert_eq!(last(&[first, &second]), last(&[&second]), "{new}");
        }
    }
}
