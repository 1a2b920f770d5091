"""Pajek networks. NetworkX's reader skips list sections and merges nodes that share a label."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....errors import InputError
from .assembly import Draft, Options, as_pairs, check_size
from .labels import best_labels
from .ties import choose_relation
from .weights import exact_weights

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


class _Link(NamedTuple):
    tail: int
    head: int
    weight: str
    line: int
    section: str
    relation: str


@dataclass
class _Network:
    title: str = ""
    nodes: int = 0
    first_mode: int = 0
    """In a two-mode network, how many vertices are of the first kind."""
    names: dict[int, str] = field(default_factory=dict)
    links: list[_Link] = field(default_factory=list)
    relations: dict[str, str] = field(default_factory=dict)
    """The name of each relation, by its number."""
    section: str = "skipped"
    relation: str = ""
    row: int = 0

    def vertex(self, word: str) -> int:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= self.nodes):
            raise ValueError(f"`{word[:40]}` is not a vertex from 1 to {self.nodes}")
        return int(word) - 1

    def open(self, content: str) -> None:
        section, *words = content.lower().split()
        section = section.partition(":")[0]
        self.close()
        if section == "*vertices" and self.section != "node data":
            if self.nodes or not re.fullmatch(r"\d{1,18}( \d{1,18})?", " ".join(words[:2])):
                raise ValueError("a Pajek network has one `*Vertices N`")
            self.nodes, self.first_mode = int(words[0]), int((*words, 0)[1])
        elif section in _LINKS and self.nodes:
            stated = re.match(r'\S+?\s*:\s*(\d+)\s*"?([^"]*)', content.strip())
            # A matrix is a whole relation, so a second one is another.
            again = section == "*matrix" and self.section == section
            self.relation = stated[1] if stated else str(len(self.relations) + 1 if again else 1)
            self.relations.setdefault(
                self.relation, (stated and stated[2].strip()) or self.relation
            )
        elif section in _LINKS:
            raise ValueError("its links come before `*Vertices N`")
        elif self.nodes and section not in (*_NODE_DATA, "*vertices", "*description"):
            raise ValueError(f"`{section[:40]}` is no section that is read")
        else:
            section = "node data" if section in (*_NODE_DATA, "*vertices") else "skipped"
        self.section, self.row = section, 0

    def close(self) -> None:
        if self.section == "*matrix" and self.row != (rows := self.first_mode or self.nodes):
            raise ValueError(f"its *Matrix has {self.row} rows, for {rows} vertices")

    def add(self, content: str, line: int) -> None:
        words, section, relation = content.split(), self.section, self.relation
        if section in ("*edges", "*arcs") and words[0].endswith(":"):
            relation = words.pop(0)[:-1]
            self.relations.setdefault(relation, relation)
        found: list[tuple[int, int, str]] = []
        if section == "*vertices":
            for quoted, bare in _WORD.findall(content)[1:2] or [("", words[0])]:
                self.names[self.vertex(words[0])] = quoted or bare
        elif section in ("*edges", "*arcs") and len(words) > 1:
            # What follows the ends is a weight, unless it is a drawing option such as `c Blue`.
            weighted = words[2:] and words[2][0] != "[" and not (words[3:] and words[2].isalpha())
            found = [(self.vertex(words[0]), self.vertex(words[1]), words[2] if weighted else "1")]
        elif section in ("*edgeslist", "*arcslist"):
            found = [(self.vertex(words[0]), self.vertex(word), "1") for word in words[1:]]
        elif section == "*matrix" and len(words) == self.nodes - self.first_mode:
            cells = enumerate(words, self.first_mode)
            found = [(self.vertex(str(self.row + 1)), j, x) for j, x in cells if x != "0"]
            section, self.row = "*edges" if self.first_mode else section, self.row + 1
        elif section not in ("skipped", "node data"):
            raise ValueError(f"this does not fit the Pajek section `{section}`")
        self.links += [_Link(*link, line, section, relation) for link in found]


def _networks(text: str, name: str) -> list[_Network]:
    networks, line = [_Network()], 0
    try:
        for line, content in enumerate(map(str.strip, text.split("\n")), 1):
            if content.lower().startswith("*network"):
                networks[-1].close()
                networks.append(_Network(content[8:].strip(' "')))
            elif content.startswith("*"):
                networks[-1].open(content)
            elif content and content[0] not in "%#":
                networks[-1].add(content, line)
        networks[-1].close()
    except ValueError as error:
        raise InputError(f"{name}, line {line}: {error}.") from None
    return [network for network in networks if network.nodes] or networks[:1]


def read_pajek(text: str, name: str, options: Options) -> Draft:
    networks = _networks(text, name)
    titles = [x.title or str(k) for k, x in enumerate(networks, 1)]
    wanted, network = options.relation, networks[0]
    if networks[1:]:
        chosen = choose_relation(f"{name}: it", titles, None if wanted == "all" else wanted)
        if sum(title in chosen for title in titles) > 1:
            raise InputError(f"{name}: several of its networks have one name. Rename them.")
        network, wanted = networks[titles.index(chosen.pop())], None
    check_size(name, network.nodes)
    used = {link.relation for link in network.links}
    kinds = {number: kind for number, kind in network.relations.items() if number in used}
    chosen = choose_relation(f"{name}: it", [*kinds.values()], kinds.get(wanted or "", wanted))
    links = [link for link in network.links if kinds[link.relation] in chosen]

    def place(k: int) -> str:
        return f"{name}, line {links[k].line}"

    draft = Draft(range(1, network.nodes + 1), as_pairs([link[:2] for link in links]), place)
    if network.names:
        names = [network.names.get(k, k + 1) for k in range(network.nodes)]
        draft.labels = best_labels(draft.labels, names, draft.notes)
    draft.weights = exact_weights(np.array([link.weight for link in links], object), place)
    draft.matrix, draft.answered = {link.section for link in links} == {"*matrix"}, {"relation"}
    if not draft.matrix:
        draft.set_direction(np.array(["edges" not in link.section for link in links], bool))
    return draft
