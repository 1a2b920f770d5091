"""`gameproof derive`: a payoff's potential and its moments, for all graphs."""

import argparse

from ...terminal import show, show_json
from ..derivation import derive


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a claim file that defines the payoff")
    parser.add_argument("--payoff", default="U", metavar="NAME", help="its definition (default: U)")
    parser.add_argument("--order", type=int, default=3, help="the highest moment (default: 3)")
    parser.add_argument(
        "--format",
        choices=["text", "latex", "claims"],
        default="text",
        help="a paper's notation, LaTeX, or the claim language (default: text)",
    )


def run(arguments: argparse.Namespace) -> int:
    derivation = derive(arguments.file, payoff=arguments.payoff, order=arguments.order)
    if arguments.json:
        formulas = {
            line.key: {
                "sympy": str(line.expression),
                "latex": line.latex,
                "claims": line.claim_text,
            }
            for line in derivation.lines()
        }
        show_json({"potential": None, **formulas, "assumptions": derivation.assumptions})
    elif arguments.format == "claims":
        rows = [f"{line.title}:\n    {line.claim_text}" for line in derivation.lines()]
        show("\n".join([*rows, derivation.remark]).strip())
    else:
        show(derivation.latex() if arguments.format == "latex" else str(derivation))
    return 0
