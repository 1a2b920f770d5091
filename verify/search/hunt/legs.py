"""The walks that a hunt takes: their forms, their numbers of classes, and their shares of work."""

from dataclasses import dataclass, replace

from .candidates import GRAPHS, Form
from .moves import Space

MOST_CLASSES = 32


@dataclass(frozen=True)
class Leg:
    form: Form
    classes: int
    share: float = 1.0


_LEGS = (
    Leg(Form.TWINS, 3, 0.4),
    Leg(Form.EQUITABLE, 2, 0.3),
    Leg(Form.EQUITABLE, 3, 0.6),
    Leg(Form.EQUITABLE, 4, 1.2),
    Leg(Form.TWINS, 5, 0.8),
    Leg(Form.EQUITABLE, 5),
    Leg(Form.PLAIN, 8, 0.5),
    Leg(Form.TWINS, 8),
    Leg(Form.PLAIN, 10, 0.8),
    Leg(Form.PLAIN, 12),
    Leg(Form.TWINS, 13),
    Leg(Form.PLAIN, 18),
)


def legs(space: Space, least: int, most: int, turn: int) -> list[Leg]:
    """For `least` to `most` players, cheapest first. Each turn has other numbers of classes."""
    domains = list(space.domains.values())
    one_graph = sum(domain in GRAPHS for domain in domains) == 1
    found: dict[tuple[Form, int], Leg] = {}
    for leg in _LEGS:
        classes = leg.classes + turn % 4 * leg.classes // 4
        if leg.form is Form.PLAIN:
            classes = min(max(classes, least), most)
        else:
            classes += domains.count("player")  # A named player has a class to itself.
            if classes >= most or (leg.form is Form.EQUITABLE and not one_graph):
                continue
        if classes <= MOST_CLASSES:
            found[leg.form, classes] = replace(leg, classes=classes)
    return list(found.values())
