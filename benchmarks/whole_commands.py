"""Whole commands as a user types them: start-up included, and on all cores."""

import os
import subprocess
import sys
from pathlib import Path

from harness import THREAD_VARIABLES, Job

COMMANDS = (
    "--help",
    "check verify/audit/papers/coordination.claims.toml --claim lemma-2",
    "stationary petersen --set theta=3 --beta 1 --delta 0.1",
    "stationary gnp:36,0.9 --set theta=16 --beta 0.1",
    "stationary grid:20x20 --set theta=180 --beta 1 --delta 0.1",
    "stationary tree:100000 --set theta=45000 --beta 1 --delta 0.1",
    "stationary grid:40x40 --set theta=700 --beta 1",
    "simulate petersen --set theta=3 --beta 1",
    "simulate grid:1000x1000 --set theta=450000 --beta 1 --steps 1e7",
    "mixing cycle:10 --set theta=4 --beta 1",
    "audit",
)


def command(line):
    environment = {name: text for name, text in os.environ.items() if name not in THREAD_VARIABLES}
    return lambda: (
        subprocess.run(
            [Path(sys.executable).with_name("gameproof"), *line.split()],
            stdout=subprocess.DEVNULL,
            cwd=Path(__file__).parents[1],
            env=environment,
            check=True,
        ).returncode
    )


JOBS = [Job(f"`gameproof {line}`", lambda line=line: line, command) for line in COMMANDS]
