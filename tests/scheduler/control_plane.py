"""A throwaway etcd, kube-apiserver and kube-scheduler, on loopback in a network namespace of their own.

There is no kubelet, and only `live_cluster.py` adds a controller manager: nodes are plain API objects, status included.
"""

import http.client
import json
import os
import secrets
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = "1.34.3"
API_PORT, SCHEDULER_PORT = 6443, 10259
PATHS = {
    "Namespace": "/api/v1/namespaces",
    "Node": "/api/v1/nodes",
    "Pod": "/api/v1/namespaces/{}/pods",
    "PersistentVolume": "/api/v1/persistentvolumes",
    "PersistentVolumeClaim": "/api/v1/namespaces/{}/persistentvolumeclaims",
    "Deployment": "/apis/apps/v1/namespaces/{}/deployments",
    "ReplicaSet": "/apis/apps/v1/namespaces/{}/replicasets",
    "StatefulSet": "/apis/apps/v1/namespaces/{}/statefulsets",
    "DaemonSet": "/apis/apps/v1/namespaces/{}/daemonsets",
    "ControllerRevision": "/apis/apps/v1/namespaces/{}/controllerrevisions",
    "PodDisruptionBudget": "/apis/policy/v1/namespaces/{}/poddisruptionbudgets",
    "PriorityClass": "/apis/scheduling.k8s.io/v1/priorityclasses",
    "StorageClass": "/apis/storage.k8s.io/v1/storageclasses",
    "CSINode": "/apis/storage.k8s.io/v1/csinodes",
    "RuntimeClass": "/apis/node.k8s.io/v1/runtimeclasses",
}


def is_isolated():
    return "AKSPLAIN_ISOLATED" in os.environ


def binary_to_test(named: str | None) -> str:
    """The named one, or a debug build of this tree, which is made while there is still a network."""
    if not named and not is_isolated():
        subprocess.run(["cargo", "build", "--quiet"], cwd=ROOT, check=True)
    return named or str(ROOT / "target/debug/aksplain")


def restart_isolated():
    """Installs the programs if they are not on PATH, and runs this script again where it has loopback alone."""
    if not shutil.which("kube-scheduler"):
        prefix = ROOT / "target" / f"kubernetes-{VERSION}"
        if not (prefix / "bin" / "kube-scheduler").exists():
            if not shutil.which("micromamba"):
                sys.exit(f"put micromamba on PATH, or else etcd and the programs of Kubernetes {VERSION}")
            packages = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd"]
            subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages], check=True)
        os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    os.environ["AKSPLAIN_ISOLATED"] = "1"
    script = 'ip link set lo up && exec "$@"'
    os.execvp("unshare", ["unshare", "--map-root-user", "--net", "sh", "-c", script, "sh", sys.executable, *sys.argv])


def wait_for(probe, seconds):
    """The first value of `probe` that is true, or None."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while time.monotonic() < deadline:
        if found := probe():
            return found
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)
    return None


def path_of(kind, namespace=None, name=None):
    path = PATHS[kind].format(namespace) if namespace else PATHS[kind].replace("/namespaces/{}", "")
    return f"{path}/{name}" if name else path


class ControlPlane:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="aksplain-"))
        self.kubeconfig = self.folder / "kubeconfig"
        self.token = secrets.token_hex(16)
        self.processes, self.connections = {}, {}

    def __enter__(self):
        try:
            self.start_api_server()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in reversed(list(self.processes)):
            self.stop(name)
        shutil.rmtree(self.folder)

    def start_api_server(self):
        key, tokens = self.folder / "accounts.key", self.folder / "tokens.csv"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        tokens.write_text(f"{self.token},admin,admin,system:masters\n")
        server = {"server": f"https://127.0.0.1:{API_PORT}", "certificate-authority": "certs/apiserver.crt"}
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        }))
        etcd = "http://127.0.0.1:2379"
        self.launch("etcd", f"--data-dir={self.folder}/etcd", "--unsafe-no-fsync", "--log-level=error",
                    f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}")
        self.launch("kube-apiserver", f"--etcd-servers={etcd}", "--bind-address=127.0.0.1",
                    "--advertise-address=127.0.0.1", f"--secure-port={API_PORT}", "--endpoint-reconciler-type=none",
                    f"--cert-dir={self.folder}/certs", f"--token-auth-file={tokens}", "--authorization-mode=RBAC",
                    f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}",
                    f"--service-account-issuer={server['server']}", "--service-cluster-ip-range=10.0.0.0/16",
                    # Each of these waits for a controller that does not run here.
                    "--disable-admission-plugins=TaintNodesByCondition,ServiceAccount,StorageObjectInUseProtection")
        self.wait_until_ready("kube-apiserver", API_PORT)

    def start_scheduler(self):
        """Starts a fresh one, which has read the whole cluster before it places a pod."""
        self.stop("kube-scheduler")
        self.launch("kube-scheduler", f"--kubeconfig={self.kubeconfig}", "--bind-address=127.0.0.1",
                    f"--secure-port={SCHEDULER_PORT}", "--leader-elect=false", "--kube-api-qps=1000",
                    "--kube-api-burst=1000", "--authorization-always-allow-paths=/healthz,/readyz,/metrics")
        self.wait_until_ready("kube-scheduler", SCHEDULER_PORT)

    def launch(self, program, *flags):
        with open(self.folder / f"{program}.log", "w") as log:
            self.processes[program] = subprocess.Popen([program, *flags], stdout=log, stderr=log)

    def stop(self, program):
        if process := self.processes.pop(program, None):
            process.kill()
            process.wait()

    def wait_until_ready(self, program, port):
        def is_ready():
            try:
                return self.send("GET", "/readyz", port=port)[0] == 200
            except (OSError, http.client.HTTPException):
                self.connections.pop(port, None)
                return False

        if not wait_for(is_ready, 300):
            sys.exit(f"{program} did not start:\n{(self.folder / f'{program}.log').read_text()[-2000:]}")

    def send(self, method, path, body=None, port=API_PORT):
        if port not in self.connections:
            # The certificates are self-signed, and nothing else can reach this namespace.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            self.connections[port] = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        headers = {"Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json"}
        if port == API_PORT:
            headers["Authorization"] = f"Bearer {self.token}"
        self.connections[port].request(method, path, body and json.dumps(body), headers)
        response = self.connections[port].getresponse()
        return response.status, response.read().decode()

    def call(self, method, path, body=None):
        status, text = self.send(method, path, body)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {text}")
        return json.loads(text)

    def create(self, item):
        return self.call("POST", path_of(item["kind"], item["metadata"].get("namespace")), item)

    def items(self, kind, path=None):
        listed = self.call("GET", path or path_of(kind))
        for item in listed["items"]:
            item["metadata"].pop("managedFields", None)
        return [{"apiVersion": listed["apiVersion"], "kind": kind, **item} for item in listed["items"]]

    def kubectl(self, *arguments):
        own = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder}/cache"]
        run = subprocess.run(["kubectl", *own, *arguments], cwd=self.folder, capture_output=True, text=True)
        if run.returncode:
            raise RuntimeError(f"kubectl {' '.join(arguments)}: {run.stderr}")
