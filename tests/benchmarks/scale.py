"""One coordinator under many simulated workers on loopback. It stops by itself.

Each worker has its own TCP connection and really plays its batches of 16 games. Near the end the
coordinator is killed and started again, so that all of them reconnect at once.
"""

import argparse
import subprocess
import tempfile
import time

from measuring import BUILD, cpu_seconds, fetch, peak_megabytes, report, start_coordinator


def watch(pid: int, url: str, seconds: int, every: int) -> None:
    began = then = time.monotonic()
    batches_then = cpu_then = 0.0
    while then - began < seconds:
        time.sleep(every)
        lines = fetch(url + "metrics").splitlines()
        metrics = {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}
        now, cpu = time.monotonic(), cpu_seconds(pid)
        batches = metrics["sumito_batches_stored_total"]
        new = batches - batches_then
        print(f"{now - began:4.0f} s  {metrics['sumito_workers']:.0f} workers  "
              f"{new / (now - then):5.0f} batches/s  {1e6 * (cpu - cpu_then) / max(new, 1):5.0f} "
              f"us CPU/batch  {metrics['sumito_games_stored_total'] / 1e6:5.2f} M games  "
              f"peak {peak_megabytes(pid):.0f} MB", flush=True)
        then, cpu_then, batches_then = now, cpu, batches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=10_000)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--rate", type=float, default=2200, help="batches offered each second")
    parser.add_argument("--fill", type=int, default=1, help="games to store beforehand")
    parser.add_argument("--recovery", type=int, default=40, help="seconds to watch the restart")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        report("selfplay", "greedy", "--games", options.fill, "--data", data)
        coordinator, url = start_coordinator(data)
        swarm = subprocess.Popen([BUILD / "swarm", data, str(options.workers),
                                  str(options.seconds + options.recovery + 90),
                                  str(options.workers / options.rate)], text=True)
        try:
            report("selfplay", "greedy", "--games", 10**9, "--batch", 16, "--detach",
                   "--data", data)
            watch(coordinator.pid, url, options.seconds, min(20, options.seconds // 2))
            coordinator.kill()
            coordinator.wait()
            print("killed and restarted the coordinator")
            coordinator, url = start_coordinator(data)
            watch(coordinator.pid, url, options.recovery, 5)
        finally:
            for process in (swarm, coordinator):
                process.kill()
                process.wait()


if __name__ == "__main__":
    main()
