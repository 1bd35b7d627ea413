"""A control plane with real controllers. A script stands in for the kubelets, and does what `kubectl drain` and Azure do."""

import copy
import time
from collections import Counter

from control_plane import path_of
from scenario import CORDON, POOL, SPOT, ZONE, api_object
from trouble import LANE, PRIORITIES

CONTROLLERS = "deployment,replicaset,statefulset,daemonset,disruption"
WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet"]
NAMESPACED = [*WORKLOADS, "ReplicaSet", "ControllerRevision", "PodDisruptionBudget", "PersistentVolumeClaim", "Pod"]
RUNNING = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
UNREACHABLE = [{"key": "node.kubernetes.io/unreachable", "effect": effect} for effect in ["NoSchedule", "NoExecute"]]


def name_of(item):
    return item["metadata"]["name"]


def app_of(pod):
    return pod["metadata"]["labels"]["app"]


def is_daemon(pod):
    return pod["metadata"]["ownerReferences"][0]["kind"] == "DaemonSet"


def start_controllers(plane):
    for name, value in PRIORITIES.items():
        plane.create({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}, "value": value})
    plane.launch("kube-controller-manager", f"--kubeconfig={plane.kubeconfig}", "--secure-port=0", "--leader-elect=false",
                 f"--controllers={CONTROLLERS}", "--kube-api-qps=1000", "--kube-api-burst=1000")
    plane.start_scheduler()


class LiveCluster:
    """One lane of the control plane."""

    def __init__(self, plane, lane):
        self.plane, self.lane, self.pods, self.patience = copy.copy(plane), lane, [], 0.8
        self.plane.connections = {}
        self.plane.create(api_object("Namespace", lane))

    def path(self, kind):
        return path_of(kind, self.lane) if kind in NAMESPACED else f"{path_of(kind)}?labelSelector={LANE}%3D{self.lane}"

    def items(self, kind):
        return self.plane.items(kind, self.path(kind))

    def build(self, trouble):
        # A controller can make one more object after its owner was deleted.
        while True:
            for kind in NAMESPACED:
                self.plane.call("DELETE", f"{path_of(kind, self.lane)}?gracePeriodSeconds=0")
            for kind in ["Node", "PersistentVolume"]:
                self.plane.call("DELETE", self.path(kind))
            time.sleep(0.3)
            if not self.items("ReplicaSet") and not self.items("Pod"):
                break
        for item in trouble.objects:
            self.plane.create(item)
        self.settle()
        placed = self.placed()
        for item in [] if trouble.keeps_pending else trouble.objects:
            if item["kind"] == "Deployment" and placed[name_of(item)] < item["spec"]["replicas"]:
                self.patch(item, {"spec": {"replicas": placed[name_of(item)]}})
                self.settle()

    def patch(self, item, body, part=""):
        self.plane.send("PATCH", path_of(item["kind"], item["metadata"].get("namespace"), name_of(item)) + part, body)

    def settle(self, patience=None):
        """Starts each pod that gets a node, until the controllers and the scheduler have been still for a while."""
        last, since, deadline = None, time.monotonic(), time.monotonic() + 60
        while time.monotonic() < deadline:
            self.pods = self.items("Pod")
            for pod in self.pods:
                if pod["metadata"].get("deletionTimestamp"):
                    self.delete(pod)
                elif pod["spec"].get("nodeName") and pod["status"]["phase"] == "Pending":
                    self.patch(pod, RUNNING, "/status")
            state = [(pod["metadata"]["uid"], pod["spec"].get("nodeName"), pod["status"]["phase"]) for pod in self.pods]
            if state != last:
                last, since = state, time.monotonic()
            elif time.monotonic() - since >= (patience or self.patience) and self.is_up_to_date():
                return
            time.sleep(0.4)

    def is_up_to_date(self):
        waiting = [pod["status"] for pod in self.pods if not pod["spec"].get("nodeName")]
        if any(not status.get("conditions") or status.get("nominatedNodeName") for status in waiting):
            return False
        placed, made = self.placed(), Counter(map(app_of, self.pods))
        budgets, deployments = self.items("PodDisruptionBudget"), self.items("Deployment")
        return all(item["status"].get("observedGeneration") == item["metadata"]["generation"] for item in budgets + deployments) \
            and all(item["status"]["currentHealthy"] == placed[item["spec"]["selector"]["matchLabels"]["app"]] for item in budgets) \
            and all(item["spec"]["replicas"] <= made[name_of(item)] == item["status"].get("replicas", 0)
                    and item["status"].get("readyReplicas", 0) == placed[name_of(item)] for item in deployments)

    def placed(self, is_counted=lambda pod: True):
        return Counter(app_of(pod) for pod in self.pods if pod["spec"].get("nodeName") and is_counted(pod))

    def delete(self, pod):
        self.plane.send("DELETE", f"{path_of('Pod', self.lane, name_of(pod))}?gracePeriodSeconds=0")

    def nodes(self, is_meant):
        return [node for node in self.items("Node") if is_meant(node)]

    def pods_on(self, nodes):
        return [pod for pod in self.pods if pod["spec"].get("nodeName") in map(name_of, nodes)]

    def taint(self, nodes, taints, **spec):
        for node in nodes:
            self.patch(node, {"spec": {"taints": node["spec"].get("taints", []) + taints, **spec}})
        # The scheduler must hear of it before it hears of the new pods.
        time.sleep(self.patience)

    def drain(self, nodes):
        """Evicts through the eviction API until all pods have left, or all evictions are refused. Says whether it ended."""
        self.taint(nodes, [CORDON], unschedulable=True)
        left, refusals = [pod for pod in self.pods_on(nodes) if not is_daemon(pod)], 0
        while left and refusals < 3:
            held = [pod for pod in left if not self.evict(pod)]
            left, refusals = held, refusals + 1 if len(held) == len(left) else 0
            self.settle()
        return not left

    def evict(self, pod):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name_of(pod)},
                    "deleteOptions": {"preconditions": {"uid": pod["metadata"]["uid"]}}}
        status, _ = self.plane.send("POST", f"{path_of('Pod', self.lane, name_of(pod))}/eviction", eviction)
        return status not in (429, 500)

    def remove(self, nodes):
        for node in nodes:
            self.plane.call("DELETE", path_of("Node", name=name_of(node)))
        time.sleep(self.patience)
        for pod in self.pods_on(nodes):
            self.delete(pod)

    def lose(self, loss):
        what, _, name = loss.partition("=")
        key = {"zone": ZONE, "pool": POOL, "node": "kubernetes.io/hostname", "spot": SPOT}[what]
        nodes = self.nodes(lambda node: node["metadata"]["labels"].get(key, "").endswith(name or "spot"))
        if what == "spot":
            return self.remove(nodes)
        self.taint(nodes, UNREACHABLE)
        for pod in self.pods_on(nodes):
            if not is_daemon(pod):
                self.delete(pod)

    def apply(self, manifest):
        if manifest["metadata"]["name"] in map(name_of, self.items(manifest["kind"])):
            self.patch(manifest, manifest)
        else:
            self.plane.create(manifest)

    def suffer(self, trouble):
        """Says whether a drain stalled."""
        if trouble.event == "drain":
            return not self.drain(self.nodes(lambda node: name_of(node) in trouble.target))
        if trouble.event == "delete":
            nodes = self.nodes(lambda node: node["metadata"]["labels"][POOL] == trouble.target)
            if not self.drain(nodes):
                return True
            self.remove(nodes)
        else:
            {"lose": self.lose, "apply": self.apply}[trouble.event](trouble.target)
        return False

    def snapshot(self):
        kinds = ["Node", "PersistentVolume", "PersistentVolumeClaim", "PodDisruptionBudget", *WORKLOADS, "Pod"]
        items = [item for kind in kinds for item in self.items(kind)]
        items += [item for item in self.plane.items("PriorityClass") if not name_of(item).startswith("system-")]
        return [trimmed(item) for item in items]


def trimmed(value):
    """Without the times and the ids, which make a recording large and say nothing."""
    if isinstance(value, list):
        return [trimmed(item) for item in value]
    if not isinstance(value, dict):
        return value
    is_noise = lambda key: key.endswith(("Time", "Timestamp")) or key in ("resourceVersion", "terminationMessagePath")
    return {key: "0" if key == "uid" else trimmed(item) for key, item in value.items() if not is_noise(key)}
