"""docker/workers.sbatch on a Slurm of one node."""

import os
import subprocess

import pytest
from harness import BINARY, PATIENCE, ROOT, wait_until
from standing import Cluster

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=spare Nodes=localhost Default=YES PriorityTier=1 GraceTime=5
PartitionName=urgent Nodes=localhost PriorityTier=2 PreemptMode=off
"""
# Slow enough to be under way throughout, and it takes no processor time.
SLEEPY = """#!/bin/sh
while read -r line; do
  case $line in go*) [ -e "{slow}" ] && sleep 0.01;; esac
  echo "$line"
done | exec "{binary}" uai material
"""
MATCH = ("match", "./sleepy", "greedy", "--games", 400, "--depth", 1)


class Slurm:
    def __init__(self, sumito):
        self.sumito = sumito
        for name in ("state", "spool"):
            (sumito.folder / name).mkdir()
        settings = sumito.write("slurm.conf", CONFIGURATION.format(sumito.folder))
        self.env = {**sumito.env, "SLURM_CONF": str(settings), "SUMITO": BINARY}
        self.daemons = [sumito.start("-D", program=name, env=self.env)
                        for name in ("slurmctld", "slurmd")]
        wait_until(lambda: self.run("sinfo", "-h", "-o", "%T").startswith("idle"), "the node")

    def run(self, *command, **env):
        return subprocess.run([*map(str, command)], env={**self.env, **env}, cwd=self.sumito.folder,
                              stdout=subprocess.PIPE, text=True, timeout=PATIENCE).stdout.strip()

    def start_workers(self, *options, join="worker.join", **env):
        return self.run("sbatch", "--parsable", *options, ROOT / "docker/workers.sbatch", join,
                        "--allow-external", "--no-sandbox", **env)

    def tasks(self, array):
        """The state of each, and how often it has been restarted."""
        listing = self.run("squeue", "-h", "-r", "-t", "all", "-j", array, "-O", "State,RestartCnt")
        return [(state, int(count)) for state, count in map(str.split, listing.splitlines())]

    def await_tasks(self, array, expected):
        wait_until(lambda: self.tasks(array) == expected, expected)

    def hurry(self, array):
        """Slurm would hold a requeued task for two minutes. Its node refuses one that returns
        within the second in which it ended."""
        self.run("scontrol", "update", f"JobId={array}", "StartTime=now+3")

    def stop(self):
        self.run("scancel", "--user", os.getuid())
        wait_until(lambda: not self.run("squeue", "-h"), "the jobs to end")
        for daemon in self.daemons:
            daemon.terminate()
            daemon.wait(PATIENCE)


@pytest.fixture
def slurm(sumito):
    Cluster(sumito, "--tls").token("worker")
    started = Slurm(sumito)
    yield started
    started.stop()


def workers_of(sumito, state):
    return [w for w in sumito.json("workers")["workers"] if w["state"] == state]


def test_preempted_workers_drain_and_return_and_no_game_is_lost(sumito, slurm):
    slow = sumito.folder / "slow"
    sumito.write("sleepy", SLEEPY.format(slow=slow, binary=BINARY)).chmod(0o755)
    expected = sumito.json(*MATCH, "--data", "alone", "--workers", 1)["digest"]
    slow.touch()
    array = slurm.start_workers("--array=1-2")
    wait_until(lambda: len(workers_of(sumito, "connected")) == 2, "both workers")
    sumito.run(*MATCH, "--detach")
    sumito.wait_for_games(1, 4)

    urgent = slurm.run("sbatch", "--parsable", "-p", "urgent", "-c", 2, "--wrap", "sleep 600")
    slurm.await_tasks(array, [("PENDING", 1)] * 2)
    assert [worker["faults"] for worker in workers_of(sumito, "gone")] == [0, 0]
    assert sumito.job(1)["state"] == "running"

    slow.unlink()
    slurm.run("scancel", urgent)
    slurm.hurry(array)
    slurm.await_tasks(array, [("RUNNING", 1)] * 2)
    assert sumito.json("jobs", "watch", 1)["digest"] == expected
    wait_until(lambda: len(workers_of(sumito, "connected")) == 2, "both workers")
    assert (sumito.folder / f"sumito-{array}_1.log").read_text().count("joined") == 2


def test_a_task_that_runs_out_of_time_is_requeued_as_often_as_asked(sumito, slurm):
    # With two minutes, the warning comes at Slurm's next look at the clock.
    array = slurm.start_workers("--array=1", "--time=2", SUMITO_RESTARTS="1")
    slurm.await_tasks(array, [("PENDING", 1)])
    slurm.hurry(array)
    slurm.await_tasks(array, [("COMPLETED", 1)])
    assert [worker["faults"] for worker in workers_of(sumito, "gone")] == [0]


def test_a_worker_that_is_refused_fails_its_task(sumito, slurm):
    sumito.run("token", "revoke", "worker")
    slurm.await_tasks(slurm.start_workers("--array=1", SUMITO_RESTARTS="5"), [("FAILED", 0)])
