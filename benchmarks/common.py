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


def command(*arguments, repeats=3, program=PROPTER, **environment):
    """A command's best wall time in seconds, and its peak memory in MB."""
    peaks = []

    def run():
        process = subprocess.Popen(
            [program, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"Failed: {program} {' '.join(map(str, arguments))}")
        peaks.append(usage.ru_maxrss / 1024)

    return best_seconds(run, repeats), max(peaks)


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
