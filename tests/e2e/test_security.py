"""Who is let in, and what they may do: tokens, limits and what an uploaded engine is given."""

import json
import os
import re
import socket
import stat
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from harness import BINARY, PATIENCE, wait_until
from rpc import Client, MockCoordinator, Outbox, api, outcome, sha256
from standing import ROLES, Cluster

MIB = 1 << 20
READERS = {"viewer", "submitter"}
# Who may make each call, besides the owner.
ALLOWED = {
    **dict.fromkeys(["Work", "Deposit"], {"worker"}),
    "Download": {"worker", "submitter"},
    **dict.fromkeys(["Upload", "Submit", "ChangeJob", "AddEngine", "SetAlias"], {"submitter"}),
    **dict.fromkeys(["GetJob", "ListJobs", "ExportGames", "ResolveEngine", "ListEngines",
                     "GetRatings", "ListWorkers", "ShowTree", "ExportTree",
                     "ServerReflectionInfo"], READERS),
    **dict.fromkeys(["ExportAnalyses", "ListTrees", "ReviewTree"], READERS),
    **dict.fromkeys(["ExportTable", "ExportSamples", "MeasureJobs"], READERS),
    **dict.fromkeys(["ConvertGames", "ImportEngine"], {"submitter"}),
    **dict.fromkeys(["RemoveEngine", "Prune"], set()),
    **dict.fromkeys(["ReadmitWorker", "CreateToken", "RevokeToken", "ListTokens"], set()),
}

# An engine built with AddressSanitizer cannot start under a memory limit.
RUNS_ENGINES = ("--allow-external", "--engine-memory", 0, "--threads", 1)


@pytest.fixture
def mock(sumito):
    with MockCoordinator() as coordinator:
        sumito.write("mock.join", json.dumps(coordinator.join))
        yield coordinator


def script(before=""):
    """A UAI engine that runs some shell commands first."""
    return f'#!/bin/sh\n{before}\nexec "{BINARY}" uai greedy\n'.encode()


def external(*paths, content):
    return {"name": "uploaded",
            "external": {"files": [{"path": path, "sha256": sha256(content)} for path in paths]}}


def escapes(folder):
    return ["../escaped", "../../escaped", "a/../../../escaped", f"{folder}/escaped", "a//b", ".",
            "", "escaped\0"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


# Roles


def test_every_call_has_a_rule():
    assert set(api().methods) == set(ALLOWED)


@pytest.mark.parametrize("caller", ["nobody", "stranger", "revoked", *ROLES, "owner"])
def test_every_call_needs_the_right_role(shared, caller):
    client = Client(shared.joins[caller])
    for name in api().methods:
        code, message = outcome(client.call, name)
        if caller == "owner" or caller in ALLOWED[name]:
            # The request is empty, so it may well be refused for what it asks.
            assert code in ("OK", "INVALID_ARGUMENT", "NOT_FOUND"), (name, message)
        else:
            expected = "PERMISSION_DENIED" if caller in ROLES else "UNAUTHENTICATED"
            assert code == expected, (name, message)


def test_loopback_without_tls_needs_a_token_too(sumito):
    owner = Cluster(sumito).owner
    assert "certificate" not in owner
    client = Client({**owner, "token": ""})
    assert {outcome(client.call, name)[0] for name in api().methods} == {"UNAUTHENTICATED"}


def test_no_token_can_be_made_for_an_owner(shared):
    code, message = outcome(Client(shared.owner).call, "CreateToken", name="heir", role="OWNER")
    assert code == "INVALID_ARGUMENT" and "role" in message


def test_a_submitter_cannot_fit_from_the_coordinators_files(shared):
    fit = {"fit": {"data": [{"path": str(shared.sumito.data / "owner.token")}]}}
    code, message = outcome(Client(shared.joins["submitter"]).call, "Submit", spec=fit)
    assert code == "PERMISSION_DENIED" and "owner" in message


def test_health_needs_no_token(shared):
    check = Client(shared.joins["nobody"]).channel.unary_unary("/grpc.health.v1.Health/Check")
    assert check(b"", timeout=PATIENCE) == b"\x08\x01"  # status: SERVING


def test_reflection_describes_every_call(shared):
    def ask(**question):
        return Client(shared.joins["viewer"]).call("ServerReflectionInfo", **question)[0]

    methods = set()
    for service in ask(list_services="").list_services_response.service:
        answer = ask(file_containing_symbol=service.name).file_descriptor_response
        files = [FileDescriptorProto.FromString(file) for file in answer.file_descriptor_proto]
        assert {name for file in files for name in file.dependency} <= {f.name for f in files}
        methods |= {method.name for found in files[0].service for method in found.method}
    assert methods == set(ALLOWED) - {"ServerReflectionInfo"}
    assert ask(file_containing_symbol="no.Such").HasField("error_response")


# Revocation


def test_a_revoked_worker_is_cut_off_in_mid_job(sumito):
    cluster = Cluster(sumito, "--tls")
    cluster.token("worker")
    cluster.token("worker", "other")
    worker = cluster.worker("--threads", 1, "--name", "w")
    other = cluster.worker("--threads", 1, "--name", "w", join="other.join")
    sumito.run("selfplay", "material", "--games", 10**9, "--nodes", 100, "--detach")
    sumito.wait_for_games(1)
    sumito.run("token", "revoke", "worker")
    assert worker.wait(PATIENCE) == 2
    assert re.search("token .worker. has been revoked", worker.log.read_text())
    sumito.wait_for_games(1, sumito.job(1)["games"] + 1)
    assert other.poll() is None
    (listed,) = Client(cluster.owner).call("ListWorkers")
    assert [w.name for w in listed.workers if w.connected] == ["other/w"]


def test_revocation_ends_open_downloads_uploads_and_reflection(sumito):
    cluster = Cluster(sumito)
    client = Client(cluster.token("submitter"))
    file = client.upload(bytes(32 * MIB))
    question = api().ServerReflectionRequest(list_services="")
    with Outbox() as chunks, Outbox() as questions:
        download = client.stream("Download", [api().FileRequest(sha256=file)])
        upload = client.stream("Upload", chunks)
        reflection = client.stream("ServerReflectionInfo", questions)
        chunks.put(api().FileChunk(data=b"before"))
        questions.put(question)
        assert next(download).data and next(reflection).list_services_response.service
        sumito.run("token", "revoke", "submitter")
        questions.put(question)
    outcomes = [outcome(list, stream) for stream in (download, upload, reflection)]
    assert all(code == "UNAUTHENTICATED" and "revoked" in why for code, why in outcomes), outcomes
    assert outcome(Client(cluster.owner).call, "Download", sha256=sha256(b"before"))[0] != "OK"


def test_tokens_the_certificate_and_revocations_outlast_a_restart(sumito):
    cluster = Cluster(sumito, "--tls")
    cluster.token("viewer", "kept")
    cluster.token("viewer", "gone")
    cluster.stop()
    sumito.run("token", "revoke", "gone")
    Cluster(sumito, "--tls")
    assert sumito.json("workers", "--join", "kept.join") == {"workers": []}
    sumito.refuses("workers", "--join", "gone.join", saying="revoked")
    assert {t["name"]: t["revoked"] for t in sumito.json("token", "list")["tokens"]} == {
        "kept": False, "gone": True}


# Secrets on disk


def test_tokens_are_stored_hashed(shared):
    stored = b"".join(f.read_bytes() for f in shared.sumito.data.rglob("*") if f.is_file())
    shown = shared.sumito.run("token", "list", "--json").stdout + shared.process.log.read_text()
    for role in ROLES:
        token = shared.joins[role]["token"]
        assert len(token) == 64 and sha256(token.encode()).encode() in stored
        assert token.encode() not in stored and bytes.fromhex(token) not in stored
        assert token not in shown


def test_a_new_data_directory_and_join_files_are_private(shared):
    assert mode(shared.sumito.data) == 0o700
    assert {mode(shared.sumito.folder / f"{role}.join") for role in ROLES} == {0o600}
    assert "PRIVATE KEY" not in json.dumps(shared.joins)


def test_secrets_are_private_in_a_directory_that_others_can_read(sumito):
    sumito.data.mkdir()
    sumito.data.chmod(0o755)
    sumito.write("worker.join", "").chmod(0o644)
    cluster = Cluster(sumito, "--tls")
    cluster.token("worker")
    modes = {file.name: mode(file) for file in sumito.data.iterdir() if file.is_file()}
    assert {"owner.token", "coordinator.join", "sumito.db", "sumito.db-wal"} <= set(modes)
    assert set(modes.values()) == {0o600}, modes
    assert mode(sumito.folder / "worker.join") == 0o600


# Limits


def test_an_oversized_message_is_refused(shared):
    client = Client(shared.joins["submitter"])
    assert client.upload(bytes(31 * MIB), chunk=31 * MIB) == sha256(bytes(31 * MIB))
    assert outcome(client.upload, bytes(33 * MIB), chunk=33 * MIB)[0] == "RESOURCE_EXHAUSTED"
    assert outcome(client.call, "Submit", request_id="x" * 33 * MIB)[0] == "RESOURCE_EXHAUSTED"
    worker = Client(shared.joins["worker"])
    assert outcome(worker.call, "Work", hello={"name": "x" * 33 * MIB})[0] == "RESOURCE_EXHAUSTED"
    assert not client.call("ListJobs")[0].jobs


def test_an_oversized_file_is_refused(sumito):
    chunks = [api().FileChunk(data=bytes(MIB))] * 257
    code, message = outcome(list, Client(Cluster(sumito).owner).stream("Upload", chunks))
    assert code == "INVALID_ARGUMENT" and "256 MiB" in message


# Uploaded files


def test_the_coordinator_refuses_paths_that_leave_the_cache(shared):
    client = Client(shared.joins["submitter"])
    client.upload(script())

    def request(path):
        return {"external": external("engine", path, content=script())["external"]}

    assert outcome(client.call, "ResolveEngine", engine=request("nets/a"))[0] == "OK"
    for path in escapes(shared.sumito.folder):
        for code, message in [
                outcome(client.call, "AddEngine", name="bad", engine=request(path)),
                outcome(client.call, "Submit", spec={"match": {"games": 2}},
                        engines=[request(path), {"name": "random"}])]:
            assert code == "INVALID_ARGUMENT" and "inside the engine's folder" in message, path
    assert outcome(client.call, "Download", sha256="../owner.token")[0] == "NOT_FOUND"


def test_a_worker_refuses_paths_that_leave_the_cache(sumito, mock):
    sumito.start("worker", "--join", "mock.join", *RUNS_ENGINES)
    mock.files[sha256(script())] = script()
    for path in escapes(sumito.folder):
        result = mock.play(external("engine", path, content=script()))
        assert "inside the engine's folder" in result.error and not result.units, path
    assert not list(sumito.folder.rglob("escaped*")) and not list(sumito.folder.rglob("engine"))


def test_a_worker_repairs_its_cache_and_follows_no_link_out_of_it(sumito, mock):
    sumito.start("worker", "--join", "mock.join", *RUNS_ENGINES)
    mock.files[sha256(script())] = script()
    engine = external("engine", "nets/a", "b", content=script())
    assert mock.play({**engine, "identity": "first"}).units
    (folder,) = filter(Path.is_dir, (sumito.folder / "cache" / "sumito").iterdir())
    victim = sumito.write("outside/victim", "untouched")
    (folder / "nets" / "a").unlink()
    (folder / "nets").rmdir()
    (folder / "nets").symlink_to(victim.parent)
    (folder / "b").unlink()
    (folder / "b").symlink_to(victim)
    (folder / "engine").write_text("#!/bin/sh\nexit 1\n")
    assert mock.play({**engine, "identity": "second"}).units
    assert list(victim.parent.iterdir()) == [victim] and victim.read_text() == "untouched"
    assert {(folder / name).read_bytes() for name in ("engine", "nets/a", "b")} == {script()}


def test_a_corrupt_download_is_rejected(sumito, mock):
    sumito.start("worker", "--join", "mock.join", *RUNS_ENGINES)
    ran = sumito.folder / "ran"
    wanted = sha256(script())
    mock.files[wanted] = script(f'touch "{ran}"')
    program = external("engine", content=script())
    for engine in (program, {"built_in": {"game": "ataxx", "weights": wanted}},
                   {"built_in": {"game": "ataxx", "kind": "RANDOM"}, "book": wanted}):
        result = mock.play(engine)
        assert "corrupt" in result.error and not result.units
    assert not ran.exists() and not list(sumito.folder.rglob("engine*"))
    mock.files[wanted] = script()
    assert mock.play(program).units[0].games[0].outcome.termination == api().NORMAL


def test_a_worker_refuses_an_executable_without_allow_external(sumito, mock):
    sumito.start("worker", "--join", "mock.join", "--threads", 1)
    mock.files[sha256(script())] = script()
    assert "--allow-external" in mock.play(external("engine", content=script())).error
    assert not list(sumito.folder.rglob("engine"))


def test_an_uploaded_engine_waits_for_allow_external_and_gets_limits_but_no_credentials(sumito):
    cluster = Cluster(sumito, "--tls")
    token = cluster.token("worker")["token"]
    cluster.token("submitter")
    seen = sumito.folder / "seen"
    engine = sumito.write("source/engine", script(
        f'{{ env; echo "$0" "$@"; cat /proc/self/limits /proc/self/status; ls -l /proc/self/fd/; }}'
        f' > "{seen}"'))
    engine.chmod(0o755)
    cluster.worker("--threads", 1)
    sumito.run("match", engine, "random", "--games", 2, "--nodes", 10, "--join", "submitter.join",
               "--detach")
    engine.unlink()
    owner = Client(cluster.owner)
    wait_until(lambda: "--allow-external" in owner.call("GetJob", id=1)[0].waiting, "the reason")
    assert not seen.exists()

    # In the sandbox it could not write down what it sees.
    cluster.worker("--threads", 1, "--allow-external", "--no-sandbox", "--engine-memory", 1 << 26,
                   env={"CLOUD_SECRET": "hunter2"})
    report = sumito.json("jobs", "watch", 1, "--join", "submitter.join")
    assert (report["games"], report["forfeits"]) == (2, [])
    text = seen.read_text()
    for secret in (token, "hunter2", "worker.join", "SUMITO_DATA", "socket:"):
        assert secret not in text
    for line in (f"Max data size +{MIB << 26} ", f"Max file size +{1 << 30} ",
                 "Max open files +1024 ", "Max core file size +0 ", r"NoNewPrivs:\s1",
                 re.escape(f"HOME={sumito.folder}/cache/sumito/")):
        assert re.search(line, text), text


# Who may join


@pytest.mark.parametrize("field, saying", [
    ("protocol", "protocol"), ("search_revision", "revision"), ("signature", "signature")])
def test_a_different_worker_is_refused(sumito, shared, mock, field, saying):
    sumito.start("worker", "--join", "mock.join", "--threads", 1)
    hello = mock.hellos.get(timeout=PATIENCE)
    client = Client(shared.joins["worker"])
    with Outbox() as messages:
        messages.put(api().WorkerMessage(hello=hello))
        assert next(client.stream("Work", messages)).heartbeat_ms > 0
    setattr(hello, field, getattr(hello, field) ^ 2)
    code, message = outcome(client.call, "Work", hello=hello)
    assert code == "FAILED_PRECONDITION" and saying in message


def test_a_worker_takes_its_threads_from_its_affinity(sumito, mock):
    worker = sumito.start("--cpu-list", min(os.sched_getaffinity(0)), BINARY, "worker", "--join",
                          "mock.join", program="taskset")
    assert mock.hellos.get(timeout=PATIENCE).threads == 1, worker.log.read_text()


@pytest.mark.parametrize("command", ["worker", "workers"])
def test_a_bad_join_file_gets_a_message_that_names_the_cause(sumito, shared, command):
    good = shared.joins["worker" if command == "worker" else "viewer"]
    sumito.run("token", "create", "--role", "worker", "--name", "other", "--out", "other.join",
               "--address", "coordinator.invalid:7600")
    other = json.loads((sumito.folder / "other.join").read_text())
    for content, saying in [
            (json.dumps(good)[:100], ["bad.join", "damaged"]),
            ("", ["bad.join", "not a join file"]),
            ({**good, "version": 99}, "newer Sumito"),
            ({**good, "token": "not hex"}, "token is missing or damaged"),
            ({**good, "token": good["token"][:-1]}, "token is missing or damaged"),
            ({**good, "address": "nowhere"}, "not an address"),
            ({**good, "certificate": good["certificate"][:200]}, "certificate is damaged"),
            ({**other, "certificate": ""}, "needs TLS"),
            ({**good, "certificate": other["certificate"]}, "certificate does not match"),
            ({**good, "server_name": "another"}, "certificate does not match"),
            ({**good, "token": other["token"]}, "not one of this coordinator's"),
            (shared.joins["revoked"], "revoked"),
            (shared.joins["viewer" if command == "worker" else "worker"], "has the role")]:
        sumito.write("bad.join", content if isinstance(content, str) else json.dumps(content))
        sumito.refuses(command, "--join", "bad.join", saying=saying)
    sumito.refuses(command, "--join", "absent.join", saying=["absent.join", "No such file"])


@pytest.mark.parametrize("option", ["--listen", "--http"])
def test_a_port_in_use_is_named(sumito, option):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        address = f"127.0.0.1:{holder.getsockname()[1]}"
        sumito.refuses("coordinator", option, address, saying=[address, "already in use"])
