"""Health, metrics and logs."""

import json
from datetime import datetime

from harness import PATIENCE
from standing import SHORT_MATCH, Cluster


def test_healthz_reveals_nothing(shared):
    assert shared.get("/healthz") == (200, "ok\n")


def test_metrics_and_json_logs_follow_a_job(sumito):
    cluster = Cluster(sumito, "--log-format", "json")
    token = cluster.token("worker")["token"]
    worker = cluster.worker("--threads", 2, "--name", 'a"b', "--log-format", "json")
    sumito.run(*SHORT_MATCH)
    status, text = cluster.get("/metrics")
    samples = dict(line.split() for line in text.splitlines() if not line.startswith("#"))
    assert status == 200 and all(f"# TYPE {name} " in text for name in samples)
    assert [samples[f"sumito_{name}"] for name in
            ("games_stored_total", "workers", "worker_threads", "jobs_running")] == list("4120")
    worker.terminate()
    assert worker.wait(PATIENCE) == 0
    cluster.stop()
    for process in (cluster.process, worker):
        log = process.log.read_text()
        entries = [json.loads(line) for line in log.splitlines()]
        assert any(e["level"] == "info" and 'a"b' in e["message"] for e in entries), log
        assert all(e["pid"] == process.pid and datetime.fromisoformat(e["time"]) for e in entries)
        assert token not in log
