"""Ask a new question in a claim file's terms, and learn which assumptions its proof can spare."""

from pathlib import Path

import gameproof

colouring = gameproof.load(Path(__file__).with_name("colouring.claims.toml"))
bound = "clashes(a) <= size(G) / 3"

result = gameproof.check(colouring.claim(bound, ["connected(G)", "nash(G, a)"]), unneeded=True)
print(result)
assert result.verdict == "proved"
assert result.unneeded == ("connected(G)",)

out_of_equilibrium = gameproof.check(colouring.claim(bound, ["connected(G)"]))
print(out_of_equilibrium)
assert out_of_equilibrium.verdict == "refuted"
