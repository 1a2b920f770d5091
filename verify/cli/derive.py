"""`gameproof derive`: a payoff's potential and its moments, for all graphs."""

import argparse

from ...terminal import one_line, show
from ..derivation.result import Derivation, derive
from .delivery import add_outputs, deliver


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
    add_outputs(parser, Derivation)


def run(arguments: argparse.Namespace) -> int:
    derivation = derive(arguments.file, payoff=arguments.payoff, order=arguments.order)
    if arguments.json or arguments.format == "text":
        deliver(arguments, derivation)
        return 0
    for output in arguments.saved:
        derivation.save(output, output.kind)
    if arguments.format == "latex":
        notes = [f"{x.title} is withheld: {x.withheld}" for x in derivation.lines() if x.withheld]
        notes += [f"the potential needs: {text}" for text in derivation.assumptions]
        show("\n".join([derivation.latex(), *(f"% {one_line(note)}" for note in notes)]))
        return 0
    for line in derivation.lines():
        reason = line.withheld or "the file hides a built-in name that it needs"
        show(f"{line.title}:\n    {line.claim_text or f'withheld: {reason}'}")
    show("\n".join(derivation.remarks))
    return 0
