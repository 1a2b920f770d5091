"""Pajek networks. NetworkX's reader skips list sections and merges nodes that share a label."""

import re

import numpy as np

from ....errors import InputError
from .assembly import Draft, Options, as_pairs, check_size
from .labels import best_labels
from .weights import exact_weights

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


def read_pajek(text: str, name: str, options: Options) -> Draft:
    nodes, section, row = 0, "", 0
    names: dict[int, str] = {}
    links: list[tuple[int, int, str, int, str]] = []  # ends, weight, line and section
    notes: list[str] = []

    def vertex(word: str) -> int:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= nodes):
            raise InputError(f"{name}, line {line}: `{word}` is not a vertex from 1 to {nodes}.")
        return int(word) - 1

    for line, content in enumerate(text.split("\n"), 1):
        words = content.split()
        if not words or words[0][0] in "%#":
            continue
        if words[0][0] == "*":
            if section == "*matrix" and row != nodes:
                break
            if section == "skipped" and words[0].lower() == "*vertices":
                continue
            section, row = words[0].lower(), 0
            if (
                section == "*vertices"
                and not nodes
                and re.fullmatch(r"\d{1,18}", "".join(words[1:2]))
            ):
                nodes = int(words[1])
                check_size(name, nodes)
            elif section in _NODE_DATA:
                notes.append(f"the section {words[0]} is not used")
                section = "skipped"
            elif section not in (_LINKS if nodes else ("*network",)):
                raise InputError(
                    f"{name}, line {line}: `{content.strip()[:40]}` is out of place. A Pajek file "
                    "has one `*Vertices N`, then *Edges, *Arcs, their lists or a *Matrix."
                )
        elif section == "*vertices":
            for quoted, bare in _WORD.findall(content)[1:2] or [("", words[0])]:
                names[vertex(words[0])] = quoted or bare
        elif section in ("*edges", "*arcs") and len(words) > 1:
            # What follows the ends is a weight, unless it is a drawing option such as `c Blue`.
            drawn = len(words) > 3 and len(words) % 2 == 0 and words[2].isalpha()
            weight = words[2] if len(words) > 2 and not drawn else "1"
            links.append((vertex(words[0]), vertex(words[1]), weight, line, section))
        elif section in ("*edgeslist", "*arcslist"):
            links += [(vertex(words[0]), vertex(word), "1", line, section) for word in words[1:]]
        elif section == "*matrix" and len(words) == nodes > row:
            links += [(row, j, word, line, section) for j, word in enumerate(words) if word != "0"]
            row += 1
        elif section != "skipped":
            raise InputError(f"{name}, line {line}: does not fit the Pajek section `{section}`.")
    if section == "*matrix" and row != nodes:
        raise InputError(f"{name}: its *Matrix has {row} rows, for {nodes} vertices.")

    used = {link[4] for link in links}
    directed = any(not kind.startswith("*edges") for kind in used)
    if directed and (edges := [link for link in links if link[4].startswith("*edges")]):
        notes.append("it has edges beside arcs, and each edge is read as two arcs")
        links += [(j, i, weight, at, kind) for i, j, weight, at, kind in edges if i != j]

    def place(k: int) -> str:
        return f"{name}, line {links[k][3]}"

    labels = range(1, nodes + 1)
    if names:
        labels = best_labels(labels, [names.get(k, k + 1) for k in range(nodes)], notes)
    pairs = as_pairs([end for link in links for end in link[:2]])
    weights = exact_weights(np.array([link[2] for link in links], object), place)
    matrix = used == {"*matrix"}
    return Draft(labels, pairs, place, weights, None if matrix else directed, matrix, notes)
