//! The pods for which `kubectl drain` needs one more flag.

use foldhash::HashSet;

use crate::change::kubectl::{is_on, nodes_of, selector_in};
use crate::rules::functions::prelude::*;
use crate::schedule::selects;

pub(crate) fn drain_refused(cx: &Context<'_>, command: &Command) -> Vec<Found> {
    let nodes: HashSet<String> = nodes_of(cx.facts, command).unwrap_or_default().into_iter().collect();
    let only = selector_in(command, "--pod-selector").unwrap_or_default();
    let is_meant = |pod: &&Pod| {
        pod.node.as_ref().is_some_and(|node| nodes.contains(node))
            && !pod.has_ended()
            && only.as_ref().is_none_or(|only| pod.meta.labels.as_ref().is_some_and(|labels| selects(only, labels)))
    };
    let keeps_data = !is_on(command, "--delete-emptydir-data") && !is_on(command, "--delete-local-data");
    let (mut daemons, mut bare, mut with_data) = (Vec::new(), Vec::new(), Vec::new());
    for (pod, spec) in
        cx.facts.kubernetes.pods.iter().filter(is_meant).filter_map(|pod| Some((pod, pod.spec.as_ref()?)))
    {
        match pod.meta.owner.as_ref().map(|owner| owner.kind.as_str()) {
            Some("Node") => {}
            Some("DaemonSet") => daemons.extend((!is_on(command, "--ignore-daemonsets")).then_some(pod)),
            _ if spec.has_empty_dir && keeps_data => with_data.push(pod),
            None if !is_on(command, "--force") && !spec.cut_off && pod.meta.labels.is_some() => bare.push(pod),
            _ => {}
        }
    }
    let found = |(case, flag, pods): (&'static str, &str, Vec<&Pod>)| {
        let first = pods.first()?;
        let found = Found::at(command.span).case(case).about(ObjectRef::new("Node", None, first.node.as_ref()?));
        let found = found.offer(Offer::from(Phrase::from(case)).run(with_flag(command, flag)));
        let names = pods.iter().take(5).map(|pod| pod.meta.reference("Pod"));
        Some(
            found
                .also(cx.cite(first.meta.span, "metadata.name"), "one-of-them")
                .set("count", pods.len())
                .set_names("pods", names),
        )
    };
    let all = [
        ("daemon-sets", "--ignore-daemonsets", daemons),
        ("no-controller", "--force", bare),
        ("local-data", "--delete-emptydir-data", with_data),
    ];
    all.into_iter().filter_map(found).collect()
}

fn with_flag(command: &Command, added: &str) -> CommandLine {
    let nodes = command.words.iter().skip(2).zip(0..).map(|(node, index)| (format!("node{index}"), node));
    let slots: String = nodes.clone().map(|(slot, _)| format!(" {{{slot}}}")).collect();
    let line =
        nodes.fold(CommandLine::new(format!("kubectl drain{slots}")), |line, (slot, node)| line.with(slot, node));
    // A switch takes its value only after `=`, and one that is off can be left out.
    let kept = command.flags.iter().filter(|flag| flag.name != added && is_on(command, &flag.name));
    let line = kept.fold(line, |line, flag| {
        let is_switch = flag.values.first().and_then(Word::literal) == Some("true");
        match flag.values.first().and_then(Word::literal).filter(|_| flag.name == "--dry-run") {
            Some(mode) => line.flag(if mode == "server" { "--dry-run=server" } else { "--dry-run=client" }, []),
            None => line.flag(&flag.name, flag.values.iter().filter(|_| !is_switch).cloned()),
        }
    });
    line.flag(added, [])
}
