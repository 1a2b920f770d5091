"""Deadlines hold from outside, and no worker outlives its parent."""

import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

import gameproof
from gameproof.verify.check import run_jobs
from gameproof.workers import Stopped, Workers

LONG_SUM = "sum((j + k) % 7 for j in range(10**5) for k in range(10**5)) > 0"
ENDLESS = gameproof.loads("").claim(LONG_SUM).statement
TASK = "symbolic.exact.evaluator:outcome"
PARENT = f"""
import time, gameproof
from gameproof.verify.check import run_jobs
statement = gameproof.loads("").claim("{ENDLESS.says.text}").statement
run_jobs([lambda w: w.call(time.monotonic() + 600, "{TASK}", statement, {{"N": 1}})] * 4, at_once=2)
"""


def test_a_task_that_ignores_its_deadline_is_killed_and_the_next_one_runs():
    with Workers() as workers:
        with pytest.raises(Stopped, match="time ran out"):
            workers.call(time.monotonic() + 0.2, TASK, ENDLESS, {"N": 1})
        statement = gameproof.loads("").claim("N > 1").statement
        assert workers.call(time.monotonic() + 60, TASK, statement, {"N": 1}) == "fails"


def test_a_fault_in_an_engine_is_an_internal_error():
    with Workers() as workers, pytest.raises(gameproof.InternalError, match="TypeError"):
        workers.call(time.monotonic() + 60, TASK)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_an_interrupted_parent(interruption):
    parent = psutil.Popen(
        [sys.executable, "-c", PARENT],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(workers := parent.children()) < 2:
        assert parent.poll() is None
        time.sleep(0.05)
    parent.send_signal(interruption)
    parent.wait(60)

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    give_up = time.monotonic() + 60
    while any(map(alive, workers)) and time.monotonic() < give_up:
        time.sleep(0.05)
    assert not any(map(alive, workers))


def test_ctrl_c_is_heard_when_another_thread_receives_it():
    ended = []

    def job(workers):
        time.sleep(0.1)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        try:
            workers.call(time.monotonic() + 60, TASK, ENDLESS, {"N": 1})
        except Stopped:
            ended.append("by its deadline")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_jobs([job])
    finally:
        signal.signal(signal.SIGINT, before)
    assert not ended
