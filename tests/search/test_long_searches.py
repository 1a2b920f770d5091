"""`check --max-nodes`: in shards, killed and resumed, and on a cluster."""

import json
import signal
import subprocess
import sys
from math import inf
from pathlib import Path

import pytest
from search.claim_grammar import searched

import gameproof
from gameproof.numeric.graphs.listing.shards import find_geng
from gameproof.verify.search import shards as long
from gameproof.verify.search.options import SearchOptions
from gameproof.verify.search.smallest import search

# Two triangles and three more nodes, all joined up, need 10 edges. The first claim fails there.
CLAIMS = """
[variables]
G = "graph"

[[claim]]
id = "late"
says = "N != 9 or triangles(G) != 2 or not connected(G)"

[[claim]]
id = "other"
says = "N != 9 or not connected(G)"
"""
KILLED_AT_THE_EIGHTH_SHARD = """
import os, sys
from gameproof.numeric.graphs.listing import checkpoints
from gameproof import workers
from gameproof.verify.cli.main import main

workers.Workers.stream = lambda _, deadline, /, *task, **options: workers._items(*task, **options)
record, checkpoints._REST = checkpoints.Checkpoint.record, 0

def dying(self, number, result):
    record(self, number, result)
    if len(self.results) == 8:
        os.kill(os.getpid(), 9)

checkpoints.Checkpoint.record = dying
main(sys.argv[1:])
"""


@pytest.fixture
def check(tmp_path):
    (path := tmp_path / "nine.claims.toml").write_text(CLAIMS, encoding="utf-8")
    return ["check", str(path), "--max-nodes", "9", "--timeout", "600", "--workers", "1", "--json"]


def late(**options):
    statement = gameproof.loads(CLAIMS).claims[0].statement
    *_, last = search(statement, inf, quick=False, options=SearchOptions(max_nodes=9, **options))
    return last


def test_shards_cover_every_graph_of_a_size():
    found = searched("size(G) >= 0", options=SearchOptions(max_nodes=9, workers=1))
    assert found.scope.startswith("N = 1 to 9: every graph G up to relabelling (288,266); N = 10")


@pytest.mark.skipif(not find_geng(), reason="needs nauty")
def test_only_the_shards_with_an_allowed_number_of_edges_are_listed():
    options = SearchOptions(max_nodes=10, workers=1)
    found = searched("not tree(G)", ["N == 10", "abs(size(G) - 9) == 1"], options=options)
    assert found.scope == "N = 10: every graph G up to relabelling (12,005,168)"


def test_shards_give_the_smallest_counterexample(monkeypatch):
    monkeypatch.setattr(long, "_SHARD_GRAPHS", 100)
    found = late(workers=1)
    assert (len(found.counterexample["G"].edges), found.smallest) == (10, True)


def test_labelled_shards_find_the_one_labelling():
    says = "size(G) != 5 or any(adj(G, k, (k + 3) % 7) == 0 for k in range(5))"
    found = searched(says, ["N == 7"], options=SearchOptions(max_nodes=7, workers=1))
    assert found.counterexample["G"].edges == {(0, 3), (1, 4), (2, 5), (3, 6), (0, 4)}
    assert not found.smallest  # Labelled shards do not come in the order of their edges.


def test_a_killed_search_resumes_where_it_stopped(check, tmp_path, monkeypatch):
    checkpoint = tmp_path / "progress.json"
    arguments = [*check, "--claim", "late", "--checkpoint", checkpoint]
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_EIGHTH_SHARD, *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert len(json.loads(checkpoint.read_text(encoding="utf-8"))["results"]) == 8
    unbroken, summary, edges = late(workers=1), long._summary, []

    def noting(*arguments):
        edges.append(arguments[-1].edges)
        return summary(*arguments)

    monkeypatch.setattr(long, "_summary", noting)
    assert late(workers=1, checkpoint=checkpoint) == unbroken
    assert edges == [8, 9, 10]


def test_the_checkpoint_of_another_claim_is_refused_and_kept(check, cli, tmp_path):
    late(workers=1, checkpoint=(checkpoint := tmp_path / "progress.json"))
    before = checkpoint.read_bytes()
    run = cli(*check, "--claim", "other", "--checkpoint", checkpoint)
    assert run.status == 2
    assert "is the checkpoint of a different search" in run.out + run.err
    assert checkpoint.read_bytes() == before


def test_a_cluster_gives_the_same_witness(check, cli, cluster):
    run = cli(*check, "--claim", "late", "--scheduler", cluster.scheduler_address)
    assert cluster.scheduler.n_tasks > 10
    (claim,) = run.json["claims"]
    assert claim["scope"] == late(workers=1).scope
    assert {*map(tuple, claim["witness"]["G"]["edges"])} == late(workers=1).counterexample[
        "G"
    ].edges


def test_a_long_search_reports_its_shards_as_they_come_in():
    statement = gameproof.loads(CLAIMS).claims[0].statement
    stages = search(statement, inf, quick=False, options=SearchOptions(max_nodes=9, workers=1))
    counts = list(dict.fromkeys(found.shards for found in stages if found.shards))
    assert [done for done, _ in counts] == list(range(1, 11))
    assert counts[0][1] > 36  # A graph on nine nodes has up to 36 edges.


def test_a_checkpoint_of_format_1_is_resumed(tmp_path, monkeypatch):
    stored = Path(__file__).with_name("checkpoint-format-1.json")
    monkeypatch.setattr(long, "_summary", lambda *_: pytest.fail("a finished shard ran again"))
    found = late(workers=1, checkpoint=stored.copy_into(tmp_path))
    assert len(found.counterexample["G"].edges) == 10
    assert found.smallest
