"""The edits that docs/architecture.md describes, made in a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EDITS = {
    "language/prelude.toml": (
        "# Play\n",
        '["exposure(G: graph, i: player, v: vector)"]\n'
        'means = "sum(v[j] for j in nbrs(G, i))"\n'
        "notation = 'X_{#2}(#1, #3)'\n",
    ),
    "language/primitives.py": (
        "_RECORDS = (\n",
        '    Primitive("recip(x: number)", "number", NAMED, "x != 0", ALWAYS, RATIONAL, ANONYMOUS,'
        ' "@1^{-1}"),\n',
    ),
    "exact/operations.py": ('    "exp": exp,\n', '    "recip": reciprocal,\n'),
}
USE = r"""
import gameproof
from gameproof.symbolic.language.claim_file import declared

assert "copy" in gameproof.__file__
file = declared({"G": "graph", "a": "profile", "i": "player", "x": "real"}, {}, name="new")


def judged(says, *given):
    return gameproof.check(file.claim(says, given))


assert judged("exposure(G, i, ones) == deg(G, i)").verdict == "proved"
assert judged("recip(x) == recip(x)", "x > 0", "N == 1").verdict == "proved"
undefined = judged("recip(x) == recip(x)")
assert undefined.verdict == "unknown" and undefined.undefined_at["x"] == 0

false = judged("recip(1 + exposure(G, i, a)) == 1")
assert false.verdict == "refuted" and false.witness["N"] == 2
exec(gameproof.witness_script(false), {"__name__": "__main__"})
false.save("report.tex")
assert "X_{" in open("report.tex").read() and "^{-1}" in open("report.tex").read()

payoff = "a[i] * ({} - 2/3)"
new = gameproof.nash("path:4", payoff.format("recip(1 + exposure(G, i, a))"))
spelt_out = gameproof.nash("path:4", payoff.format("1 / (1 + sum(a[j] for j in nbrs(G, i)))"))
assert new.count == spelt_out.count == 3
"""


def test_new_words_work_in_claims_games_scripts_and_reports(tmp_path):
    package = tmp_path / "copy" / "gameproof"
    shutil.copytree(ROOT, package, ignore=shutil.ignore_patterns(".*", "tests", "docs", "build"))
    for name, (anchor, addition) in EDITS.items():
        text = (package / "symbolic" / name).read_text("utf-8")
        assert text.count(anchor) == 1
        (package / "symbolic" / name).write_text(text.replace(anchor, anchor + addition), "utf-8")
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    done = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "The claim is false here" in done.stdout
