"""A real Kubernetes control plane with no nodes: etcd, the API server and the controllers."""

import json
import secrets
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import PATIENCE, wait_until

NAMESPACE = "games"
CONTROLLERS = "deployment,replicaset,statefulset,horizontalpodautoscaling,serviceaccount"
METRICS_API = "external.metrics.k8s.io/v1beta1"


class ControlPlane:
    """Its namespace enforces the restricted Pod Security Standard, and any warning is an error."""

    def __init__(self, sumito):
        self.folder = sumito.folder
        self.key, self.certificate = self.folder / "kube.key", self.folder / "kube.crt"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                        "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout",
                        self.key, "-out", self.certificate], check=True, capture_output=True)
        token = secrets.token_hex()
        tokens = sumito.write("tokens.csv", f"{token},admin,admin,system:masters\n")
        self.config = sumito.write("kubeconfig", json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {
                "server": "https://localhost:6443",
                "certificate-authority": str(self.certificate)}}],
            "users": [{"name": "admin", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {
                "cluster": "test", "user": "admin", "namespace": NAMESPACE}}]}))
        sumito.start("--data-dir", "etcd", "--unsafe-no-fsync", program="etcd")
        sumito.start("--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1",
                     "--advertise-address=192.0.2.1", "--endpoint-reconciler-type=none",
                     "--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC",
                     f"--token-auth-file={tokens}", f"--tls-cert-file={self.certificate}",
                     f"--tls-private-key-file={self.key}", "--service-account-issuer=test",
                     f"--service-account-key-file={self.certificate}",
                     f"--service-account-signing-key-file={self.key}", program="kube-apiserver")
        wait_until(lambda: self.attempt("get", "--raw", "/readyz").stdout == "ok", "the API server")
        self.kubectl("create", "namespace", NAMESPACE)
        self.kubectl("label", "namespace", NAMESPACE,
                     *(f"pod-security.kubernetes.io/{mode}=restricted"
                       for mode in ("enforce", "warn")))
        self.start_controllers = lambda: sumito.start(
            f"--kubeconfig={self.config}", f"--controllers={CONTROLLERS}", "--secure-port=0",
            "--leader-elect=false", "--horizontal-pod-autoscaler-sync-period=1s",
            program="kube-controller-manager")

    def attempt(self, *arguments, stdin=None):
        return subprocess.run(["kubectl", f"--kubeconfig={self.config}", "--warnings-as-errors",
                               f"--cache-dir={self.folder}/kubectl", *map(str, arguments)],
                              input=stdin, capture_output=True, text=True, timeout=PATIENCE)

    def kubectl(self, *arguments, stdin=None):
        done = self.attempt(*arguments, stdin=stdin)
        assert (done.returncode, done.stderr) == (0, ""), arguments
        return done.stdout

    def get(self, *arguments):
        return json.loads(self.kubectl("get", *arguments, "--output=json"))

    def serve_metrics(self, read):
        """Stands in for Prometheus and its adapter. `read` gives the value of a metric."""

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = self.path.partition("?")[0]
                name = path.rpartition("/")[2]
                if path.startswith(f"/apis/{METRICS_API}/namespaces/"):
                    body = {"kind": "ExternalMetricValueList", "apiVersion": METRICS_API,
                            "items": [{"metricName": name, "value": read(name)}]}
                elif path == f"/apis/{METRICS_API}":
                    body = {"kind": "APIResourceList", "apiVersion": "v1",
                            "groupVersion": METRICS_API, "resources": [
                                {"name": "sumito_threads_wanted", "namespaced": True,
                                 "kind": "ExternalMetricValueList", "verbs": ["get"]}]}
                else:
                    return self.send_error(404)
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, self.key)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        group, version = METRICS_API.split("/")
        self.kubectl("create", "service", "externalname", "metrics", "--external-name=localhost")
        self.kubectl("apply", "-f", "-", stdin=json.dumps({
            "apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
            "metadata": {"name": f"{version}.{group}"},
            "spec": {"group": group, "version": version, "groupPriorityMinimum": 100,
                     "versionPriority": 100, "insecureSkipTLSVerify": True,
                     "service": {"namespace": NAMESPACE, "name": "metrics",
                                 "port": server.server_port}}}))
        self.kubectl("wait", "--for=condition=Available", f"apiservice/{version}.{group}")
        return server
