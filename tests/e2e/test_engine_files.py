"""Moving an engine between stores, and removing one."""

import random
import shutil
import sqlite3
import struct
import zlib

import pytest
import zstandard
from harness import BINARY, ROOT
from repositories import Repository
from rpc import api
from standing import Cluster

THERE = ("--data", "there")
GAMES = ("greedy", "--games", 4, "--depth", 1, "--workers", 1)
WEIGHTS = ROOT / "tests/fixtures/v1/features.weights"


def add_script(sumito, name):
    sumito.write("own/net.bin", "material")
    sumito.write("own/engine", f'#!/bin/sh\nexec "{BINARY}" uai "$(cat net.bin)"\n').chmod(0o755)
    sumito.run("engine", "add", name, "own/engine,option.aspiration=77,parent=first", "--file",
               "net.bin", "--arg", "ignored", "--family", "mine")


def add_with_book(sumito, name):
    sumito.run("explore", "material", "--name", "tree", "--positions", 30, "--depth", 1)
    sumito.run("engine", "add", name, f"{WEIGHTS},aspiration=50,nodes=30,book=tree,parent=first")


def add_commit(sumito, name):
    repository = Repository(sumito.folder / "own")
    repository.engine("The first")
    sumito.run("engine", "add", name, repository.at("main"), "--parent", "first")


def count_rows(folder, table):
    store = sqlite3.connect(folder / "sumito.db")
    (count,) = store.execute(f"SELECT count(*) FROM {table}").fetchone()
    store.close()
    return count


def with_manifest(content, change):
    """An engine file whose checksums are right after the change."""
    (size,) = struct.unpack_from("<I", content, 12)
    manifest = api().EngineManifest.FromString(zstandard.decompress(content[20:20 + size]))
    change(manifest)
    frame = zstandard.ZstdCompressor(write_checksum=True).compress(manifest.SerializeToString())
    header = struct.pack("<II", len(frame), zlib.crc32(frame))
    return content[:12] + header + frame + content[20 + size:]


@pytest.mark.parametrize("add", [add_script, add_with_book, add_commit])
def test_an_engine_is_the_same_in_another_store(sumito, add):
    sumito.run("engine", "add", "first", "material")
    add(sumito, "mine")
    shown = sumito.json("engine", "show", "mine")
    match = sumito.json("match", "mine", *GAMES)
    sumito.run("engine", "export", "mine", "--out", "mine.engine")
    shutil.rmtree(sumito.folder / "own", ignore_errors=True)

    for _ in range(2):
        sumito.run("engine", "import", "mine.engine", *THERE)
    assert sumito.json("engine", "show", "mine", *THERE) == shown and shown["parent"] == "first"
    assert sumito.json("match", "mine", *GAMES, *THERE)["digest"] == match["digest"]

    # Its files and builds stay for as long as its job does.
    sumito.run("engine", "remove", "mine", *THERE)
    assert sumito.json("engine", "list", *THERE)["engines"] == []
    assert sumito.json("jobs", "rerun", 1, "--workers", 1, *THERE)["digest"] == match["digest"]
    for job in (1, 2):
        sumito.run("jobs", "delete", job, *THERE)
    assert [count_rows(sumito.folder / "there", name) for name in ("files", "builds")] == [0, 0]


def test_a_damaged_file_is_refused_whole(sumito):
    sumito.run("engine", "add", "first", "material")
    add_script(sumito, "mine")
    sumito.run("engine", "export", "mine", "--out", "mine.engine")
    whole = (sumito.folder / "mine.engine").read_bytes()
    chance = random.Random(1)
    damaged = [b"", whole + b"\0", whole[:-1], whole[:-16], whole[:12], WEIGHTS.read_bytes()]
    for at in [*chance.sample(range(len(whole)), 12), len(whole) - 1]:
        damaged.append(whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1:])
    for content in damaged:
        sumito.write("bad.engine", content)
        sumito.refuses("engine", "import", "bad.engine", *THERE, saying="bad.engine")
    sumito.write("bad.engine", with_manifest(
        whole, lambda manifest: manifest.engine.engine.external.arguments.append("more")))
    sumito.refuses("engine", "import", "bad.engine", *THERE, saying="do not give its identity")
    assert [count_rows(sumito.folder / "there", name) for name in ("files", "engines")] == [0, 0]


def test_an_engine_from_a_newer_release_is_refused_by_its_version(sumito):
    sumito.run("engine", "export", "material", "--out", "mine.engine")
    whole = (sumito.folder / "mine.engine").read_bytes()
    for content, saying in [
            (with_manifest(whole, lambda m: setattr(m, "release", "12.0.1")), "12.0.1"),
            (with_manifest(whole, lambda m: setattr(m.engine.engine.built_in, "search_revision",
                                                    99)), "search revision 99"),
            (whole[:8] + struct.pack("<I", 7) + whole[12:], "version 7")]:
        sumito.write("new.engine", content)
        sumito.refuses("engine", "import", "new.engine", "--name", "new",
                       saying=[saying, "upgrade"])


def test_a_name_that_will_not_do_is_replaced(sumito):
    for engine in ("material", "material,nodes=5"):
        identity = sumito.json("engine", "export", engine, "--out", "e.engine")["identity"]
        sumito.refuses("engine", "import", "e.engine", saying="--name")
        assert sumito.json("engine", "import", "e.engine", "--name", identity)["name"] == identity


def test_a_submitters_import_runs_in_the_sandbox(sumito):
    sumito.run("engine", "add", "first", "material")
    add_script(sumito, "mine")
    Cluster(sumito).token("submitter")
    remote = ("--join", "submitter.join")
    assert "sandboxed" not in sumito.json("engine", "export", "mine", "--out", "e.engine", *remote)
    assert sumito.json("engine", "import", "e.engine", "--name", "theirs", *remote)["sandboxed"]
    sumito.refuses("engine", "remove", "theirs", *remote, saying="may not do this")


def test_an_engine_stays_while_something_needs_it(sumito):
    sumito.coordinator()
    sumito.run("engine", "add", "mine", WEIGHTS)
    sumito.run("engine", "alias", "stable", "mine")
    sumito.refuses("engine", "remove", "mine", saying="stable")
    sumito.refuses("engine", "remove", "stable", saying="is an alias")
    sumito.run("engine", "alias", "stable", "--remove")
    for job, engine in enumerate(["mine", "mine,nodes=9"], 1):
        sumito.run("match", engine, "greedy", "--detach")
        sumito.refuses("engine", "remove", "mine", saying=f"job {job} still needs")
        sumito.run("jobs", "cancel", job)
    sumito.run("engine", "remove", "mine")
    sumito.refuses("engine", "remove", "mine", saying="there is no engine")
    sumito.refuses("engine", "remove", "default", saying="built in")
