"""A cluster whose hosts are network namespaces. These need root and iproute2."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import BINARY, PATIENCE, wait_until

# Set aside for documentation. The namespaces have no link to the outside.
SUBNET = "192.0.2"
COORDINATOR = f"{SUBNET}.1"
MATCH = ("match", "material", "material,nodes=500", "--nodes", 1000, "--games", 800, "--batch", 2)
FETCH = """
import http.client, json, ssl, sys
host, path, join = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
context = ssl.create_default_context(cadata=join["certificate"])
context.check_hostname = False
connection = http.client.HTTPSConnection(host, context=context)
headers = {"Authorization": "Bearer " + join["token"]} if join["token"] else {}
connection.request("GET", path, headers=headers)
response = connection.getresponse()
print(json.dumps([response.status, response.read().decode()]))
"""


class Network:
    """The host "hub" has a bridge, and every other host a cable to it."""

    def __init__(self):
        self.hosts = {}

    def ip(self, host, command):
        subprocess.run(["ip", "-n", self.hosts[host], *command.split()], check=True,
                       capture_output=True, text=True)

    def add(self, host):
        name = f"sumito-{os.getpid()}-{host}"
        subprocess.run(["ip", "netns", "add", name], check=True, capture_output=True, text=True)
        self.hosts[host] = name
        self.ip(host, "link set lo up")
        if host == "hub":
            self.ip(host, "link add name lan type bridge")
        else:
            self.ip(host, f"link add name lan type veth peer name to-{host} netns "
                          f"{self.hosts['hub']}")
            self.heal(host)
        self.ip(host, f"address add {SUBNET}.{len(self.hosts)}/24 dev lan")
        self.ip(host, "link set lan up")

    def cut(self, host):
        """The link stays up, so packets vanish and neither end is told."""
        self.ip("hub", f"link set to-{host} nomaster")

    def heal(self, host):
        self.ip("hub", f"link set to-{host} master lan up")

    def start(self, sumito, host, *command):
        return sumito.start("netns", "exec", self.hosts[host], *command, program="ip")

    def output(self, sumito, host, *command):
        process = self.start(sumito, host, *command)
        line = process.stdout.readline()
        assert line, process.log.read_text()
        return json.loads(line)


@pytest.fixture
def network():
    if shutil.which("ip") is None:
        pytest.skip("iproute2 is not installed")
    made = Network()
    try:
        for host in ("hub", "east", "west"):
            made.add(host)
    except subprocess.CalledProcessError as error:
        pytest.skip(f"network namespaces are unavailable: {error.stderr.strip()}")
    else:
        yield made
    finally:
        for name in made.hosts.values():
            subprocess.run(["ip", "netns", "delete", name], check=True)


def serve(sumito, network, *roles):
    """Starts a coordinator on the hub, and returns the contents of a join file for each role."""
    for role in roles:
        sumito.run("token", "create", "--role", role, "--name", role, "--out", f"{role}.join",
                   "--address", f"{COORDINATOR}:7600")
    assert network.output(sumito, "hub", BINARY, "coordinator", "--json", "--lease", "2s",
                          "--listen", "0.0.0.0:7600", "--http", f"{COORDINATOR}:7601")["tls"]
    return [json.loads((sumito.folder / f"{role}.join").read_text()) for role in roles]


def test_a_job_completes_through_a_partition_that_heals(sumito, network):
    def ask(*arguments):
        return network.output(sumito, "hub", BINARY, *arguments, "--json")

    def workers():
        return {worker["name"]: worker for worker in ask("workers")["workers"]}

    def state_of(host):
        return workers()[f"worker/{host}"]["state"]

    serve(sumito, network, "worker")
    hosts = {host: network.start(sumito, host, BINARY, "worker", "--join", "worker.join",
                                 "--threads", 1, "--name", host) for host in ("east", "west")}
    wait_until(lambda: len(workers()) == 2, "both workers")
    ask(*MATCH, "--detach")
    wait_until(lambda: all(worker["games"] for worker in workers().values()), "games from both")
    for host in hosts:
        network.cut(host)
    wait_until(lambda: {state_of(host) for host in hosts} == {"gone"}, "the leases to run out")
    assert ask("jobs", "show", 1)["state"] == "running"

    for host in hosts:
        network.heal(host)
    report = ask("jobs", "watch", 1)
    wait_until(lambda: "gone" not in map(state_of, hosts), "both workers to return")
    for process in hosts.values():
        process.terminate()
        assert process.wait(PATIENCE) == 0
    undisturbed = sumito.json(*MATCH, "--data", "undisturbed")
    assert (report["state"], report["games"]) == ("done", 800)
    assert report["digest"] == undisturbed["digest"]


def test_away_from_loopback_metrics_need_a_viewers_token_and_healthz_none(sumito, network):
    viewer, worker = serve(sumito, network, "viewer", "worker")

    def get(path, join):
        return network.output(sumito, "east", sys.executable, "-c", FETCH, f"{COORDINATOR}:7601",
                              path, json.dumps(join))

    nobody = {**viewer, "token": ""}
    assert get("/healthz", nobody) == [200, "ok\n"]
    assert [get("/metrics", join)[0] for join in (nobody, worker)] == [401, 403]
    status, text = get("/metrics", viewer)
    assert status == 200 and "\nsumito_workers 0\n" in text
