"""Every reproducible kind of job, through a seeded storm of faults.

SUMITO_CHAOS_FAULTS sets how many; the jobs are repeated with new seeds until all have struck.
"""

import collections
import os
import random
import signal
import time

from flaky_proxy import FlakyProxy

FAULTS = int(os.environ.get("SUMITO_CHAOS_FAULTS", 25))
JOBS = [
    ("match", "default", "material", "--games", 300),
    ("selfplay", "default", "--game", "abalone", "--games", 40),
    ("sprt", "default", "material", "--elo1", 20),
    ("tournament", "default", "material", "greedy", "random", "--format", "swiss", "--games", 60),
    ("bisect", "default", "default,nodes=201", "material"),
    ("spsa", "default", "--params", "params.csv", "--games", 200, "--lag", 8),
    ("explore", "default", "--positions", 5000),
]


class Cluster:
    def __init__(self, sumito):
        self.sumito = sumito
        self.random = random.Random(1)
        self.coordinator = sumito.coordinator("--lease", "1s")
        self.proxy = FlakyProxy(int(self.coordinator.address.rpartition(":")[2]))
        sumito.run("token", "create", "--role", "worker", "--name", "w", "--out", "w.join",
                   "--address", f"127.0.0.1:{self.proxy.port}")
        self.workers = [self.new_worker() for _ in range(3)]

    def new_worker(self):
        return self.sumito.start("worker", "--join", "w.join", "--threads", 1)

    def kill_worker(self):
        self.workers.pop(self.random.randrange(3)).kill()
        self.workers.append(self.new_worker())

    def kill_coordinator(self):
        self.coordinator.kill()
        self.coordinator.wait()
        self.coordinator = self.sumito.coordinator("--lease", "1s",
                                                   "--listen", self.coordinator.address)

    def freeze(self, process):
        process.send_signal(signal.SIGSTOP)
        time.sleep(self.random.choice([0.1, 0.1, 1.4]))
        process.send_signal(signal.SIGCONT)

    def freeze_worker(self):
        self.freeze(self.random.choice(self.workers))

    def freeze_coordinator(self):
        self.freeze(self.coordinator)

    def cut_connections(self):
        self.proxy.cut()

    def drop_replies(self):
        """Results are stored but never acknowledged, so the workers send them again."""
        self.proxy.dropping_replies = True
        time.sleep(0.2)
        self.proxy.cut()


def test_no_game_is_lost_or_counted_twice(sumito):
    sumito.write("params.csv", "rfp_margin,70,0,200,20,0.01\n")
    cluster = Cluster(sumito)
    faults = [cluster.kill_worker, cluster.kill_coordinator, cluster.freeze_worker,
              cluster.freeze_coordinator, cluster.cut_connections, cluster.drop_replies]
    struck = collections.Counter()
    submitted = {}
    while struck.total() < FAULTS:
        for job in JOBS:
            job = (*job, "--nodes", 200, "--seed", len(submitted))
            submitted[sumito.json(*job, "--detach")["job"]] = job
        while struck.total() < FAULTS and any(
                job["state"] == "running" for job in sumito.json("jobs", "list")["jobs"]):
            fault = cluster.random.choice(faults)
            fault()
            struck[fault.__name__] += 1
            time.sleep(cluster.random.uniform(0, 0.3))
    print(f"{len(submitted)} jobs, {dict(struck)}")
    for number, job in submitted.items():
        result = sumito.json("jobs", "watch", number, status=(0, 1))
        assert result["digest"] == sumito.json(*job, "--data", "calm", status=(0, 1))["digest"], job
        sumito.run("jobs", "export", number, "--pgn", "games.pgn")
        assert (sumito.folder / "games.pgn").read_text().count("[Event ") == result["games"]
    assert not any(worker["quarantine"] for worker in sumito.json("workers")["workers"])
    cluster.proxy.close()
