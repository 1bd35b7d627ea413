#!/usr/bin/env python3
"""Applies verified fixes on a real control plane, where each must bring up every replica and cost no other pod its node."""

import argparse
import json
import shlex
import subprocess
import sys
from collections import Counter
from multiprocessing.pool import ThreadPool
from typing import Any

import fixes
from control_plane import ControlPlane, binary_to_test, is_isolated, restart_isolated
from live_cluster import LiveCluster, is_daemon, name_of, start_controllers
from scenario import HOST, POOL, ZONE
from trouble import Drawing

Json = dict[str, Any]


def verified_fixes(binary: str, pools: list[Json], objects: list[Json]) -> list[Json]:
    azure = {"name": "lab", "resourceGroup": "lab-rg", "dnsPrefix": "lab", "agentPoolProfiles": pools}
    paste = "\n".join(map(json.dumps, [azure, {"apiVersion": "v1", "kind": "List", "items": objects}]))
    run = subprocess.run([binary, "--complete", "--format", "json"], input=paste, capture_output=True, text=True)
    own = [it for it in json.loads(run.stdout)["findings"] if it["subject"]["workload"] == "new"]
    # A new pool needs a VM size, which these nodes do not have.
    return [fix for it in own for fix in it["fixes"] if fix["verified"] and "nodepool add" not in fix["script"]]


def scale(cluster: LiveCluster, pool: str, count: int) -> None:
    """A scale set puts each new node into the zone that has the fewest."""
    while len(nodes := cluster.nodes(lambda node: node["metadata"]["labels"][POOL] == pool)) < count:
        zones = Counter(node["metadata"]["labels"][ZONE] for node in nodes)
        like = min(nodes, key=lambda node: zones[node["metadata"]["labels"][ZONE]])
        name = f"{name_of(like)[:-6]}{len(nodes):06}"
        cluster.plane.create({**like, "metadata": {"name": name, "labels": {**like["metadata"]["labels"], HOST: name}}})


def apply(cluster: LiveCluster, fix: Json) -> None:
    for program, *arguments in map(shlex.split, fix["commands"]):
        if program == "kubectl":
            cluster.plane.kubectl(*arguments)
            continue
        flags = fixes.flags_of(arguments[3:])
        if arguments[2] == "scale":
            scale(cluster, flags["--name"][0], int(flags["--node-count"][0]))
        else:
            fixes.update_nodes(cluster.plane, cluster.nodes(lambda node: node["metadata"]["labels"][POOL] == flags["--name"][0]), flags)


def play(cluster: LiveCluster, binary: str, seed: int) -> str:
    drawing = Drawing(seed, cluster.lane)
    trouble, replicas = drawing.trouble(), drawing.randint(3, 8)
    trouble.keeps_pending = False
    cluster.build(trouble)
    cluster.apply(drawing.apps_object("Deployment", "new", {**drawing.template("new"), "replicas": replicas}))
    cluster.settle(patience=2)
    before = cluster.placed(lambda pod: not is_daemon(pod))
    if before["new"] == replicas:
        return "all replicas fit without a fix"
    if not (offered := verified_fixes(binary, trouble.pools, cluster.snapshot())):
        return "no fix is verified"
    apply(cluster, fix := drawing.choice(offered))
    cluster.settle(patience=4)
    if missing := (before | Counter(new=replicas)) - cluster.placed():
        print(f"seed {seed}: {dict(missing)} have no node after {fix['commands']}", flush=True)
        return "FAULT"
    return "a verified fix held"


def told(seed: int, result: str) -> str:
    print(f"seed {seed}: {result}", file=sys.stderr)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, default=64)
    parser.add_argument("--bin", help="the aksplain to test [default: a debug build of this tree]")
    options = parser.parse_args()
    binary = binary_to_test(options.bin)
    if not is_isolated():
        restart_isolated()
    seeds = iter(range(1, options.scenarios + 1))
    with ControlPlane() as plane, ThreadPool(8) as pool:
        start_controllers(plane)
        lanes = [LiveCluster(plane, f"lane-{number}") for number in range(8)]
        totals = sum(pool.map(lambda lane: Counter(told(seed, play(lane, binary, seed)) for seed in seeds), lanes, chunksize=1), Counter())
    for name, count in sorted(totals.items()):
        print(f"{count:6}  {name}")
    sys.exit("FAULT" in totals or "a verified fix held" not in totals)


if __name__ == "__main__":
    main()
