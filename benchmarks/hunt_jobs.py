"""False claims beyond the sizes that can be listed. Run this file to see each outcome."""

import statistics
from pathlib import Path

from harness import Job, Timed

FOLDER = Path(__file__).parent / "counterexamples"


def refutations(paths):
    """The median time of a whole verdict."""
    import gameproof

    claims = [claim for path in paths for claim in gameproof.load(path).claims]

    def run():
        results = [gameproof.check(claim) for claim in claims]
        for result in results:
            size = f" at N = {result.witness['N']}" if result.witness else ""
            print(f"{result.id}: {result.verdict}{size}, {result.seconds:.1f} s")
        refuted = sum(result.verdict == "refuted" for result in results)
        if refuted < 0.9 * len(results):
            raise AssertionError(f"only {refuted} of {len(results)} false claims were refuted")
        return Timed(refuted, statistics.median(result.seconds for result in results))

    return run


def files(pattern):
    return lambda: sorted(FOLDER.glob(pattern))


JOBS = [
    Job(
        "refute a claim on a game of substitutes, median of 4",
        files("subs*.toml"),
        refutations,
        long=True,
    ),
    Job("refute a claim beyond 8 players, median of 30", files("*.toml"), refutations, long=True),
    Job("refute a Laplacian bound, median of 23", files("*/*.toml"), refutations, long=True),
]

if __name__ == "__main__":
    for job in JOBS[1:]:
        print(job.name, job.ours(job.build())())
