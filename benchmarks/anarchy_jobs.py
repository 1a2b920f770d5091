"""The best rule's price of anarchy, against the same programme in floats, as is usual."""

import numpy as np
from harness import Job, Peer, close


def ours(given):
    import gameproof

    kind = {"cost" if given["is_cost"] else "welfare": given["totals"]}
    agents = len(given["totals"])
    return lambda: float(
        gameproof.anarchy(agents, utilities="best", **kind)["best"].price_of_anarchy
    )


def in_floats(given):
    """HiGHS, on the triples that have a zero or sum to n, as Paccagnan and others reduce them."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    n, w = len(given["totals"]), np.array([0, *given["totals"]], float)

    def run():
        a, x, b = np.indices((n + 1,) * 3).reshape(3, -1)
        size = a + x + b
        kept = (size >= 1) & (size <= n) & ((a * x * b == 0) | (size == n))
        a, x, b = a[kept], x[kept], b[kept]
        low, high = (w[b + x], w[a + x]) if given["is_cost"] else (w[a + x], w[b + x])
        places = np.tile(np.arange(len(a)), 3), np.concatenate([0 * a, a + x, a + x + 1])
        rows = coo_array((np.concatenate([high, a, -b]), places))
        return -1 / linprog(-np.eye(n + 2)[0], rows, low, bounds=(None, None)).fun

    return run


def job(name, agents, total, is_cost):
    given = {"totals": [total(x) for x in range(1, agents + 1)], "is_cost": is_cost}
    return Job(
        f"anarchy, best rule, {name}, {agents} agents",
        build=lambda: given,
        ours=ours,
        peers=(Peer("HiGHS in floats", in_floats, module="scipy"),),
        agree=lambda mine, theirs: close(mine, theirs, 1e-5),
    )


JOBS = [
    job("welfare min(x, 1)", 100, lambda x: 1, False),
    job("cost x^2", 20, lambda x: x**2, True),
    job("cost x^2", 100, lambda x: x**2, True),
]
