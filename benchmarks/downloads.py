"""Twenty agents download a 1M-row release at once, on loopback."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import httpx
from interfaces import STORE, WORK, fresh, publish
from tables import applications
from timing import PROGRAM

import dprevent

AGENTS, ROWS = 20, 1_000_000


def downloads():
    fresh()
    publish("publish, three levels", applications(ROWS, ".parquet"))
    for level, kind in (("staff", "as stored"), ("research", "with their own pseudonyms")):
        names = [f"{level}{number}" for number in range(AGENTS)]
        seconds, peak = _at_once(names, level)
        for name in names:
            _check(name)
        size = (WORK / f"{names[0]}.age").stat().st_size / 1e6
        said = f"{size:.0f} MB each, all equal to what `release` gives"
        print(
            f"| {AGENTS} downloads, {kind} | {seconds:.2f} s | {peak:,} MB | {said} |", flush=True
        )


def _at_once(names, level):
    """Gives the seconds, and the server's peak memory in MB."""
    tokens = {}
    for name in names:
        key = dprevent.keygen(output=WORK / f"{name}.key").public_key
        tokens[name] = dprevent.agent_add(name, level=level, public_key=key, store=STORE[1]).token

    def download(name):
        headers = {"Authorization": f"Bearer {tokens[name]}"}
        with (
            httpx.stream(
                "GET", f"{url}/loans", headers=headers, timeout=600, trust_env=False
            ) as reply,
            (WORK / f"{name}.age").open("wb") as file,
        ):
            file.writelines(reply.raise_for_status().iter_bytes())

    command = [PROGRAM, "serve", *STORE, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, start = server.stderr.readline().split()[1], time.perf_counter()
            with ThreadPoolExecutor(len(names)) as pool:
                list(pool.map(download, names))
            status = Path(f"/proc/{server.pid}/status").read_text()
            return time.perf_counter() - start, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
        finally:
            server.terminate()


def _check(name):
    own, opened, digests = WORK / "own.age", WORK / "opened.parquet", []
    dprevent.release("loans", agent=name, store=STORE[1], output=own, force=True)
    for sealed in (own, WORK / f"{name}.age"):
        dprevent.open(sealed, identity=WORK / f"{name}.key", output=opened, force=True)
        rows = duckdb.connect().read_parquet(str(opened)).set_alias("t")
        digests += rows.aggregate("count(*), sum(hash(t))").fetchall()
    assert digests[0] == digests[1]
    assert digests[0][0] == ROWS
