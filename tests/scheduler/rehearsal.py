#!/usr/bin/env python3
"""Compares aksplain's simulation with what a real scheduler and controller manager did in drains, losses and rollouts.

Without options it replays the recording in this folder, and needs no Kubernetes.
"""

import argparse
import json
import lzma
import subprocess
import sys
import threading
from collections import Counter
from multiprocessing.pool import ThreadPool
from pathlib import Path

from control_plane import ControlPlane, binary_to_test, is_isolated, restart_isolated
from live_cluster import LiveCluster, app_of, is_daemon, name_of, start_controllers
from trouble import draw

RECORDING = Path(__file__).with_name("rehearsals.jsonl.xz")
STALL = "upgrade/pdb-blocks-drain"
STRANDING = ("preflight/pods-stranded", "drill/workload-lost", "sched/")


def record_one(cluster, seed):
    trouble = draw(seed, cluster.lane)
    cluster.build(trouble)
    objects, wanted = cluster.snapshot(), cluster.placed(lambda pod: not is_daemon(pod))
    stalled = cluster.suffer(trouble)
    applied = trouble.target if trouble.event == "apply" else None

    def stranded():
        image = lambda pod: pod["spec"]["containers"][0]["image"]
        is_current = lambda pod: not applied or app_of(pod) != name_of(applied) or image(pod) == image(applied["spec"]["template"])
        if applied:
            wanted[name_of(applied)] = applied["spec"].get("replicas") or Counter(map(app_of, cluster.pods))[name_of(applied)]
        return dict(wanted - cluster.placed(is_current))

    cluster.settle()
    if stranded():
        # A pod that was refused waits a second before its next try.
        cluster.settle(patience=2)
    return {"seed": seed, "pools": trouble.pools, "objects": objects, "event": trouble.event, "target": trouble.target,
            "stalled": stalled, "stranded": stranded()}


def record(seeds, lanes, recording):
    """Most of a scenario's time is spent waiting, so several are played side by side."""

    def play(cluster):
        for seed in seeds:
            line = json.dumps(record_one(cluster, seed), separators=(",", ":"))
            with lock:
                print(line, file=recording)
            print(f"recorded seed {seed}", file=sys.stderr)

    seeds, lock = iter(seeds), threading.Lock()
    with ControlPlane() as plane:
        start_controllers(plane)
        with ThreadPool(lanes) as pool:
            pool.map(play, [LiveCluster(plane, f"lane-{number}") for number in range(lanes)], chunksize=1)


def ask(binary, scene):
    azure = {"name": "lab", "resourceGroup": "lab-rg", "dnsPrefix": "lab", "agentPoolProfiles": scene["pools"]}
    documents, target = [azure, {"apiVersion": "v1", "kind": "List", "items": scene["objects"]}], scene["target"]
    if scene["event"] == "apply":
        documents.append(target)
    words = {
        "drain": lambda: ["preflight", "-", "--", "kubectl", "drain", *target, "--ignore-daemonsets"],
        "delete": lambda: ["preflight", "-", "--", *f"az aks nodepool delete -g lab-rg --cluster-name lab -n {target}".split()],
        "lose": lambda: ["drill", "--lose", target],
        "apply": lambda: ["schedule"],
    }[scene["event"]]()
    paste = "\n".join(map(json.dumps, documents))
    run = subprocess.run([binary, "--complete", "--format", "json", *words], input=paste, capture_output=True, text=True)
    if not run.stdout:
        sys.exit(f"seed {scene['seed']}: {run.stderr}")
    return json.loads(run.stdout)


def judge(scene, report):
    """What was counted, and the faults: a certain answer that is wrong, or harm that was not reported."""
    seen, faults, real = Counter({f"scenarios: {scene['event']}": 1}), [], scene["stranded"]
    for impact in report["impact"]:
        is_right = impact["stranded"] == real.get(impact["name"], 0)
        seen.update({f"workloads: {impact['confidence']}": 1, f"workloads: {impact['confidence']}, right": is_right})
        if impact["confidence"] == "certain" and not is_right:
            faults.append(f"certain that {impact['stranded']} pods of {impact['name']} are stranded, but {real}")
    warnings = [finding for finding in report["findings"] if finding["severity"] != "info"]
    for finding in warnings:
        names = {subject["name"].split("/")[-1] for subject in [finding["subject"], *finding["others"]]}
        if finding["rule"] == STALL and scene["event"] != "apply":
            kind, is_right = "stalls", scene["stalled"]
        elif finding["rule"].startswith(STRANDING) and finding["subject"]["kind"] != "Pod" and finding["rule"] != "sched/preemption":
            kind, is_right = "strandings", bool(names & set(real))
        else:
            continue
        seen.update({f"{kind}: {finding['confidence']}": 1, f"{kind}: {finding['confidence']}, right": is_right})
        if finding["confidence"] == "certain" and not is_right:
            faults.append(f"wrongly certain: {finding['title']}")
    is_harmed, is_told = scene["stalled"] or bool(real), any(own["rule"].startswith((STALL, *STRANDING)) for own in warnings)
    seen.update({"really harmed": is_harmed, "really harmed, by preemption": any(
        reason.startswith("preempted") and impact["name"] in real for impact in report["impact"] for reason in impact["reasons"])})
    if is_harmed and not is_told:
        faults.append(f"no warning, but stalled={scene['stalled']} and stranded={real}")
    return seen, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", type=int, metavar="N", help="first play N scenarios on a real control plane")
    parser.add_argument("--seed", type=int, default=1, help="of the first scenario")
    parser.add_argument("--lanes", type=int, default=8, help="how many scenarios are played at once")
    parser.add_argument("--recording", type=Path, default=RECORDING)
    parser.add_argument("--bin", help="the aksplain to test [default: a debug build of this tree]")
    options = parser.parse_args()
    binary = binary_to_test(options.bin)
    if options.record:
        if not is_isolated():
            restart_isolated()
        with lzma.open(options.recording, "wt") as recording:
            record(range(options.seed, options.seed + options.record), options.lanes, recording)
    totals, count, scenes = Counter(), 0, [json.loads(line) for line in lzma.open(options.recording, "rt")]
    for scene in scenes:
        seen, faults = judge(scene, ask(binary, scene))
        totals, count = totals + seen, count + len(faults)
        for fault in faults:
            print(f"seed {scene['seed']}, {scene['event']}: {fault}")
    for name, number in sorted(totals.items()):
        print(f"{number:6}  {name}")
    print(f"{len(scenes)} scenarios, {count} faults")
    sys.exit(bool(count) or not scenes)


if __name__ == "__main__":
    main()
