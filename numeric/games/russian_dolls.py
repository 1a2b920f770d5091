"""The maximum of a pairwise function of few players, however dense, by Russian doll search.

Players are fixed in turn. What the free ones can still earn among themselves is at most the maximum
of that smaller problem, which was solved before (Verfaillie, Lemaître and Schiex, 1996).
"""

from functools import reduce

import numpy as np

from ...errors import TooLargeError
from .factors import FactorSum, Indices, Integers, integer_type, magnitude

MAX_PLAYERS = 48
_MAX_WORK = 5 * 10**9
_BLOCK = 2**12


def _centred(function: FactorSum) -> tuple[Integers, Integers]:
    """q times the function, less a constant, with as little as possible left in the pairs."""
    count, size = len(function.sizes), int(function.sizes[0])
    own, pairs = np.zeros((count, size), object), np.zeros((count, size, count, size), object)
    for batch in function.factors:
        for scope, table in zip(batch.scopes.tolist(), batch.tables.astype(object), strict=True):
            if len(scope) == 1:
                own[scope[0]] += size * table
                continue
            (i, j), down, across = scope, table.sum(axis=1), table.sum(axis=0)
            rest = size * table - down[:, None] - across
            own[i], own[j] = own[i] + down, own[j] + across
            pairs[i, :, j] += rest - rest.min()
            pairs[j, :, i] += (rest - rest.min()).T
    dtype = integer_type(count * magnitude(own) + count**2 * magnitude(pairs))
    return own.astype(dtype), pairs.astype(dtype)


def maximisers(function: FactorSum, limit: int) -> tuple[int, Indices]:
    """How many profiles reach the maximum, and some of them."""
    sizes, count = function.sizes, len(function.sizes)
    pairwise = all(batch.scopes.shape[1] <= 2 for batch in function.factors)
    if (
        not pairwise
        or (sizes != sizes[0]).any()
        or sizes[0] > 100
        or np.log2(sizes).sum() > MAX_PLAYERS
    ):
        raise TooLargeError("The function is not pairwise, or has too many players.")
    own, pairs = _centred(function)
    order = np.argsort(-pairs.sum(axis=(1, 2, 3)), kind="stable")
    own, pairs, size = own[order], pairs[order][:, :, order], own.shape[1]
    dolls, work, ties, best = [0] * (count + 1), 0, 0, np.zeros((1, 0), np.int8)
    # Each doll leaves out the players' own terms. The last round adds them, and keeps all ties.
    for start in reversed(range(count)):
        fields = own if not start else 0 * own[start:]
        options = [np.array([x, *best[0]]) for x in range(size)]
        top = max(_value(fields, pairs[start:, :, start:], each) for each in options)
        best = np.array([max(options, key=lambda x: _value(fields, pairs[start:, :, start:], x))])
        pending = [(np.zeros((1, 0), np.int8), np.zeros(1, own.dtype), fields[None])]
        while pending:
            profiles, values, ahead = pending.pop()
            if (at := start + profiles.shape[1]) == count:
                if (reached := values.max()) >= top:
                    found, same = profiles[values == reached], ties * (reached == top)
                    best = np.vstack([best[:same], found])[:limit]
                    top, ties = reached, (same + len(found)) * (not start)
                continue
            values = (values[:, None] + ahead[:, 0]).ravel()
            ahead = (ahead[:, None, 1:] + pairs[at, :, at + 1 :]).reshape(
                len(values), count - at - 1, size
            )
            bounds = values + reduce(np.maximum, ahead.T).sum(axis=0) + dolls[at + 1]
            kept, work = np.flatnonzero(bounds >= top + bool(start)), work + ahead.size
            if work > _MAX_WORK:
                raise TooLargeError("A search for the greatest value stopped at its limit.")
            for part in (kept[k : k + _BLOCK] for k in range(0, len(kept), _BLOCK)):
                longer = np.column_stack([profiles[part // size], (part % size).astype(np.int8)])
                pending.append((longer, values[part], ahead[part]))
        dolls[start] = top
    return int(ties), best[:, np.argsort(order)].astype(np.int64)


def _value(own: Integers, pairs: Integers, profile: Indices) -> int:
    players = np.arange(len(profile))
    return own[players, profile].sum() + pairs[players, profile][:, players, profile].sum() // 2
