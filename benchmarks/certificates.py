"""CPU time to find the audit's proofs, and to check their certificates in a fresh process.

python benchmarks/certificates.py
"""

import math
import multiprocessing
import time

from gameproof.verify.audit.run import bundled_files
from gameproof.verify.findings import Proof
from gameproof.verify.kernel.checker import check
from gameproof.verify.kernel.trials import failed_lemma
from gameproof.verify.prose.account import explained
from gameproof.verify.prover.prove import prove


def true_claims():
    """Each claim that is proved for all graphs, after the true lines of its proof."""
    for file in bundled_files():
        for claim in file.claims:
            if (
                claim.expect == "proved"
                and "graph6" not in claim.says
                and "N <= 6" not in claim.given
            ):
                lemmas = [file[name].statement for name in claim.using]
                lines = claim.proof if claim.corrects else ()
                for count, each in enumerate((*lines, claim)):
                    yield each, lemmas, [line.statement for line in lines[:count]]


def find():
    claims, start = [*true_claims()], time.process_time()
    proofs = [prove(claim.statement, math.inf, *known, claim.file) for claim, *known in claims]
    return [proof.certificate for proof in proofs], time.process_time() - start


def replay(certificates, words, trials):
    claims, start = [*true_claims()], time.process_time()
    for (claim, *known), certificate in zip(claims, certificates, strict=True):
        given = claim.statement, certificate, *known
        assert isinstance(explained(*given, file=claim.file) if words else check(*given), Proof)
        assert not (trials and failed_lemma(*given))
    return time.process_time() - start


def afresh(function, *args):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, args)


if __name__ == "__main__":
    certificates, finding = afresh(find)
    print(f"finding {len(certificates)} proofs: {finding:.1f} s")
    for name, *ways in (("kernel", 0, 0), ("and words", 1, 0), ("and trials", 1, 1)):
        seconds = afresh(replay, certificates, *ways)
        print(f"{name}: {seconds:.1f} s, {seconds / finding:.0%} of that")
