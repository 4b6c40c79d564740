"""What `cmake --install` leaves, used from outside the checkout."""

import os
import re
import signal
import subprocess
import sys

import pytest
from harness import BUILD, ROOT


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def test_the_program_carries_its_weights_and_completes_its_commands(prefix, tmp_path):
    env = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    assert "default on abalone" in run("sumito", "bench", "--game", "abalone", "--depth", "2",
                                       cwd=tmp_path, env=env)
    script = """source "$1"; COMP_WORDS=(sumito tour); COMP_CWORD=1
                $(complete -p sumito | grep -o '_[a-z_]*'); echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/sumito"
    assert run("bash", "-c", script, "-", completion, env=env) == "tournament\n"


def test_every_released_header_compiles_at_its_path(prefix):
    released = (ROOT / "tests/fixtures/v1/headers.txt").read_text().split()
    # Highway's convention has a header for each SIMD level follow all the ordinary ones.
    ordered = sorted(released, key=lambda header: header.endswith("-inl.h"))
    run("c++", "-std=c++20", "-fsyntax-only", f"-I{prefix}/include/sumito", "-xc++", "-",
        input="".join(f'#include "{header}"\n' for header in ordered), cwd=prefix)


def test_internal_headers_are_not_installed(prefix):
    for header in ("eval/fit/checkpoint.h", "sumito/v1/checkpoint.pb.h"):
        assert (ROOT / header).exists() or (BUILD / "proto" / header).exists()
        assert not (prefix / "include/sumito" / header).exists()


def test_kubernetes_runs_the_image_of_this_version(sumito):
    version = re.search(r"\d+\.\d+\.\d+", sumito.run("--version").stdout)[0]
    text = "".join(path.read_text() for path in (ROOT / "docker/kubernetes").iterdir())
    assert set(re.findall(r" image: (\S+)", text)) == {f"sumito:{version}"}
    assert re.findall(r"newTag: ([^\s}]+)", text) == [version]


@pytest.mark.parametrize("cause", [signal.SIGSEGV, signal.SIGABRT, signal.SIGILL, signal.SIGTERM])
def test_a_crash_leaves_a_message_and_a_request_to_stop_does_not(sumito, cause):
    engine = sumito.start("uai", "material")
    print("isready", file=engine.stdin, flush=True)
    assert engine.stdout.readline() == "readyok\n"
    engine.send_signal(cause)
    assert engine.wait() != 0
    assert (f"{cause.name} received" in engine.log.read_text()) == (cause != signal.SIGTERM)
    engine.communicate()
    sumito.processes.remove(engine)  # Its crash is no failure of the test.


def test_a_cmake_project_links_the_libraries(prefix, tmp_path):
    cache = (BUILD / "CMakeCache.txt").read_text()
    flags = cache.split("\nCMAKE_CXX_FLAGS:")[1].split("=", 1)[1].split("\n")[0]
    run("cmake", "-S", prefix / "share/doc/sumito/examples/library", "-B", tmp_path, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={flags}")
    run("cmake", "--build", tmp_path)
    assert "scores 29999" in run(tmp_path / "best_move", "ataxx", "7/7/7/2x2o1/7/7/7 x")


@pytest.mark.parametrize("transport", [[], ["--tls"]])
def test_the_python_example_submits_a_match(prefix, sumito, transport):
    schemas = prefix / "share/sumito/proto"
    run("protoc", f"-I{schemas}", f"--python_out={sumito.folder}", *schemas.rglob("*.proto"))
    sumito.coordinator("--workers", 1, *transport)
    sumito.run("token", "create", "--role", "submitter", "--name", "me", "--out", "me.join")
    printed = run(sys.executable, prefix / "share/doc/sumito/examples/submit_match.py", "me.join",
                  "greedy", "random", cwd=sumito.folder, env={**sumito.env, "PYTHONPATH": "."})
    assert printed == f"job 1: {sumito.job(1)['elo']:+.0f} Elo in 100 games\n"
