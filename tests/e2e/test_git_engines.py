"""Engines straight from git: sources, builds, bench checks and bisecting commits."""

import json
import os
import re
import shutil
import subprocess

import pytest
from harness import BUILD, ROOT, wait_until
from repositories import ENGINE, Repository, makefile
from standing import Cluster

QUICK = ("--depth", 1, "--games", 4)


@pytest.fixture
def repository(sumito):
    return Repository(sumito.folder / "small")


def remote_cluster(sumito):
    cluster = Cluster(sumito)
    cluster.token("worker")
    cluster.token("submitter")
    return cluster


def builder(cluster, name, **settings):
    return cluster.worker("--allow-external", "--threads", 1, "--name", name, "--cache", name,
                          **settings)


def builds_by(cluster):
    return re.findall(r"is building '(\S+)' on", cluster.process.log.read_text())


def test_thirty_commits_give_a_verdict_and_the_culprit(sumito, repository):
    hashes = []
    for number in range(30):
        # The search looks near the middle first, and so meets one of these.
        source = "#error unfinished\n" if number in (13, 22) else f"// {number}\n{ENGINE}"
        files = {"engine.cc": source, "Makefile": makefile(95 if number < 19 else 65, 500 + number)}
        hashes.append(repository.commit(f"Step {number}\n\nBench: {500 + number}", files,
                                        {0: "first", 29: "last"}.get(number)))
    cluster = remote_cluster(sumito)
    for name in ("one", "two"):
        builder(cluster, name)

    def run():
        remote = ("--depth", 1, "--join", "submitter.join")
        test = sumito.json("sprt", repository.at(hashes[19]), repository.at(hashes[18]), *remote,
                           "--elo1", 20, status=1)
        return test, sumito.json("bisect", repository.at("first..last"), "--elo", 100, *remote)

    test, found = run()
    assert test["verdict"] == "H0"
    assert [c["subject"] for c in test["commits"].values()] == ["Step 19", "Step 18"]
    assert (found["commit"], found["subject"]) == (hashes[19], "Step 19")
    assert found["skipped"] and all("make" in s["reason"] for s in found["skipped"])
    assert {s["name"] for s in found["skipped"]} <= {f"small@{h[:8]}" for h in hashes[13::9]}
    built = builds_by(cluster)
    assert len(built) == len(set(built)) <= 12
    assert [again["digest"] for again in run()] == [test["digest"], found["digest"]]
    assert builds_by(cluster) == built
    assert sumito.json("ratings")["players"]
    cluster.stop()
    assert sumito.json("verify")["damaged"] == []


def test_a_culprit_beside_a_broken_commit_is_one_of_two(sumito, repository):
    repository.engine(tag="good", skill=95)
    broken = repository.commit("Broken", {"engine.cc": "#error\n"})
    weak = repository.engine(tag="bad", skill=40)
    result = sumito.json("bisect", repository.at("good..bad"), "--depth", 1, status=4)
    assert result["suspects"] == [f"small@{broken[:8]}", f"small@{weak[:8]}"]
    assert (result["verdict"], result["culprit"]) == ("unbuildable", None)


def test_each_fault_gives_one_message_and_no_games(sumito, repository):
    repository.engine("Fine\n\nBench: 1,000", tag="fine")
    repository.engine("Wrong\n\nbench: 999", tag="wrong", skill=80)
    repository.commit("Typo", {"engine.cc": "int main() { return mistyped; }\n"}, tag="typo")
    for engine, parts in [
            (repository.at("nowhere"), ["no branch, tag or commit 'nowhere'"]),
            (f"git:{sumito.folder}/absent@main", ["absent"]),
            (repository.at("typo"), ["exited with status 2", "log ends", "mistyped"]),
            (repository.at("wrong"), ["1000 nodes, and should give 999"]),
            (repository.at("fine") + ",bench=7", ["should give 7"]),
            (repository.at("fine") + ",build=echo at it; sleep 600,build-timeout=1",
             ["had not ended after 1 s", "at it"]),
            (repository.at("fine") + ",binary=elsewhere", ["no file 'elsewhere'"]),
            (repository.at("fine") + ",build=true", ["made no executable"]),
            (repository.at("fine") + ",build=ln -s /etc/passwd e,binary=e", ["no file 'e'"]),
            (repository.at("fine") + ",binary=../e", ["inside the source"]),
            (repository.at("typo..fine"), ["ancestor"])]:
        done = sumito.run("match", engine, "greedy", *QUICK, "--json", status=2)
        failure = json.loads(done.stdout)
        assert failure["status"] == 2 and done.stderr.count("sumito: ") == 1
        assert all(part in failure["error"] for part in parts), failure
    assert {job["games"] for job in sumito.json("jobs", "list")["jobs"]} == {0}
    assert sumito.json("match", repository.at("wrong") + ",bench=off", repository.at("fine"),
                       *QUICK)["games"] == 4


def test_a_bench_that_differs_on_a_worker_counts_no_games(sumito, repository):
    repository.commit("Unsteady", {"run": "#!/bin/sh\necho Nodes searched: $(date +%N)\n"})
    sumito.refuses("match", repository.at("main") + ",build=chmod +x run,binary=run", "greedy",
                   *QUICK, saying=["on this worker", "where it was built"])
    assert sumito.job(1)["games"] == 0


def test_the_base_engines_speed_scales_the_clock(sumito, repository):
    repository.engine()
    sumito.run("match", "greedy", repository.at("main"), "--games", 2, "--movetime", 700,
               "--scale-nps", 150000, "--log-engines", "talk.log")
    assert "go movetime 2100" in (sumito.folder / "talk.log").read_text()


def test_the_working_tree_has_its_changes_and_no_untracked_file(sumito, repository):
    head = repository.engine("Bench: 1000")

    def show(engine):
        return sumito.json("engine", "show", engine)
    tree = f"git:{repository.path}"
    (repository.path / "secret.join").write_text("a token")
    clean = show(tree)
    assert clean["identity"] == show(repository.at("HEAD"))["identity"]
    assert clean["identity"] == show(f"git:file://{repository.path}")["identity"]
    assert "secret.join" in sumito.run("engine", "show", tree).stderr
    (repository.path / "Makefile").write_text(makefile(bench=5))
    changed = show(tree)
    assert changed["identity"] != clean["identity"]
    assert changed["name"] == f"small@{head[:8]}-modified" and changed["commit"]["modified"]
    assert changed["parent"] == clean["name"]
    assert sumito.json("engine", "check", tree, status=(0, 1))["checks"][0]["passed"]
    # A commit that changes no file is the same engine.
    repository.git("stash")
    repository.git("commit", "--allow-empty", "--message", "Nothing")
    assert show(repository.at("main"))["identity"] == clean["identity"]


@pytest.mark.parametrize("through", ["path", "clone", "url"])
def test_submodules_travel_with_a_cmake_project(sumito, repository, through):
    library = Repository(sumito.folder / "library")
    library.commit("Library", {"engine.cc": ENGINE})
    repository.git("submodule", "add", "../library", "lib")
    repository.commit("Program", {"tool.cc": "int main() {}\n", "CMakeLists.txt": (
        "cmake_minimum_required(VERSION 3.10)\nproject(p CXX)\n"
        "add_executable(player lib/engine.cc)\nadd_executable(tool tool.cc)\n")})
    library.commit("Later, and not asked for", {"engine.cc": "#error\n"})
    repository.git("clone", "--quiet", repository.path, sumito.folder / "clone")
    where = {"path": repository.path, "clone": "clone", "url": f"file://{repository.path}"}
    assert sumito.json("match", f"git:{where[through]}@main", "random", *QUICK)["games"] == 4


def test_a_worker_without_the_toolchain_takes_other_work(sumito, repository):
    repository.engine()
    cluster = remote_cluster(sumito)
    bare = sumito.folder / "bare"
    bare.mkdir()
    os.symlink(shutil.which("bwrap"), bare / "bwrap")
    builder(cluster, "plain", env={"PATH": str(bare)})
    sumito.run("match", repository.at("main"), "greedy", *QUICK, "--detach")
    assert sumito.json("match", "greedy", "random", "--games", 4)["games"] == 4
    wait_until(lambda: "a worker with c++ and make" in sumito.job(1)["waiting"], "the reason")
    builder(cluster, "tooled")
    assert sumito.json("jobs", "watch", 1)["games"] == 4
    [build] = sumito.json("engine", "show", repository.at("main"))["builds"]
    assert (build["worker"], build["bench"]) == ("worker/tooled", 1000)
    assert "-DSKILL=90" in build["log"]


def test_a_registered_commit_is_the_parent_of_later_ones(sumito, repository):
    repository.engine(tag="old", skill=10)
    repository.engine(skill=20)
    repository.engine(skill=30)
    sumito.run("engine", "add", "v1", repository.at("old"))
    later = sumito.json("engine", "add", "v2", repository.at("main"))
    assert (later["family"], later["parent"]) == ("small", "v1")
    varied = sumito.json("engine", "show", "v2,option.Hash=2")
    assert (varied["family"], varied["parent"]) == ("small", "v1")
    assert varied["commit"] == later["commit"]
    shutil.rmtree(repository.path)
    assert sumito.json("match", "v2", "v1", *QUICK)["games"] == 4
    sumito.run("jobs", "delete", 1)
    assert len(sumito.json("engine", "show", "v2")["builds"]) == 1


def test_the_manuals_ci_step_passes_and_fails(sumito, repository):
    [step] = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/reporting.md").read_text(), re.DOTALL)
    repository.git("update-ref", "refs/remotes/origin/main", repository.engine(skill=100))
    builder(remote_cluster(sumito), "one")
    summary = sumito.folder / "summary.md"
    env = {**sumito.env, "PATH": f"{BUILD}:{os.environ['PATH']}", "GITHUB_REF_NAME": "branch",
           "SUMITO_JOIN_FILE": sumito.folder / "submitter.join", "GITHUB_STEP_SUMMARY": summary}
    for skill, status, heading in ((100, 0, ": passed"), (0, 1, ": not passed")):
        repository.engine(f"Skill {skill}", skill=skill)
        done = subprocess.run(["bash", "-c", step], cwd=repository.path, env=env, check=False)
        assert done.returncode == status and heading in summary.read_text()
    assert "Skill 0" in summary.read_text()


def test_a_build_outlasts_a_lost_worker_a_pause_and_a_restart(sumito, repository):
    repository.engine()
    gate = sumito.folder / "gate"
    gate.mkdir(mode=0o755)
    cluster = Cluster(sumito)

    def worker(name):
        process = sumito.start("worker", "--threads", 1, "--name", name, "--sandbox-read", gate)
        wait_until(lambda: sumito.job(1)["waiting"].endswith(f" on {name}"), "a build")
        return process
    sumito.run("match", f"{repository.at('main')},build=until test -e {gate}/open; do sleep 0.1; "
               "done; make EXE=e", "greedy", *QUICK, "--detach")
    worker("lost").kill()
    worker("kept")
    sumito.run("jobs", "pause", 1)
    sumito.run("jobs", "resume", 1, "--detach")
    cluster.process.kill()
    sumito.coordinator()
    (gate / "open").touch()
    assert sumito.json("jobs", "watch", 1)["games"] == 4
