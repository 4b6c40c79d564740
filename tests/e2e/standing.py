"""A standing coordinator that tests reach through join files."""

import http.client
import json
from urllib.parse import urlsplit

from harness import PATIENCE, wait_until

ROLES = ("viewer", "worker", "submitter")
SHORT_MATCH = ("match", "greedy", "random", "--games", 4)


class Cluster:
    """A standing coordinator, and join files for it."""

    def __init__(self, sumito, *options):
        self.sumito = sumito
        self.process = sumito.coordinator(*options)
        self.owner = json.loads((sumito.data / "coordinator.join").read_text())

    def token(self, role, name=None):
        """Writes NAME.join, and returns its contents."""
        name = name or role
        self.sumito.run("token", "create", "--role", role, "--name", name, "--out", f"{name}.join")
        return json.loads((self.sumito.folder / f"{name}.join").read_text())

    def worker(self, *options, join="worker.join", **settings):
        """One that has been let in."""
        process = self.sumito.start("worker", "--join", join, *options, **settings)
        wait_until(lambda: "joined" in process.log.read_text() or process.poll(), "the worker")
        assert process.poll() is None, process.log.read_text()
        return process

    def get(self, path):
        connection = http.client.HTTPConnection(urlsplit(self.process.dashboard).netloc)
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0
