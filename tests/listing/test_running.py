import json
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from listing.shard_work import square, square_or_trouble

from gameproof import InputError, InternalError
from gameproof.numeric.graphs.listing.runner import Spread, run_shards
from gameproof.workers import _idle

# No `if __name__ == "__main__"` guard, on purpose.
SCRIPT = """
import functools, sys
from listing.shard_work import slow_square
from gameproof.numeric.graphs.listing.runner import Spread, run_shards

open(sys.argv[1] + "/starts", "a").write("x")
work = functools.partial(slow_square, sys.argv[1])
list(run_shards(work, range(10_000), search="squares", spread=Spread(workers=2)))
"""

FORMAT_1 = """{"kind": "gameproof checkpoint",
"format": 1,
"search": "e91c93fd113af871b1afdebbdb560f9d2f37dc37e8830f5a69b4442de01249ea",
"digest": "3403b0d1292fa6784ef96a14471125be5b7f5a0d588b4f2aa31452cce242dcb2",
"results": [[0, 4], [1, 9]]}"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def run(work, shards, search="squares", **options):
    return list(run_shards(work, shards, search=search, spread=Spread(**options)))


def test_results_come_in_order_with_progress():
    told = []
    assert run(square, range(4), progress=lambda *both: told.append(both)) == [0, 1, 4, 9]
    assert told == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_dead_workers_shard_is_run_again(tmp_path):
    work = partial(square_or_trouble, str(tmp_path), os.getpid(), "die once")
    assert run(work, range(5), workers=2) == [0, 1, 4, 9, 16]


@pytest.mark.parametrize(("how", "cause"), [("die", "died on"), ("raise", "ZeroDivisionError")])
def test_a_shard_that_cannot_be_done_stops_the_search(how, cause, tmp_path):
    before = psutil.Process().children()
    with pytest.raises(InternalError, match=cause):
        run(partial(square_or_trouble, str(tmp_path), os.getpid(), how), range(5), workers=2)
    left = set(psutil.Process().children()) - set(before)
    assert {process.pid for process in left} <= {worker.process.pid for worker in _idle}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_plain_script_runs_once_and_leaves_no_process(stop, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py", tmp_path],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as script:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        finally:
            script.send_signal(stop)
    wait_until(lambda: all(has_ended(int(path.stem)) for path in tmp_path.glob("*.pid")))
    assert (tmp_path / "starts").read_text() == "x"


def test_a_resumed_search_does_only_what_is_left(tmp_path):
    spread = Spread(workers=1, checkpoint=tmp_path / "saved.json")
    first = run_shards(square, range(4), search="squares", spread=spread)
    assert [next(first), next(first)] == [0, 1]
    first.close()
    assert run(str, range(4), workers=1, checkpoint=spread.checkpoint) == [0, 1, "2", "3"]


def test_a_checkpoint_in_format_1_opens(tmp_path):
    path = tmp_path / "saved.json"
    path.write_text(FORMAT_1)
    assert run(str, [2, 3], checkpoint=path) == [4, 9]


@pytest.mark.parametrize(
    ("search", "shards", "change", "message"),
    [
        ("cubes", [1, 2], {}, "different search"),
        ("squares", [1, 3], {}, "different search"),
        ("squares", [1, 2], {"results": [[0, 1], [1, 5]]}, "damaged"),
        ("squares", [1, 2], {"format": 2}, "later format"),
        ("squares", [1, 2], {"kind": "thesis"}, "not a gameproof checkpoint"),
    ],
)
def test_a_foreign_checkpoint_is_refused_and_kept(search, shards, change, message, tmp_path):
    path = tmp_path / "saved.json"
    run(square, [1, 2], checkpoint=path)
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        run(square, shards, search, checkpoint=path)
    assert path.read_text() == text


def test_bad_options_are_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        run(pytest.fail, [1], checkpoint=tmp_path / "no" / "folder")
    with pytest.raises(InputError, match="workers"):
        Spread(workers=0)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("gameproof.numeric.graphs.listing.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            run(square, [1], scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"):
        run(square, [1], scheduler="unused")


def test_a_cluster_must_have_workers_that_run_this_code(cluster, monkeypatch):
    def change_the_code():
        from gameproof.numeric.graphs.listing import cluster as module

        module.hashlib = type("Other", (), {"sha256": module.hashlib.sha1})
        module.code_digest.cache_clear()

    assert run(abs, [-1, -2], scheduler=cluster.scheduler_address) == [1, 2]
    with cluster.get_client() as client:
        client.run(change_the_code, workers=[next(iter(cluster.scheduler.workers))])
    with pytest.raises(InputError, match="other code"):
        run(abs, [-1], scheduler=cluster.scheduler_address)
    cluster.scale(0)
    wait_until(lambda: not cluster.scheduler.workers)
    monkeypatch.setattr("gameproof.numeric.graphs.listing.cluster._CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match="has no workers"):
        run(abs, [-1], scheduler=cluster.scheduler_address)
