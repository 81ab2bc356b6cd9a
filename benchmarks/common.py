"""Timing helpers. Benchmarks borrow the tests' oracles and generators as their peers and inputs."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

PROPTER = str(Path(sys.executable).with_name("propter"))


def data(name):
    if "PROPTER_TEST_DATA" not in os.environ:
        sys.exit("Set PROPTER_TEST_DATA to the folder of public data sets.")
    return Path(os.environ["PROPTER_TEST_DATA"]) / name


def best_seconds(function, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's, so a small go-between starts the command.
_GO_BETWEEN = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def command(*arguments, repeats=3, **environment):
    """A command's best wall time in seconds, and its largest process's peak memory in MB."""
    line = [sys.executable, "-Sc", _GO_BETWEEN, PROPTER, *map(str, arguments)]
    runs = (subprocess.check_output(line, env=os.environ | environment) for _ in range(repeats))
    return min(tuple(map(float, run.split())) for run in runs)


def hardware():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(": ")[1] for line in lines if "model name" in line), "unknown")
    return f"{model}, {os.cpu_count()} cores, Python {platform.python_version()}"


def heading():
    print(hardware())
    print("| Command | Seconds | MB |\n|---|--:|--:|")


def show(name, *arguments, **options):
    seconds, megabytes = command(*arguments, **options)
    print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)
