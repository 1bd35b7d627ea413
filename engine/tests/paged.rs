//! A large input that is read a page at a time gives the report that it gives when it is read whole.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use aksplain::Request;
use aksplain::invocation::{Store, paged};
use serde_json::{Value, json};

const PODS: usize = 1500;

#[derive(Default)]
struct Reads {
    longest: AtomicUsize,
    /// From this offset on, the bytes are gone.
    end: AtomicUsize,
}

struct Held(Vec<u8>, Arc<Reads>);

impl Store for Held {
    fn size(&self) -> usize {
        self.0.len()
    }

    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String> {
        if start + into.len() > self.1.end.load(Ordering::Relaxed) {
            return Err("it is gone".to_owned());
        }
        self.1.longest.fetch_max(into.len(), Ordering::Relaxed);
        into.copy_from_slice(self.0.get(start..start + into.len()).ok_or("past the end")?);
        Ok(())
    }
}

fn open(bytes: &[u8]) -> Option<(Request<'static>, Arc<Reads>)> {
    let reads = Arc::new(Reads { end: usize::MAX.into(), ..Reads::default() });
    let body = paged(Box::new(Held(bytes.to_vec(), Arc::clone(&reads))))?;
    Some((Request::new().body("cluster".to_owned(), body), reads))
}

/// A node, and pods of which a few crash or are too large for it. Characters of each width stand on the pages' edges.
fn items() -> Vec<Value> {
    let node = json!({"apiVersion": "v1", "kind": "Node", "spec": {},
        "metadata": {"name": "aks-web-1-vmss000000", "labels": {"agentpool": "web", "kubernetes.azure.com/mode": "user"}},
        "status": {"allocatable": {"cpu": "4", "pods": "2000"}, "conditions": [{"type": "Ready", "status": "True"}]}});
    let pod = |index: usize| {
        let (is_stuck, crashes) = (index % 700 == 1, index % 400 == 2);
        let waiting = json!({"reason": "CrashLoopBackOff", "message": "🔥 back-off 5m0s restarting failed container"});
        json!({"apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": format!("app{index}-0"), "namespace": "shop", "annotations": {"note": "é€🔥 ".repeat(290)}},
            "spec": {"nodeName": (!is_stuck).then_some("aks-web-1-vmss000000"),
                "containers": [{"name": "app", "resources": {"requests": {"cpu": if is_stuck { "8" } else { "1m" }}}}]},
            "status": {"phase": if is_stuck { "Pending" } else { "Running" },
                "containerStatuses": [{"name": "app", "ready": !crashes, "state": {"waiting": crashes.then_some(waiting)}}]}})
    };
    [node].into_iter().chain((0..PODS).map(pod)).collect()
}

fn list(items: &[Value]) -> String {
    format!("{:#}\n", json!({"apiVersion": "v1", "items": items, "kind": "List"}))
}

fn with(place: usize, item: Value) -> String {
    let mut items = items();
    items.insert(place, item);
    list(&items)
}

/// Says how long the longest read was.
fn assert_same(form: &str, text: &str) -> Option<usize> {
    let (request, reads) = open(text.as_bytes())?;
    let report = request.diagnose().ok()?;
    assert!(report.findings.iter().any(|finding| finding.rule == "sched/insufficient-resources"), "{form}");
    assert_eq!(Ok(report), Request::new().bytes("cluster", text.as_bytes()).diagnose(), "{form}");
    Some(reads.longest.load(Ordering::Relaxed))
}

#[test]
fn sound_lists_are_never_held_whole() {
    let text = list(&items());
    let bulky =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x"}, "data": {"a": "b".repeat(400_000)}});
    let forms = [
        ("a list", text.clone()),
        ("on one line", json!(items()).to_string()),
        ("saved by PowerShell", format!("\u{feff}PS> kubectl get all -A -o json\n{text}PS>\n").replace('\n', "\r\n")),
        ("twice, and an error", format!("{text}$ kubectl get pods -o json\n{text}error: unexpected EOF\n")),
        ("with an item that is longer than a page", with(900, bulky)),
    ];
    for (form, text) in forms {
        assert!(assert_same(form, &text).unwrap() < text.len() * 2 / 3, "{form}");
    }
}

#[test]
fn a_list_that_is_not_sound_gives_the_same_report() {
    let text = list(&items());
    let cut = text.find("\"app1400-0\"").unwrap();
    let forms = [
        ("cut off", format!("{}\nerror: unexpected EOF\n", text.get(..cut).unwrap())),
        ("broken inside", text.replacen("\"app1400-0\"", "\"app1400-0\" }}]", 1)),
        (
            "with something else",
            with(900, json!({"name": "shop", "dnsPrefix": "shop", "powerState": {"code": "Stopped"}})),
        ),
        ("with a word", with(900, json!("hello"))),
    ];
    for (form, text) in forms {
        assert!(assert_same(form, &text).is_some(), "{form}");
    }
}

#[test]
fn what_needs_the_whole_text_is_not_paged() {
    let text = list(&items());
    let changed = |at: usize, bytes: &[u8]| {
        let (before, after) = text.as_bytes().split_at(text.floor_char_boundary(at));
        [before, bytes, after].concat()
    };
    // Pages end at multiples of this.
    for at in (1 << 20) - 12..=1 << 20 {
        for bytes in [&b"\xff"[..], b"\x80\x80\x80\x80", b"\xf0\x9f", "\u{fffd}".as_bytes(), b"\"sensitive\""] {
            assert!(open(&changed(at, bytes)).is_none(), "{bytes:?} at {at}");
        }
    }
    assert!(open("I0314 09:26:53.589793 1 main.go:1] Starting\n".repeat(100_000).as_bytes()).is_none());
}

#[test]
fn bytes_that_go_away_are_an_error() {
    let (request, reads) = open(list(&items()).as_bytes()).unwrap();
    reads.end.store(3_000_000, Ordering::Relaxed);
    assert_eq!(request.diagnose().unwrap_err().to_string(), "cannot read cluster: it is gone");
}
