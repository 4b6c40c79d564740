"""A build with other libraries, or for another processor, gives the same answers."""

import json
import os

import pytest
from harness import PATIENCE

OTHER = os.environ.get("SUMITO_OTHER_BUILD")
pytestmark = pytest.mark.skipif(not OTHER, reason="scripts/test-conda or test-arm names the build")
MATCH = ("match", "default", "material", "--games", 8, "--nodes", 100)
PLAYING = [MATCH, (*MATCH, "--game", "abalone"),
           ("selfplay", "default", "--game", "hexxagon", "--games", 8, "--nodes", 100),
           ("explore", "default", "--positions", 50, "--nodes", 100)]


@pytest.mark.parametrize("command, key", [
    *((command, "digest") for command in PLAYING),
    (("train", "--from", "material", "--generations", 1, "--games", 100, "--nodes", 30),
     "players")])
def test_a_job_has_the_same_result(sumito, command, key):
    other = sumito.start(*command, "--workers", 1, "--json", "--data", "other", program=OTHER)
    theirs = json.loads(other.communicate(timeout=PATIENCE)[0])
    assert sumito.json(*command, "--workers", 1)[key] == theirs[key]


def test_the_other_builds_worker_joins_over_tls(sumito):
    expected = [sumito.json(*job, "--data", "alone", "--workers", 1)["digest"] for job in PLAYING]
    sumito.coordinator("--tls")
    sumito.start("worker", "--threads", 1, program=OTHER)
    assert [sumito.json(*job)["digest"] for job in PLAYING] == expected
