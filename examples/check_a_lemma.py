"""Check a lemma as printed, read the counterexample, and prove the corrected lemma."""

import gameproof

names = {
    "variables": {"G": "graph"},
    "define": {"cut(a)": "sum((a[i] - a[j])**2 for i, j in edges(G))"},
}

printed = gameproof.check("var(cut(a) for a in profiles) == size(G) / 2", **names)
print(printed)
assert printed.verdict == "refuted"
assert printed.witness["N"] == 2

corrected = gameproof.check("var(cut(a) for a in profiles) == size(G) / 4", **names)
print(corrected)
assert corrected.verdict == "proved"
