"""The inner loops of log-linear learning, as plain Python that numba can compile.

One draw of 64 random bits makes a step: the low bits pick the player, and the rest the action. The
draw is a function of the chain's key and the step's number (SplitMix64: Steele, Lea and Flood,
2014). Payoffs are integers, kept up to date as players move, so they never drift.

A kernel runs the stretches between successive `times`, each at its own rate (beta times the
payoffs' unit). For each it records the movers' total gain, the steps spent at the target, and the
changes in the distance from the target and in the number who play each action. `stays[x, i]` gains
the time when i leaves x, and loses it when i takes x up. Its row 0 may be left unfilled.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

GAIN, HITS, DISTANCE, COUNTS = range(4)
"""The columns of a record."""

WORD_PLAYERS = 62
_PLAYER_BITS = 38
_LOW = (1 << _PLAYER_BITS) - 1
_BIN_BITS = 8
_EDGES = np.arange(1, 2**_BIN_BITS) / 2**_BIN_BITS
_LOGITS = np.concatenate([[-np.inf], np.log(_EDGES / (1 - _EDGES)), [np.inf]])

Arrays = tuple[Any, ...]
Kernel = Callable[[Arrays, Arrays, Arrays, Arrays], None]

# Indices are unsigned in the hot loops, which spares numba a test for negative ones.
_u = np.uint64


@cache
def compiled(kernel: Kernel) -> Kernel:
    return _compiler()(kernel)


@cache
def _compiler() -> Callable[[Kernel], Any]:
    import numba
    from numba.extending import register_jitable

    for helper in (_draw, _player, _chance, _set_thresholds, _takes, _ones):
        register_jitable(forceinline=True, error_model="numpy")(helper)
    return numba.njit(cache=True, nogil=True, error_model="numpy")


def _draw(key: Any, step: int) -> Any:
    bits = key + _u(step) * _u(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> _u(30)) * _u(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> _u(27)) * _u(0x94D049BB133111EB)
    return bits ^ bits >> _u(31)


def _player(draw: Any, players: int) -> Any:
    return (draw & _u(_LOW)) * _u(players) >> _u(_PLAYER_BITS)


def _chance(draw: Any, players: int) -> float:
    """A uniform number in (0, 1]: the high bits, then what picking the player has left over."""
    spare = (draw & _u(_LOW)) * _u(players) & _u(_LOW)
    return (np.int64((draw & ~_u(_LOW) | spare) >> _u(1)) + 0.5) * 2.0**-63


def _set_thresholds(thresholds: Any, rate: float) -> None:
    """The field above which action 1 is taken, when the chance is at each edge of a bin."""
    per_rate = 1 / max(rate, 1e-300)
    for edge in range(len(thresholds)):
        thresholds[edge] = np.int64(np.floor(min(max(_LOGITS[edge] * per_rate, -4e18), 4e18)))


def _takes(field: Any, rate: float, thresholds: Any, draw: Any, players: int) -> Any:
    """1 if the chance is at most 1 / (1 + exp(-rate field)). Its bin nearly always settles that."""
    row = draw >> _u(64 - _BIN_BITS)
    low, high = thresholds[row] - field, thresholds[row + _u(1)] - field
    if low ^ high >= 0:
        return high >> 63 & 1
    return np.int64(_chance(draw, players) * (1 + math.exp(min(-rate * field, 700.0))) <= 1)


def _ones(word: Any) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


def in_one_word(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """Two actions and few players. The profile is one word, and no branch depends on it.

    A player's field, what action 1 gains it, is looked up a byte of the word at a time. The bytes
    come as a tuple, so that the loop over them is unrolled.
    """
    (by_byte, bytes_), (actions, _) = model, state
    key, times, rates, target, _ = plan
    records, stays = logs
    players, thresholds, rate = len(actions), np.empty(len(_LOGITS), np.int64), -1.0
    word = goal = 0
    for player in range(players):
        word |= np.int64(actions[player]) << player
        goal |= np.int64(target[player]) << player
    for stretch in range(len(rates)):
        if rates[stretch] != rate:
            rate = rates[stretch]
            _set_thresholds(thresholds, rate)
        gain, hits, before = 0, 0, word
        for step in range(times[stretch], times[stretch + 1]):
            draw = _draw(key, step)
            i = _player(draw, players)
            field, place = 0, np.int64(i) & 63
            for byte in range(len(bytes_)):
                field += by_byte[
                    (i * _u(len(bytes_)) + _u(byte)) * _u(256) + _u(word >> 8 * byte & 255)
                ]
            action = _takes(field, rate, thresholds, draw, players)
            change = action - (word >> place & 1)
            word = word & ~(1 << place) | action << place
            gain += change * field
            hits += word == goal
            stays[1, i] -= change * step
        ones, moved = _ones(word) - _ones(before), _ones(word ^ goal) - _ones(before ^ goal)
        records[stretch] = float(gain), float(hits), float(moved), float(-ones), float(ones)
    for player in range(players):
        actions[player] = word >> player & 1


def two_actions(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """Two actions on a large graph. A player's cell is twice its field, plus its action.

    Where all arcs pay alike there is one effect, and `varied` is 0.
    """
    (starts, paid, effects, varied), (actions, cells) = model, state
    key, times, rates, target, distance = plan
    records, stays = logs
    players, thresholds, rate = len(actions), np.empty(len(_LOGITS), np.int64), -1.0
    for stretch in range(len(rates)):
        if rates[stretch] != rate:
            rate = rates[stretch]
            _set_thresholds(thresholds, rate)
        gain, hits, moved, ones = 0.0, 0, 0, 0
        step, last = times[stretch], times[stretch + 1]
        while step < last:
            since, i, cell = step, _u(0), np.int64(0)
            while step < last:
                draw = _draw(key, step)
                i = _player(draw, players)
                cell = np.int64(cells[i])
                if _takes(cell >> 1, rate, thresholds, draw, players) != cell & 1:
                    break
                step += 1
            hits += (step - since) * (distance + moved == 0)
            if step < last:
                change = 1 - 2 * (cell & 1)
                cells[i] += change
                actions[i] = ~cell & 1
                for arc in range(_u(starts[i]), _u(starts[i + _u(1)])):
                    cells[paid[arc]] += change * effects[_u(arc) * _u(varied)]
                gain += change * (cell >> 1)
                ones += change
                moved += change * (1 - 2 * np.int64(target[i]))
                hits += distance + moved == 0
                stays[1, i] -= change * step
                step += 1
        records[stretch] = gain, float(hits), float(moved), float(-ones), float(ones)
        distance += moved


def any_game(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """`fields` holds what each action earns from arcs, and `positions` where each lookup stands."""
    sizes, starts, arcs, tables, own_starts, own_steps, values, member_starts, lookups, steps = (
        model
    )
    actions, fields, positions = state
    key, times, rates, target, distance = plan
    records, stays = logs
    players, size = fields.shape
    payoffs, totals = np.zeros(size, np.int64), np.zeros(size)
    for stretch in range(len(rates)):
        record, rate = records[stretch], rates[stretch]
        for step in range(times[stretch], times[stretch + 1]):
            draw = _draw(key, step)
            i = np.int64(_player(draw, players))
            old = actions[i]
            for x in range(size):
                payoffs[x] = fields[i, x]
            for lookup in range(own_starts[i], own_starts[i + 1]):
                base = positions[lookup] - own_steps[lookup, old]
                for x in range(sizes[i]):
                    payoffs[x] += values[base + own_steps[lookup, x]]
            best, total = payoffs[0], 0.0
            for x in range(1, sizes[i]):
                best = max(best, payoffs[x])
            for x in range(sizes[i]):
                exponent = rate * (payoffs[x] - best)
                total += 0.0 if exponent < -45 else 1.0 if exponent == 0 else math.exp(exponent)
                totals[x] = total
            new, level = 0, _chance(draw, players) * total
            for x in range(sizes[i] - 1):
                new += totals[x] < level
            if new != old:
                actions[i] = new
                for arc in range(starts[i], starts[i + 1]):
                    paid, table = arcs[arc, 0], arcs[arc, 1]
                    for x in range(size):
                        fields[paid, x] += tables[table, x, new] - tables[table, x, old]
                for member in range(member_starts[i], member_starts[i + 1]):
                    positions[lookups[member]] += steps[member, new] - steps[member, old]
                moved = np.int64(old == target[i]) - np.int64(new == target[i])
                distance += moved
                record[GAIN] += payoffs[new] - payoffs[old]
                record[DISTANCE] += moved
                record[COUNTS + old] -= 1
                record[COUNTS + new] += 1
                stays[old, i] += step
                stays[new, i] -= step
            record[HITS] += distance == 0
