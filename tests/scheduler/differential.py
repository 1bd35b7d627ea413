#!/usr/bin/env python3
"""Compares `aksplain schedule` with a real kube-scheduler on seeded random clusters, and applies each verified fix."""

import argparse
import itertools
import json
import re
import subprocess
import sys
from collections import Counter

import fixes
from control_plane import ControlPlane, binary_to_test, is_isolated, path_of, restart_isolated, wait_for
from scenario import NAMESPACES, api_object, draw, owned_by

CLUSTER_KINDS = ["Node", "CSINode", "PersistentVolume", "StorageClass"]
SHOWN_KINDS = [*CLUSTER_KINDS, "Namespace", "PersistentVolumeClaim", "Pod"]
REVISION = "7c5b9d8f6"
# The scheduler reserved an existing volume, which does not say for which node.
SOME_NODE = "some node"


class Trial:
    """One scenario in the control plane."""

    numbers = itertools.count()

    def __init__(self, plane, scenario, is_patient):
        self.plane, self.scenario, self.is_patient = plane, scenario, is_patient
        self.namespace = scenario.workload["metadata"]["namespace"]
        self.pod_path = None

    def build(self):
        plane = self.plane
        if self.is_patient:
            plane.stop("kube-scheduler")
        for kind, namespace in itertools.product(["Pod", "PersistentVolumeClaim", "Deployment"], NAMESPACES):
            plane.call("DELETE", f"{path_of(kind, namespace)}?gracePeriodSeconds=0")
        for kind in CLUSTER_KINDS:
            plane.call("DELETE", path_of(kind))
        for item in [self.scenario.workload, *self.scenario.objects]:
            plane.create(item)
            path = path_of(item["kind"], item["metadata"].get("namespace"), item["metadata"]["name"])
            phase = item.get("status", {}).get("phase")
            if phase == "Terminating":
                plane.call("DELETE", path)
            elif phase not in (None, "Pending", "Running"):
                plane.call("PATCH", f"{path}/status", {"status": {"phase": phase}})

    def new_pod(self):
        """What the ReplicaSet would make from the Deployment as it stands."""
        template = self.plane.call("GET", path_of("Deployment", self.namespace, "new"))["spec"]["template"]
        name = f"new-{REVISION}-{next(self.numbers)}"
        pod = api_object("Pod", name, self.namespace, template["metadata"]["labels"], spec=template["spec"])
        return owned_by(pod, "ReplicaSet", f"new-{REVISION}")

    def submit(self):
        """Creates the pod, and returns it as the API server stored it."""
        if self.is_patient:
            self.plane.start_scheduler()
        pod = self.plane.create(self.new_pod())
        self.pod_path = path_of("Pod", self.namespace, pod["metadata"]["name"])
        return pod

    def outcome(self):
        """The chosen node and the scheduler's message, one of them None; or None while it has not answered."""
        pod = self.plane.call("GET", self.pod_path)
        if node := pod["spec"].get("nodeName"):
            return node, None
        if "volumes" in pod["spec"]:
            for claim in self.plane.items("PersistentVolumeClaim"):
                if node := claim["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node"):
                    return node, None
            free = [own for own in self.plane.items("PersistentVolume") if own["status"]["phase"] == "Available"]
            if any("claimRef" in volume["spec"] for volume in free):
                return SOME_NODE, None
        messages = [own["message"] for own in pod["status"].get("conditions", []) if own["status"] == "False"]
        return (None, messages[0]) if messages else None

    def is_placed_after(self, fix):
        """Leaves the cluster ready for the next fix."""
        fixes.apply(self.plane, fix)
        self.submit()
        placed = wait_for(lambda: (self.outcome() or [None])[0], 10)
        if self.is_patient or "volumes" in self.scenario.workload["spec"]["template"]["spec"] or len(fix["commands"]) > bool(fix["patch"]):
            self.build()
        else:
            self.withdraw()
            self.plane.call("PUT", path_of("Deployment", self.namespace, "new"), self.scenario.workload)
        return bool(placed)

    def withdraw(self):
        self.plane.call("DELETE", f"{self.pod_path}?gracePeriodSeconds=0")


def ask_aksplain(binary, items):
    cluster = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    command = [binary, "schedule", "--complete", "--format", "json", "--fail-on", "never"]
    return json.loads(subprocess.run(command, input=cluster, stdout=subprocess.PIPE, text=True).stdout)


def reasons_only(message):
    return re.sub(r"\.( no new claims to deallocate,| preemption:| not found$).*", ".", message)


def compare(plane, binary, seed, is_patient):
    """What was seen, and what is wrong."""
    trial, seen = Trial(plane, draw(seed), is_patient), Counter()
    trial.build()
    items = [item for kind in SHOWN_KINDS for item in plane.items(kind)]
    report = ask_aksplain(binary, [*items, trial.submit()])
    (entry,) = report["scheduling"]
    node, message = wait_for(trial.outcome, 30) or (None, "no answer")
    if node:
        agrees = node in entry["fits"] or node == SOME_NODE and entry["fits"]
        return Counter(placed=1), None if agrees else f"placed on {node}, but {entry}"
    if entry["fits"] or entry["message"] != reasons_only(message):
        return seen, f"the scheduler says {message!r}, but {entry}"
    if not report["findings"]:
        return seen, "refused, but there is no finding"
    trial.withdraw()
    verified = {fix["title"]: fix for finding in report["findings"] for fix in finding["fixes"] if fix["verified"]}
    for fix in verified.values():
        if not trial.is_placed_after(fix):
            return seen, f"still Pending after {fix}"
    reasons = re.findall(r"(?:: |, |^)(?:\d+ )?([^\d,][^,:]*?)(?=, |\.?$)", re.sub(r'"[^"]*"', "NAME", entry["message"]))
    seen.update({"refused": 1, "refused, with a verified fix": bool(verified), "verified fixes applied": len(verified)})
    return seen + Counter(f"reason: {reason}" for reason in reasons), None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="of the first scenario")
    parser.add_argument("--bin", help="the aksplain to test [default: a debug build of this tree]")
    options = parser.parse_args()
    binary = binary_to_test(options.bin)
    if not is_isolated():
        restart_isolated()
    totals, faults = Counter(), 0
    with ControlPlane() as plane:
        for name, labels in NAMESPACES.items():
            plane.create(api_object("Namespace", name, labels=labels))
        plane.create({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandbox"},
                      "handler": "kata", "overhead": {"podFixed": {"cpu": "250m", "memory": "600Mi"}}})
        plane.start_scheduler()
        for seed in range(options.seed, options.seed + options.scenarios):
            seen, fault = compare(plane, binary, seed, is_patient=False)
            if fault:
                # A running scheduler may answer before it has heard of every object. A fresh one has the last word.
                totals["repeated with a fresh scheduler"] += 1
                seen, fault = compare(plane, binary, seed, is_patient=True)
            totals += seen
            if fault:
                faults += 1
                print(f"seed {seed}: {fault}", flush=True)
            elif seed % 100 == 0:
                print(f"at seed {seed}", file=sys.stderr)
    for name, count in sorted(totals.items()):
        print(f"{count:6}  {name}")
    print(f"{options.scenarios} scenarios, {faults} disagreements")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
