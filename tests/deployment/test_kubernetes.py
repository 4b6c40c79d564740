"""docker/kubernetes on a real API server, following docs/deployment.md."""

import json
import re

import pytest
from control_plane import ControlPlane
from harness import ROOT, wait_until
from pods import Pod

MANIFESTS = ROOT / "docker/kubernetes"
MATCH = ("match", "default", "material", "--games", 40, "--nodes", 200, "--json")


@pytest.fixture
def kubernetes(sumito):
    return ControlPlane(sumito)


def pods_of(kubernetes, component):
    return kubernetes.get("pods", f"--selector=app.kubernetes.io/component={component}")["items"]


def join_file(coordinator, role):
    coordinator.run("sumito", "token", "create", "--role", role, "--name", role, "--address",
                    "sumito:7600", "--out", f"/tmp/{role}.join")
    return coordinator.run("cat", f"/tmp/{role}.join")


def test_the_manifests_make_a_cluster_that_scales_with_its_work(sumito, kubernetes):
    # The namespace does object to what is not restricted.
    careless = kubernetes.attempt("create", "deployment", "careless", "--image=x",
                                  "--dry-run=server")
    assert careless.returncode != 0 and "PodSecurity" in careless.stderr

    coordinator = viewer = None

    def read_metric(name):
        text = coordinator.fetch("https", "https", "/metrics",
                                 {"Authorization": f"Bearer {viewer}"})
        return re.search(rf"^{name} (\d+)$", text, re.MULTILINE)[1]

    adapter = kubernetes.serve_metrics(read_metric)
    kubernetes.start_controllers()
    kubernetes.kubectl("apply", "--validate=strict", "-k", MANIFESTS)
    wait_until(lambda: len(pods_of(kubernetes, "worker")) == 4, "the workers' pods")
    (pod,) = wait_until(lambda: pods_of(kubernetes, "coordinator"), "the coordinator's pod")
    coordinator = Pod(sumito, kubernetes, pod)
    wait_until(lambda: coordinator.passes("startupProbe"), "the coordinator")
    assert coordinator.passes("readinessProbe") and coordinator.passes("livenessProbe")

    kubernetes.kubectl("create", "secret", "generic", "sumito-worker",
                       "--from-file=worker.join=/dev/stdin", stdin=join_file(coordinator, "worker"))
    worker = Pod(sumito, kubernetes, pods_of(kubernetes, "worker")[0])
    played = json.loads(coordinator.run("sumito", *MATCH))
    assert played["digest"] == json.loads(sumito.run(*MATCH, "--workers", 1).stdout)["digest"]

    # The worker outlasts its coordinator, which finds its store again, and runs an uploaded engine.
    assert coordinator.stop() == 0 and not coordinator.passes("livenessProbe")
    coordinator = Pod(sumito, kubernetes, pod)
    wait_until(lambda: coordinator.passes("startupProbe"), "the coordinator")
    coordinator.run("sh", "-c", r"printf '#!/bin/sh\nexec /usr/local/bin/sumito uai greedy\n' "
                                "> /tmp/engine && chmod +x /tmp/engine")
    join_file(coordinator, "submitter")
    uploaded = coordinator.run("sumito", "match", "/tmp/engine", "random", "--games", 4, "--depth",
                               1, "--join", "/tmp/submitter.join", "--json")
    assert json.loads(uploaded)["job"] == 2

    def replicas():
        return kubernetes.get("deployment", "sumito-worker")["spec"]["replicas"]

    viewer = json.loads(join_file(coordinator, "viewer"))["token"]
    kubernetes.kubectl("apply", "--validate=strict", "-f", MANIFESTS / "autoscaler.yaml")
    kubernetes.kubectl("patch", "hpa", "sumito-worker", "--patch", json.dumps(
        {"spec": {"behavior": {"scaleDown": {"stabilizationWindowSeconds": 0}}}}))
    wait_until(lambda: replicas() == 1, "an idle cluster to shrink")
    coordinator.run("sumito", "selfplay", "default", "--games", 10**9, "--nodes", 200, "--detach")
    wait_until(lambda: replicas() > 4, "a busy cluster to grow")
    coordinator.run("sumito", "jobs", "cancel", 3)
    wait_until(lambda: replicas() == 1, "it to shrink again")
    assert worker.stop() == 0 and coordinator.stop() == 0
    adapter.shutdown()
