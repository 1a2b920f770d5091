"""The long comparison with brute force. From the `tests` folder:

    python -m fuzz.long_run findings.jsonl --claims 10000
    python -m fuzz.long_run findings.jsonl --show 1234

It appends one line for each claim, and resumes after an interruption.
"""

import argparse
import itertools
import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from fuzz.comparison import Finding, claim_file, compare
from fuzz.generation import generate

from gameproof.errors import GameproofError


def recorded(path):
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {finding.number: finding for finding in (Finding(**json.loads(x)) for x in lines)}


def different_claims(count, first):
    """The numbers of the first so many generated claims that differ in their text."""
    numbers, candidates = {}, itertools.count(first)
    while len(numbers) < count:
        numbers.setdefault(claim_file(generate(number := next(candidates))), number)
    return numbers.values()


def run(path, numbers, timeout):
    with path.open("a", encoding="utf-8", buffering=1) as log:
        for number in numbers:
            try:
                finding = compare(number, generate(number), timeout)
            except GameproofError as error:
                finding = Finding(number, "not known", "error", wrong=str(error)[-300:])
            print(json.dumps(asdict(finding)), file=log)


def summary(findings):
    for (truth, verdict), count in sorted(Counter((f.truth, f.verdict) for f in findings).items()):
        yield f"{truth:10} {verdict:8} {count:6} {count / len(findings):6.1%}"
    yield f"{len(findings)} claims; missed: {[f.number for f in findings if f.missed]}"
    yield from (f"WRONG {f.number}: {f.wrong}" for f in findings if f.wrong)


def main():
    parser = argparse.ArgumentParser(description="Compare generated claims with brute force.")
    parser.add_argument("log", type=Path)
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--timeout", type=float, default=2.0, help="seconds for each claim")
    parser.add_argument("--again", action="store_true", help="redo wrong and missed claims")
    parser.add_argument("--show", type=int, metavar="NUMBER", help="print one as a claim file")
    options = parser.parse_args()
    if options.show is not None:
        print(claim_file(generate(options.show)))
        return 0
    done = recorded(options.log)
    failed = [number for number, f in done.items() if options.again and (f.wrong or f.missed)]
    new = [k for k in different_claims(options.claims, options.first) if k not in done]
    run(options.log, failed + new, options.timeout)
    findings = list(recorded(options.log).values())
    print("\n".join(summary(findings)))
    return int(any(finding.wrong for finding in findings))


if __name__ == "__main__":
    sys.exit(main())
