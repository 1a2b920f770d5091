"""Runs the `JOBS` of every module in this folder, and prints a Markdown table.

The exit status is 1 if answers disagree or a contender fails. A missed goal is only reported.
"""

import argparse
import importlib
import importlib.metadata
import os
import platform
import sys
from pathlib import Path

from harness import NoTiming, Peer, Timing, measure

CORES = os.process_cpu_count() or 1
COLUMNS = (
    "job",
    "warm",
    f"warm, {CORES} threads",
    "cold",
    "MB",
    "peer",
    "peer warm",
    "peer cold",
    "peer MB",
    "ratio",
    "goal",
    "answers",
)


def find_jobs(words, long):
    for path in sorted(Path(__file__).parent.glob("*.py")):
        for job in getattr(importlib.import_module(path.stem), "JOBS", ()):
            title = f"{path.stem} {job.name}".casefold()
            named = any(word.casefold() in title for word in words)
            if (named or not words) and (long or not job.long):
                yield job


def seconds(value):
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def show_row(cells):
    padded = [*cells, *[""] * (len(COLUMNS) - len(cells))]
    print("| " + " | ".join(padded) + " |", flush=True)


def peer_cells(peer, ours: Timing, theirs: Timing, agreed):
    warm = theirs.warm / peer.share
    ratio = warm / ours.warm
    met = (
        "" if peer.goal is None else f"{peer.goal:g}×, {'met' if ratio >= peer.goal else 'missed'}"
    )
    return [
        f"{peer.name} {theirs.version}".strip(),
        seconds(warm) + ("" if peer.share == 1 else f" (from {peer.share:.2g} of the job)"),
        seconds(theirs.cold),
        f"{theirs.megabytes:.0f}",
        f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×",
        met,
        "agree" if agreed else "DISAGREE",
    ]


def run(job, threads):
    """Prints the job's rows, and returns whether all went well."""
    given = job.build()
    us = Peer("gameproof", job.ours)
    ours = measure(us, given, threads)
    wide = measure(us, given, CORES) if job.parallel and threads < CORES else None
    for timing in (ours, wide):
        if isinstance(timing, NoTiming):
            show_row([job.name, timing.reason])
            return False
    if wide and not job.agree(ours.answer, wide.answer):
        show_row([job.name, f"the answer on {CORES} threads DISAGREES"])
        return False
    times = [seconds(ours.warm), seconds(wide.warm) if wide else "", seconds(ours.cold)]
    cells = [job.name, *times, f"{ours.megabytes:.0f}"]
    if not job.peers:
        show_row(cells)
    well = True
    for peer in job.peers:
        theirs = measure(peer, given, threads)
        if isinstance(theirs, NoTiming):
            show_row([*cells, peer.name, theirs.reason])
            well &= theirs.missing
        else:
            agreed = bool(job.agree(ours.answer, theirs.answer))
            show_row([*cells, *peer_cells(peer, ours, theirs, agreed)])
            well &= agreed
        cells = [""] * len(cells)
    return well


def machine(threads):
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    versions = (f"{p} {importlib.metadata.version(p)}" for p in ("gameproof", "numpy", "numba"))
    return (
        f"{next(models, platform.machine())}, {CORES} cores, {platform.system()}. "
        f"Python {platform.python_version()}, {', '.join(versions)}. "
        f"Threads for each contender: {threads}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only jobs with one of these in their name")
    parser.add_argument("--threads", type=int, default=1, help="for us and each peer alike")
    parser.add_argument("--long", action="store_true", help="add the jobs that take minutes")
    parser.add_argument("--list", action="store_true", help="name the jobs and run none")
    arguments = parser.parse_args()
    jobs = list(find_jobs(arguments.words, arguments.long))
    if not jobs:
        parser.error("no job has such a name; --list names them")
    if arguments.list:
        print("\n".join(job.name for job in jobs))
        return 0
    print(machine(arguments.threads), end="\n\n")
    show_row(COLUMNS)
    show_row(["---"] * len(COLUMNS))
    outcomes = [run(job, arguments.threads) for job in jobs]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
