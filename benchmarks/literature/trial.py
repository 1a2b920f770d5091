"""How many textbook claims get a verdict, and how soon. Give it the folders of some sets.

A claim's `expect` is its truth, and not what gameproof reaches.
"""

import statistics
import sys
from pathlib import Path

import gameproof

results = []
for path in (path for name in sys.argv[1:] for path in sorted(Path(name).glob("*.claims.toml"))):
    for claim in gameproof.load(path).claims:
        result = gameproof.check(claim)
        results.append(result)
        miss = "" if result.as_expected else f"(expected {claim.expect})"
        print(f"{result.seconds:6.2f} s  {result.verdict:8} {claim.id} {miss}", flush=True)

for verdict in ("proved", "refuted"):
    verdicts = [result.verdict for result in results if result.claim.expect == verdict]
    print(f"{verdict}: {verdicts.count(verdict)} of {len(verdicts)}")
print(f"median: {statistics.median(result.seconds for result in results):.2f} s")
