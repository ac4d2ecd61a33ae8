"""How soon the built programs show their window, against the source. Needs both builds, X11 and xdotool."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from data import FOURFOLD

DIST = Path(__file__).parents[2] / "dist"
PROGRAMS = {"Source": FOURFOLD, "Folder": DIST / "fourfold" / "fourfold", "Single file": DIST / "onefile" / "fourfold"}


def _is_shown():
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Fourfold$"]
    return not subprocess.run(search, capture_output=True).returncode


def _seconds_to_window(program):
    start = time.perf_counter()
    with subprocess.Popen([program]) as process:
        while not _is_shown():
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        process.terminate()
    while _is_shown():
        time.sleep(0.05)
    return seconds


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        rounds = [list(map(_seconds_to_window, PROGRAMS.values())) for _ in range(7)]
    for name, times in zip(PROGRAMS, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(times):.2f} s")
