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
from typing import Any

import numpy as np

GAIN, HITS, DISTANCE, COUNTS = range(4)
"""The columns of a record."""

LOG_LINEAR, BINARY, BEST_RESPONSE = range(3)
"""The rules by which a reviser chooses."""

WORD_PLAYERS = 62
_PLAYER_BITS = 38
_LOW = (1 << _PLAYER_BITS) - 1
_BATCH, _LEAD = 512, 8
_REMEMBERED = 256
_BIN_BITS = 8
_EDGES = np.arange(1, 2**_BIN_BITS) / 2**_BIN_BITS
_LOGITS = np.concatenate([[-np.inf], np.log(_EDGES / (1 - _EDGES)), [np.inf]])

Arrays = tuple[Any, ...]
Kernel = Callable[[Arrays, Arrays, Arrays, Arrays], None]

# Indices are unsigned in the hot loops, which spares numba a test for negative ones.
_u = np.uint64


def _draw(key: Any, step: Any) -> Any:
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


def expect(array: Any, index: Any) -> None:
    """Says that this entry will soon be read. Compiled, it starts to fetch it from memory."""


def _ones(word: Any) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


def _record(record: Any, gain: Any, hits: Any, moved: Any, ones: Any) -> None:
    # Entry by entry, since assigning a whole row triples the time to compile.
    record[GAIN], record[HITS], record[DISTANCE] = gain, hits, moved
    record[COUNTS], record[COUNTS + 1] = -ones, ones


def _by_trial(payoffs: Any, old: Any, trials: Any, rate: float, draw: Any) -> Any:
    """Binary log-linear learning: a logit choice between the present action and one of `trials`."""
    again = _draw(draw, 1)
    trial = trials[_player(again, len(trials))]
    against = min(-rate * (payoffs[trial] - payoffs[old]), 700.0)
    return _u(trial) if _chance(again, len(trials)) * (1 + math.exp(against)) <= 1 else old


def _best_response(payoffs: Any, old: Any, trials: Any, draw: Any) -> Any:
    """The present action if none of `trials` pays more, and else one of the best at random."""
    new, ties = old, 0
    for trial in trials:
        if payoffs[trial] > payoffs[new]:
            new, ties = _u(trial), 1
        elif ties and payoffs[trial] == payoffs[new]:
            ties += 1
            if _player(_draw(draw, ties), ties) == 0:
                new = _u(trial)
    return new


HELPERS = (
    *(_draw, _player, _chance, _set_thresholds, _takes, _ones, _record),
    *(_by_trial, _best_response),
)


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
        _record(records[stretch], gain, hits, moved, ones)
    for player in range(players):
        actions[player] = word >> player & 1


def two_actions(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """Two actions on a large graph. A player's cell is twice its field, plus its action.

    Where all arcs pay alike there is one effect, and `varied` is 0. Draws are made in batches,
    with vector instructions, and where players are `restless` their arcs are fetched early.
    """
    (starts, paid, effects, varied, restless), (actions, cells) = model, state
    key, times, rates, target, distance = plan
    records, stays = logs
    players, thresholds, rate = len(actions), np.empty(len(_LOGITS), np.int64), -1.0
    draws, revisers = np.empty(_BATCH, np.uint64), np.zeros(_BATCH + 2 * _LEAD, np.uint64)
    for stretch in range(len(rates)):
        if rates[stretch] != rate:
            rate = rates[stretch]
            _set_thresholds(thresholds, rate)
        gain, hits, moved, ones = 0.0, 0, 0, 0
        for begin in range(times[stretch], times[stretch + 1], _BATCH):
            count = _u(min(_BATCH, times[stretch + 1] - begin))
            for k in range(count):
                draws[k] = _draw(key, begin + np.int64(k))
                revisers[k] = _player(draws[k], players)
            k = _u(0)
            while k < count:
                since, i, cell = k, _u(0), np.int64(0)
                while k < count:
                    if restless:
                        later = revisers[k + _u(2 * _LEAD)]
                        expect(starts, later)
                        expect(cells, later)
                        first = starts[revisers[k + _u(_LEAD)]]
                        expect(paid, first)
                        expect(paid, first + 8)
                    i = revisers[k]
                    cell = np.int64(cells[i])
                    if _takes(cell >> 1, rate, thresholds, draws[k], players) != cell & 1:
                        break
                    k += _u(1)
                hits += np.int64(k - since) * (distance + moved == 0)
                if k < count:
                    change = 1 - 2 * (cell & 1)
                    cells[i] += change
                    actions[i] = ~cell & 1
                    for arc in range(_u(starts[i]), _u(starts[i + _u(1)])):
                        cells[paid[arc]] += change * effects[_u(arc) * _u(varied)]
                    gain += change * (cell >> 1)
                    ones += change
                    moved += change * (1 - 2 * np.int64(target[i]))
                    hits += distance + moved == 0
                    stays[1, i] -= change * (begin + np.int64(k))
                    k += _u(1)
        _record(records[stretch], gain, hits, moved, ones)
        distance += moved


def any_game(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """`fields` holds what each action earns from arcs, and `positions` where each lookup stands.

    Where all arcs pay alike there is one table. The weights of recent losses are remembered.
    """
    sizes, starts, paid, tables, own_starts, own_steps, values, member_starts = model[:8]
    lookups, steps, columns, rule, kinds, widths, trials = model[8:]
    actions, fields, positions = state
    key, times, rates, target, distance = plan
    records, stays = logs
    players, size = fields.shape
    payoffs, totals, rate = np.zeros(size, np.int64), np.zeros(size), -1.0
    losses, weights = np.empty(_REMEMBERED, np.int64), np.empty(_REMEMBERED)
    for stretch in range(len(rates)):
        record = records[stretch]
        if rates[stretch] != rate:
            rate, losses[:] = rates[stretch], -1
        gain, hits, before = 0.0, 0, distance
        for step in range(times[stretch], times[stretch + 1]):
            draw = _draw(key, step)
            i = _player(draw, players)
            old, count, after = _u(actions[i]), _u(sizes[i]), i + _u(1)
            for x in range(count):
                payoffs[x] = fields[i, x]
            for lookup in range(own_starts[i], own_starts[after]):
                base = positions[lookup] - own_steps[lookup, old]
                for x in range(count):
                    payoffs[x] += values[base + own_steps[lookup, x]]
            if rule == LOG_LINEAR:
                best, total = payoffs[0], 0.0
                for x in range(count):
                    best = max(best, payoffs[x])
                for x in range(count):
                    loss = best - payoffs[x]
                    slot = _u(loss & _REMEMBERED - 1)
                    if losses[slot] != loss:
                        losses[slot], weights[slot] = loss, math.exp(-rate * loss)
                    total += weights[slot]
                    totals[x] = total
                new, level = _u(0), _chance(draw, players) * total
                for x in range(count):
                    new += _u(totals[x] < level)
            elif rule == BINARY:
                new = _by_trial(payoffs, old, trials[kinds[i], old, : widths[kinds[i]]], rate, draw)
            else:
                new = _best_response(payoffs, old, trials[kinds[i], old], draw)
            if new != old:
                actions[i] = new
                for x in range(_u(size)):
                    change = tables[0, x, new] - tables[0, x, old] if len(tables) else 0
                    for arc in range(_u(starts[i]), _u(starts[after])):
                        if len(tables) > 1:
                            change = tables[_u(arc), x, new] - tables[_u(arc), x, old]
                        fields[paid[_u(arc)], x] += change
                for member in range(member_starts[i], member_starts[after]):
                    positions[lookups[member]] += steps[member, new] - steps[member, old]
                distance += np.int64(old == _u(target[i])) - np.int64(new == _u(target[i]))
                gain += payoffs[new] - payoffs[old]
                record[COUNTS + columns[kinds[i], old]] -= 1
                record[COUNTS + columns[kinds[i], new]] += 1
                stays[old, i] += step
                stays[new, i] -= step
            hits += distance == 0
        record[GAIN], record[HITS], record[DISTANCE] = gain, hits, distance - before


def by_function(model: Arrays, state: Arrays, plan: Arrays, logs: Arrays) -> None:
    """Never compiled: `options` and `height` are Python functions. Its gain is that of `height`."""
    (options, height, sizes, columns, rule, kinds, widths, trials), (actions,) = model, state
    key, times, rates, _, _ = plan
    (records, stays), level = logs, height(actions)
    for stretch, (record, rate) in enumerate(zip(records, rates.tolist(), strict=True)):
        for step in range(times[stretch], times[stretch + 1]):
            draw = _draw(key, step)
            old = int(actions[i := int(_player(draw, len(actions)))])
            if rule == LOG_LINEAR:
                payoffs = options(i, actions, np.arange(sizes[i]))
                totals = np.exp(rate * (payoffs - payoffs.max())).cumsum()
                new = int(totals.searchsorted(_chance(draw, len(actions)) * totals[-1]))
            else:
                row = trials[kinds[i], old, : widths[kinds[i]]]
                tried = row[[_player(_draw(draw, 1), len(row))]] if rule == BINARY else row
                asked, payoffs = np.union1d(tried, old), np.zeros(sizes[i])
                payoffs[asked] = options(i, actions, asked)
                if rule == BINARY:
                    new = int(_by_trial(payoffs, old, row, rate, draw))
                else:
                    new = int(_best_response(payoffs, old, row, draw))
            actions[i] = new
            record[COUNTS + columns[kinds[i], old]] -= 1
            record[COUNTS + columns[kinds[i], new]] += 1
            stays[old, i] += step
            stays[new, i] -= step
        before, level = level, height(actions)
        record[GAIN] = level - before
