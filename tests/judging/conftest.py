import pytest

PAPER = """
title = "A short paper"

[variables]
G = "graph"
x = "real"
f = "function(real)"

[[claim]]
id = "handshake"
given = ["connected(G)", "x > 0"]
says = "x * sum(deg(G, i) for i in players) >= x * size(G)"

[[claim]]
id = "off-by-two"
says = "sum(deg(G, i) for i in players) == size(G)"

[[claim]]
id = "irrational"
says = "x * x != 2"

[[claim]]
id = "any-function"
says = "f(x) <= f(x + 1)"

[[claim]]
id = "undefined"
says = "x / x == 1"

[[claim]]
id = "only-searched"
says = "(2**N + 1) % 7 != 0"
"""


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "short.claims.toml"
    path.write_text(PAPER)
    return path
