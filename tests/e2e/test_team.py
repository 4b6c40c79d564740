"""A shared queue, names that move, and tests that report back."""

import hashlib
import hmac
import http.server
import json
import os
import threading

import pytest
from harness import wait_until
from standing import SHORT_MATCH, Cluster

ENDLESS = ("match", "greedy", "random", "--games", 10**9, "--detach")


class Receiver(http.server.HTTPServer):
    """Holds its port from the start, and refuses connections until `open` is called."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            refused = self.server.refusals > 0
            self.server.refusals -= refused
            if not refused:
                self.server.messages.append((self.path, self.headers, body))
            self.send_response(503 if refused else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_address[1]}/hook?key=a%20b"
        self.messages, self.refusals = [], 1

    def open(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, daemon=True).start()


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


def test_the_webhook_hears_once_of_each_job(sumito, receiver):
    options = ("--workers", 1, "--webhook", receiver.url)
    first = sumito.coordinator(*options)
    sumito.run(*SHORT_MATCH, "--title", "<!channel> @everyone")
    sumito.run(*ENDLESS)
    sumito.run("jobs", "pause", 2)
    sumito.run("jobs", "cancel", 2)
    wait_until(lambda: "trying again" in first.log.read_text(), "a failed delivery")
    assert "key=a" not in first.log.read_text()
    first.kill()
    second = sumito.coordinator(*options)
    receiver.open()
    sumito.run("sprt", "greedy", "random", "--elo1", 50, "--nodes", 1, "--then-tc", "5+1")
    wait_until(lambda: len(receiver.messages) >= 3, "three messages")
    second.terminate()
    second.wait()
    sumito.coordinator(*options)
    last = sumito.json(*SHORT_MATCH)["job"]
    wait_until(lambda: len(receiver.messages) >= 4, "the last message")
    secret = (sumito.data / "webhook.secret").read_bytes()
    # The httplib of scripts/test-conda, which sets this variable, encodes a query afresh.
    space = "+" if "SUMITO_OTHER_BUILD" in os.environ else "%20"
    jobs = {}
    for path, headers, body in receiver.messages:
        assert path == "/hook?key=a" + space + "b"
        assert headers["X-Sumito-Signature-256"] == "sha256=" + hmac.new(
            secret, body, hashlib.sha256).hexdigest()
        message = json.loads(body)
        assert jobs.setdefault(message["job"]["job"], message) is message
    assert {job: message["job"]["state"] for job, message in jobs.items()} == {
        1: "done", 2: "cancelled", 3: "done", last: "done"}
    assert "passed" in jobs[3]["text"] and "passed" in jobs[3]["content"]
    assert "<!channel>" not in jobs[1]["text"] and "@everyone" not in jobs[1]["content"]
    sumito.refuses("coordinator", "--webhook", "ftp://x", "--data", "other", saying="https://")


def test_a_submitter_controls_only_its_own_jobs(sumito):
    cluster = Cluster(sumito)
    for name in ("first", "second"):
        cluster.token("submitter", name)
    sumito.run(*ENDLESS, "--join", "first.join", "--note", "a = b; 'c'")
    sumito.run("sprt", "material", "greedy", "--detach", "--join", "second.join")
    sumito.run(*ENDLESS)
    for job in (1, 3):
        for change in (["pause"], ["resume"], ["cancel"], ["delete"], ["priority", 5]):
            sumito.refuses("jobs", change[0], job, *change[1:], "--join", "second.join",
                           saying="only its submitter")
    sumito.run("jobs", "pause", 1, "--join", "first.join")
    sumito.run("jobs", "cancel", 2)

    def listed(*filters):
        return [job["job"] for job in sumito.json("jobs", "list", *filters)["jobs"]]
    assert (sumito.job(1)["submitter"], sumito.job(1)["note"]) == ("first", "a = b; 'c'")
    assert listed("--submitter", "first", "--limit", 1) == [1]
    assert listed("--submitter", "owner") == listed("--state", "running") == [3]
    assert listed("--state", "paused,cancelled") == [2, 1]
    assert listed("--kind", "sprt") == listed("--engine", "material") == [2]
    assert listed("--kind", "match", "--engine", "material") == []
    assert "paused" in sumito.json("jobs", "list", "--state", "asleep", status=2)["error"]
    assert sumito.json("jobs", "list", "--no-such-flag", status=2)["status"] == 2


def test_priority_reorders_the_queue_and_is_kept(sumito):
    cluster = Cluster(sumito, "--workers", 1)
    sumito.run(*ENDLESS, "--priority", 1)
    waiting = sumito.start(*SHORT_MATCH, "--json")
    sumito.wait_for_games(1)
    wait_until(lambda: "job 2" in waiting.log.read_text(), "the second job")
    assert sumito.job(2)["games"] == 0
    sumito.run("jobs", "priority", 1, -3)
    assert json.loads(waiting.stdout.read())["games"] == 4
    cluster.stop()
    assert sumito.job(1)["priority"] == -3
    sumito.refuses("jobs", "priority", 2, 1, saying="already done")


def test_the_longer_test_follows_only_a_pass(sumito):
    options = ("--elo1", 50, "--nodes", 1, "--then-tc", "5+1")
    passed = sumito.json("sprt", "greedy", "random", *options)
    assert passed["verdict"] == passed["then"]["verdict"] == "H1" and passed["then"]["games"] > 0
    assert sumito.job(passed["then"]["job"])["limit"] == "tc=5+1"
    assert "then" not in sumito.json("sprt", "random", "greedy", *options, status=1)
    # The first engine keeps its own limit, which lies between the two.
    turned = sumito.json("sprt", "material,nodes=300", "material", "--elo1", 150, "--nodes", 1,
                         "--then-tc", "0.2+0.002", status=1)
    assert turned["llr"] > 0 and turned["verdict"] == turned["then"]["verdict"] == "H0"


def test_identical_engines_lose_nothing(sumito):
    no_loss = ("--elo0", -5, "--elo1", 0, "--nodes", 20)
    same = sumito.json("sprt", "material", "material", *no_loss)
    assert (same["verdict"], same["games"], same["identical"]) == ("H1", 0, True)
    assert "identical" in sumito.run("sprt", "material", "material", *no_loss).stdout
    alike = sumito.json("sprt", "greedy,nodes=5", "greedy", *no_loss)
    assert alike["verdict"] == "H1" and alike["identical"] and alike["games"] > 0
    assert sumito.json("sprt", "greedy", "greedy", status=4)["verdict"] == "inconclusive"


def test_a_finished_job_reports_back(sumito):
    name = "a|b`$(touch hit)`@c"
    done = sumito.run("sprt", f"random,name={name}", "greedy", "--elo1", 50, "--markdown", "--note",
                      "<b>", "--on-finish", 'cat >job.json; echo "$SUMITO_JOB $SUMITO_STATUS"',
                      status=1)
    assert json.loads((sumito.folder / "job.json").read_text())["engines"][0] == name
    assert "1 1" in done.stderr.splitlines() and not (sumito.folder / "hit").exists()
    assert done.stdout.startswith("### sprt a\\|b\\`\\$(touch hit)\\`@\u200bc v greedy: not passed")
    assert "Note: \\<b\\>" in done.stdout
    assert sumito.run("jobs", "show", 1, "--markdown").stdout == done.stdout
    assert "status 9" in sumito.run("jobs", "watch", 1, "--on-finish", "exit 9", status=1).stderr
    sumito.refuses(*SHORT_MATCH, "--detach", "--on-finish", "true", saying="jobs watch")


def test_lineage_aliases_and_the_game_of_a_registered_engine(sumito):
    sumito.run("engine", "add", "v1", "material", "--game", "hexxagon", "--family", "hex")
    sumito.run("engine", "add", "v2", "v1,hash=2")
    by_hand = sumito.json("engine", "add", "v3", "greedy", "--game", "hexxagon", "--parent", "v2")
    assert (by_hand["family"], by_hand["parent"]) == ("hex", "v2")
    sumito.refuses("engine", "add", "v4", "greedy", "--parent", "v9", saying="not a registered")
    for base in ("v1", "v2"):
        sumito.run("engine", "alias", "base", base)
        result = sumito.json("match", "v3", "base", "--games", 2, "--nodes", 20)
        assert (result["game"], result["engines"]) == ("hexxagon", ["v3", base])
    shown = sumito.json("engine", "show", "base,nodes=5")
    assert (shown["family"], shown["parent"], shown["aliases"]) == ("hex", "v1", ["base"])
    sumito.refuses("engine", "add", "base", "greedy", saying="is an alias")
    sumito.refuses("engine", "alias", "v1", "v2", saying="is taken")
    sumito.run("engine", "alias", "base", "--remove")
    sumito.refuses("match", "base", "greedy", saying="unknown engine")
