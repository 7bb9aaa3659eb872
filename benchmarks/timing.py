"""Time a whole process, and take its peak memory."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import FOLDER

REPEATS = int(os.environ.get("DPREVENT_REPEATS", "3"))
PROGRAM = Path(sys.executable).with_name("dprevent")
HERE = Path(__file__).parent
# A child's peak memory starts from its parent's, so a small launcher stands in between.
LAUNCHER = """
import resource, signal, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[3:])
signal.signal(signal.SIGALRM, lambda *_: (child.kill(), sys.exit("TimeoutExpired")))
signal.alarm(int(sys.argv[2]))
code = child.wait()
seconds = time.perf_counter() - start
open(sys.argv[1], "w").write(f"{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
sys.exit(code)
"""


def measure(label, command, *, before=None, quiet=False, patience=1800):
    """Print the median of a few runs, or one run if it is long. Give its seconds and JSON output.

    A `quiet` run prints no result, for data on which findings are not to be published.
    """
    times, peak, started = [], 0, time.perf_counter()
    while len(times) < REPEATS and time.perf_counter() - started < 20:
        if before:
            before()
        with tempfile.NamedTemporaryFile("r") as usage:
            launch = [sys.executable, "-c", LAUNCHER, usage.name, *map(str, [patience, *command])]
            run = subprocess.run(launch, capture_output=True, text=True, check=False)
            if "TimeoutExpired" in run.stderr:
                print(f"| {label} | over {patience} s | | stopped |", flush=True)
                return patience, {}
            seconds, kilobytes = map(float, usage.read().split())
        if run.returncode not in (0, 1, 3) or "Traceback" in run.stderr:
            print(f"| {label} | failed | | {run.stderr.strip().splitlines()[-1:]} |", flush=True)
            return float("nan"), {}
        start = run.stdout.rfind("\n{") + 1  # a peer may print more before it
        result = json.loads(run.stdout[start:]) if run.stdout[start:].startswith("{") else {}
        times.append(result.get("call_seconds", seconds))
        peak = max(peak, kilobytes)
    keys = ("direct", "indirect", "changed", "lower_bound", "restored")
    said = ", ".join(f"{key} {result[key]:,}" for key in keys if result.get(key) is not None)
    if result.get("refused"):
        said += ", past --max-changes, so not written"
    if lost := result.get("information_loss") or result.get("loss"):
        said += f"loss {lost:.2%}"
    seconds = statistics.median(times)
    print(
        f"| {label} | {seconds:.2f} s | {peak / 1024:,.0f} MB | {'' if quiet else said} |",
        flush=True,
    )
    return seconds, result


def dprevent(label, *arguments, **how):
    return measure(label, [PROGRAM, *arguments, "--json"], **how)


def peer(label, script, *arguments, patience=300):
    home = FOLDER / ("peers-privacy" if script.endswith("anonymize.py") else "peers")
    return measure(
        label, [home / "bin/python", HERE / "peers" / script, *arguments], patience=patience
    )


def ratio(label, first, second):
    print(f"| *{label}* | {first / second:.1f} times | | |", flush=True)
