//! Who printed each message. The same words need another fix on a laptop, in a pipeline and in a pod.

use std::sync::Arc;

use super::is_klog_line;
use crate::facts::{Command, Facts, Message, ObjectRef, Origin, Pod, Speaker, Speakers};

/// Squashed, like the marks below. One of them anywhere makes all of the output a pipeline's.
const PIPELINE: &[&str] = &[
    "##[error]",
    "##[section]",
    "##[warning]",
    "##[debug]",
    "##[group]",
    "::error::",
    "processcompletedwithexitcode",
    "/home/vsts/work",
    "/home/runner/work",
    "error:jobfailed",
    "[pipeline]",
];
const TERRAFORM: &[&str] = &["azurerm_", ".tfline", "withmodule.", "withprovider[", "hashicorp/azurerm"];
const NODE: &[&str] = &["kubelet[", "containerd[", "cloud-init[", "systemd[1]", "/var/log/azure/"];
/// How kubectl's own failures start. They are not the pod's, although `kubectl logs` printed them.
const KUBECTL: &[&str] = &[
    "errorfromserver",
    "unabletoconnecttotheserver",
    "theconnectiontotheserver",
    "error:youmustbeloggedin",
    "error:unabletoupgradeconnection",
    "error:internalerroroccurred",
    "error:errorfromserver",
    "error:theserver",
];
const KUBECTL_INSIDE: &[&str] = &["memcache.go:", "gettingcredentials:exec"];
/// Where AKS runs its own pods.
const SYSTEM_NAMESPACES: &[&str] =
    &["kube-system", "gatekeeper-system", "calico-system", "tigera-operator", "aks-istio-system", "aks-command"];

pub(in crate::read) fn name_speakers(facts: &mut Facts) {
    let Facts { messages, commands, kubernetes, .. } = facts;
    let logs: Vec<_> = commands.iter().map(|command| log_read_by(command, &kubernetes.pods).map(Arc::new)).collect();
    let is_output = |message: &Message| matches!(message.origin, Origin::Output | Origin::Log);
    let is_pipeline = messages.iter().any(|message| message.origin == Origin::Output && has(message, PIPELINE));
    for message in messages {
        if !is_output(message) {
            let is_azures =
                message.origin == Origin::Status && message.about.as_ref().is_none_or(|it| it.kind == "Pool");
            message.speakers = Speakers::from_iter([if is_azures { Speaker::Azure } else { Speaker::Cluster }]);
            continue;
        }
        let is_kubectls =
            KUBECTL.iter().any(|start| message.squashed().starts_with(start)) || has(message, KUBECTL_INSIDE);
        if message.log_of.is_none() && !is_kubectls {
            message.log_of = message.command.and_then(|index| logs.get(index)?.clone());
        }
        let command = message.command.and_then(|index| commands.get(index));
        message.speakers = match &message.log_of {
            Some(pod) if pod.namespace.as_deref().is_some_and(|own| SYSTEM_NAMESPACES.contains(&own)) => {
                Speakers::from_iter([Speaker::Pod, Speaker::Cluster])
            }
            Some(_) => Speakers::from_iter([Speaker::Pod]),
            None => speakers_of_output(message, command, is_kubectls, is_pipeline),
        };
    }
}

fn speakers_of_output(message: &Message, command: Option<&Command>, is_kubectls: bool, is_pipeline: bool) -> Speakers {
    let ran = |program| command.is_some_and(|command| command.is(program));
    let is_log = message.origin == Origin::Log;
    let is_node = command.is_none() && has(message, NODE);
    let is_component = is_log && !is_kubectls && !is_node && is_klog_line(message.as_str().trim_start());
    let has_code = message.codes.iter().any(|code| code.declared);
    let speakers = [
        (Speaker::Az, ran("az") || has_code && message.squashed().starts_with("error:(")),
        (Speaker::Kubectl, is_kubectls || ran("kubectl") || ran("helm")),
        (Speaker::Terraform, ran("terraform") || !is_log && has(message, TERRAFORM)),
        (Speaker::Pipeline, is_pipeline && !is_component && !is_node),
        (Speaker::Node, is_node),
        (Speaker::Cluster, is_component),
        (Speaker::Azure, has_code && !is_log),
    ];
    speakers.into_iter().filter_map(|(speaker, is_it)| is_it.then_some(speaker)).collect()
}

fn has(message: &Message, marks: &[&str]) -> bool {
    marks.iter().any(|mark| message.squashed.may_have(mark) && message.squashed().contains(mark))
}

/// Whose words `kubectl logs` or `kubectl exec` prints.
fn log_read_by(command: &Command, pods: &[Pod]) -> Option<ObjectRef> {
    if !command.is("kubectl logs") && !command.is("kubectl exec") {
        return None;
    }
    let target = command.words.get(2).map_or("", String::as_str);
    let (kind, name) = match target.split_once('/') {
        Some(("deploy" | "deployment" | "deployments" | "deployment.apps", name)) => ("Deployment", name),
        Some(("sts" | "statefulset" | "statefulsets" | "statefulset.apps", name)) => ("StatefulSet", name),
        Some(("ds" | "daemonset" | "daemonsets" | "daemonset.apps", name)) => ("DaemonSet", name),
        Some(("job" | "jobs" | "job.batch", name)) => ("Job", name),
        Some((_, name)) => ("Pod", name),
        None => ("Pod", target),
    };
    let of_pasted_pod = || {
        let mut named = pods.iter().filter(|pod| pod.meta.name == name);
        named.next().filter(|_| named.next().is_none())?.meta.namespace.as_deref()
    };
    Some(ObjectRef::new(kind, command.text("--namespace").value().or_else(of_pasted_pod), name))
}
