"""Designing, drawing and reporting, at the usual size and at ten times that."""

import json
import shutil
import tempfile
import time
from pathlib import Path

from common import data, heading, show
from playwright.sync_api import sync_playwright
from random_trials import mixed_trials, random_trials

STRUCTURES = ("launch", "clearing", "deflection", "preemption", "overdetermination")


def seconds_to_open(report):
    """In Chromium, until the first thumbnail is drawn."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#cards li:first-child svg rect", state="attached")
        return time.perf_counter() - start


def main():
    heading()
    for name in STRUCTURES:
        show(f"`design`, 10 of {name}", "design", "--want", name, repeats=1)
    many = ("--count", 100, "--budget", 600)
    show("`design`, 100 of preemption", "design", "--want", "preemption", *many, repeats=1)
    with tempfile.TemporaryDirectory() as folder:

        def saved(trials):
            path = Path(folder, f"{len(trials)}.json")
            path.write_text(json.dumps(trials))
            return path

        def written(name, command, scenes, extension):
            output = Path(folder, f"output.{extension}")
            show(name, command, scenes, "-o", output, "--force", repeats=2)

        for count in (1, 10):
            clips = saved(random_trials(count, seed=13, balls=3, door=True))
            for extension in ("mp4", "webm", "gif", "pdf"):
                written(f"`render`, {count} x 10 s, {extension}", "render", clips, extension)
        study = data("language-2020/experiment_trials.json")
        written("the report, 32 published scenes", "explain", study, "html")
        print(f"The page: {Path(folder, 'output.html').stat().st_size / 1e6:.2f} MB")
        written("the report, 1,000 scenes", "explain", saved(mixed_trials(1000, 14)), "html")
        print(f"It opens in {seconds_to_open(Path(folder, 'output.html')):.2f} s")


if __name__ == "__main__":
    main()
