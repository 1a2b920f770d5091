"""Derived formulas against sums over all profiles of particular graphs."""

import itertools
import math
from unittest.mock import Mock

import networkx as nx
import pytest
import sympy

from gameproof import InputError, TooLargeError, derive, loads
from gameproof.symbolic.derive.moments import Moments
from gameproof.verify.audit.experiments import derivations
from gameproof.verify.derivation import sheet

N, t, beta = sympy.symbols("N t beta")
GRAPHS = [nx.house_graph(), nx.path_graph(4), nx.complete_graph(4)]


def game(payoff, actions="[0, 1]", given="[]", graph="graph"):
    return loads(
        f"actions = {actions}\ngiven = {given}\n[variables]\n"
        f"G = '{graph}'\nt = 'real'\ns = 'real'\n"
        f"n = 'integer'\n"
        f"w = 'function(player, player)'\nc = 'function(action, integer)'\n"
        f"[define]\n'U(G, i, a)' = '{payoff}'"
    )


def on_graph(expression, graph):
    values = {
        sympy.Symbol("|E|"): graph.size(),
        sympy.Symbol("|T|"): sum(nx.triangles(graph).values()) // 3,
    }
    entries = {"d": graph.degree, "A": lambda i, j: int(graph.has_edge(i, j))}
    spelt = expression.subs(N, len(graph)).replace(
        lambda part: isinstance(part, sympy.Sum), lambda part: spelt_out(part.function, part.limits)
    )
    for entry in spelt.atoms(sympy.Indexed):
        values[entry] = entries[str(entry.base)](*map(int, entry.indices))
    return sympy.expand(spelt.xreplace(values))


def spelt_out(summand, limits):
    if not limits:
        return summand
    *inner, (index, first, last) = limits
    return sympy.Add(
        *(
            spelt_out(summand.xreplace({index: k}), [limit.subs(index, k) for limit in inner])
            for k in map(sympy.Integer, range(first, last + 1))
        )
    )


@pytest.mark.parametrize(
    ("payoff", "actions", "on_edge", "order"),
    [
        ("a[i] * (a[j] - t)", [0, 1], lambda x, y: x * y - t * (x + y), 4),
        ("a[i] * a[j] + t * a[i]", [-1, 1], lambda x, y: x * y + t * (x + y + 2) - 1, 3),
        ("-(1 if a[i] == a[j] else 0)", [0, 1, 2], lambda x, y: int(x != y), 3),
    ],
)
def test_moments_match_enumeration(payoff, actions, on_edge, order):
    derivation = derive(game(f"sum({payoff} for j in nbrs(G, i))", actions))
    assert derivation.four_cycle == 0
    for graph in GRAPHS:
        profiles = itertools.product(actions, repeat=len(graph))
        values = [sympy.Poly(sum(on_edge(a[i], a[j]) for i, j in graph.edges), t) for a in profiles]
        assert on_graph(derivation.total, graph) == sum(values).as_expr()
        for k in range(1, order + 1):
            expected = sum(value**k for value in values).as_expr() / len(values)
            assert on_graph(derivation.moment(k), graph) == expected


def test_log_z_is_its_taylor_polynomial():
    series = derive(game("sum(a[i] * (a[j] - 1/3) for j in nbrs(G, i))")).log_z(3)
    graph, small = GRAPHS[0], 0.01
    weights = (
        math.exp(small * sum(a[i] * a[j] - (a[i] + a[j]) / 3 for i, j in graph.edges))
        for a in itertools.product([0, 1], repeat=5)
    )
    assert float(on_graph(series, graph).subs(beta, small)) == pytest.approx(
        math.log(sum(weights)), abs=1e-9
    )
    assert series.diff(sympy.Symbol("|T|")) == beta**3 / 64


def test_a_digraph_has_no_potential():
    derivation = derive(game("sum(a[i] * a[j] for j in nbrs(G, i))", graph="digraph"))
    A, (i, j) = sympy.IndexedBase("A"), sympy.symbols("i j")
    assert derivation.cross_derivative == A[i, j] - A[j, i]
    assert derivation.potential is None
    with pytest.raises(InputError, match="exact potential"):
        derivation.moment(2)


def test_weights_need_the_files_symmetry():
    payoff = "sum(w(i, j) * a[i] * a[j] for j in nbrs(G, i))"
    symmetric = "all(w(k, l) == w(l, k) for k in players for l in players)"
    assert derive(game(payoff)).potential is None
    assert derive(game(payoff, given=[symmetric])).assumptions == (symmetric,)


def test_congestion_gets_rosenthals_potential():
    derivation = derive(game("-c(a[i], sum(1 for k in players if a[k] == a[i]))", "[0, 1]"))
    assert str(derivation.potential).count("Sum(c(") == 3
    assert derivation.cross_derivative is None
    assert "moment" not in str(derivation)


def test_formulas_print_as_in_a_paper():
    potts = derive(game("sum(1 for j in nbrs(G, i) if a[j] == a[i])", "[1, 2, 3]"), order=1)
    assert "-|E| + Σ_{k<l}([a_k = a_l]*A_kl)" in str(potts)
    ising = derive(game("a[i] * (t + sum(a[j] for j in nbrs(G, i)))", "[-1, 1]"), order=2)
    assert "N*log(2) + beta*(N*t - |E|) + beta^2*(N*t^2/2 + |E|/2)" in str(ising)
    matrix = derive(game("sum(c(a[i], a[j]) for j in nbrs(G, i))"), order=1)
    assert "(c(0, 0) - c(0, 1) - c(1, 0) + c(1, 1))*Σ_{k<l}(A_kl*a_k*a_l)" in str(matrix)


def test_sympy_derives_a_pairwise_game_without_the_normal_form(monkeypatch):
    monkeypatch.setattr(sheet, "NormalForms", Mock(return_value=Mock(side_effect=AssertionError)))
    payoff = "a[i] * (t + (A(G) @ a)[i]) - a[i]**2 * deg(G, i)"
    derivation = derive(game(payoff, "[0, 1, 3]"), order=2)
    lines = {line.key: line for line in derivation.lines()}
    assert not sheet.NormalForms.return_value.method_calls
    assert all(line.by_sympy and line.is_proved for line in lines.values())
    assert lines["cumulant_2"].agreement.in_arrays
    assert "mean of r_kl^2" in str(derivation)


def test_a_pairwise_game_whose_players_differ():
    payoff = "w(i, i) * log(a[i]) - sum(w(i, j) * w(j, i) * abs(a[i] - a[j]) for j in nbrs(G, i))"
    potential = derive(game(payoff, '"(0, inf)"')).lines()[-1]
    assert potential.by_sympy
    assert potential.text == "Σ_k(w(k, k)*log(a_k)) - Σ_{k<l}(w(k, l)*w(l, k)*abs(a_k - a_l)*A_kl)"


def test_a_slip_in_the_derivation_is_withheld(monkeypatch):
    right = Moments.moment
    monkeypatch.setattr(Moments, "moment", lambda self, k: right(self, k) + (k - 1) / N)
    derivation = derive(game("sum(a[i] * a[j] for j in nbrs(G, i))"), order=2)
    assert set(derivation.to_dict()["withheld"]) == {"moment_2", "cumulant_2", "log_z"}
    with pytest.raises(InputError, match="withheld: it is false at N = "):
        derivation.moment(2)


@pytest.mark.parametrize(
    ("payoff", "key", "expected"),
    [
        (
            "a[i] * deg(G, i) * (A(G) @ a)[i] * sum(x for x in actions)",
            "cross_derivative",
            "A_ij*d_i",
        ),
        ("a[i] * limit((t - 3)**2 * s / ((t - 3)**2 * s + 1), s, inf)", "potential", None),
        ("a[i] * t**deg(G, i)", "potential", "Σ_k(t^d_k*a_k)"),
        ("a[i] * sum(c(0, k) for k in range(-n, 2))", "payoff", "Σ_{-n≤k<2}(c(0, k))"),
        ("a[i] * (t / deg(G, i) if deg(G, i) > 0 else 1)", "payoff", "(t/d_i if d_i > 0 else 1)"),
        ("a[i] * (A(G) @ a)[i] / deg(G, i)", "four_cycle", "A_ij*a_i*a_j/(d_i*d_j)"),
        (
            "sum(a[i] * a[j] / deg(G, j) for j in nbrs(G, i))",
            "cross_derivative",
            "if A_ij == 1 else 0",
        ),
    ],
)
def test_a_formula_is_right_or_withheld(payoff, key, expected):
    lines = {line.key: line for line in derive(game(payoff), order=1).lines()}
    assert expected in lines[key].text if expected else lines[key].withheld


def test_claim_text_is_left_out_where_the_file_would_misread_it():
    file = loads(game("sum(a[i] * a[j] for j in nbrs(G, i))").text + "\n'size(G)' = 'N'")
    mean = derive(file, order=1).to_dict()["moment_1"]
    assert (mean["sympy"], mean["claims"]) == ("|E|/4", None)


def test_the_audit_derives_the_papers_formulas():
    found = {result.id: result for result in derivations.results()}
    assert len(found) == 5 and all(result.verdict == "reproduced" for result in found.values())
    assert "|E|/16 + (1 - 2*theta/N)^2*Σ_k(d_k^2)/16" in found["derived-eq-54"].scope


def test_real_actions():
    derivation = derive(game("a[i] * (t - sum(a))", '"real"'))
    assert derivation.cross_derivative == 0
    assert "t*Σ_k(a_k) - Σ_k(a_k)^2/2 - Σ_k(a_k^2)/2" in str(derivation)
    assert derivation._repr_latex_().startswith("$$\\begin{aligned}")


def test_the_command(cli, tmp_path):
    file = game("sum(a[i] * (a[j] - t) for j in nbrs(G, i))")
    path = tmp_path / "game.claims.toml"
    path.write_text(file.text)
    assert cli("derive", path, "--json").json["moment_1"]["claims"] == "size(G)*(1 - 4*t)/4"
    assert "triangles(G)" in cli("derive", path, "--format", "claims").out
    assert cli("derive", path, "--order", 0).status == 2
    assert "`U`" in cli("derive", path, "--payoff", "u").err
    with pytest.raises(TooLargeError):
        derive(file, order=40)
