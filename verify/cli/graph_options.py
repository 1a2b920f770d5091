"""The options that say how a graph is read, for every command that takes one."""

import argparse

from ...numeric.graphs.network import Network
from ...numeric.graphs.read import FORMATS, read_graph
from ...numeric.graphs.readers.assembly import REPEATS


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the graph")
    group.add_argument("--format", choices=FORMATS, help="the file's format, if it is in doubt")
    direction = group.add_mutually_exclusive_group()
    direction.add_argument(
        "--directed", action="store_const", const=True, help="read each pair as an arc"
    )
    direction.add_argument(
        "--undirected", dest="directed", action="store_const", const=False, help="ignore direction"
    )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first row names its columns",
    )
    group.add_argument(
        "--ends", metavar="COLUMN,COLUMN", help="the columns of the ends: names, or numbers from 1"
    )
    group.add_argument("--relation", metavar="NAME", help="which relation or sheet, or `all`")
    group.add_argument(
        "--node-table", metavar="FILE", help="a row for each node; its columns become parameters"
    )
    group.add_argument(
        "--weight", metavar="COLUMN", help="the column or edge attribute that holds the weights"
    )
    group.add_argument("--ignore-weights", action="store_true", help="take each weight but 0 as 1")
    group.add_argument("--drop-loops", action="store_true", help="leave out self-loops")
    group.add_argument(
        "--repeats", choices=REPEATS, help="count a repeated edge once, or add up its weights"
    )


def read(arguments: argparse.Namespace, source: str) -> Network:
    return read_graph(
        source,
        format=arguments.format,
        directed=arguments.directed,
        header=arguments.header,
        weight=arguments.weight,
        ignore_weights=arguments.ignore_weights,
        drop_loops=arguments.drop_loops,
        repeats=arguments.repeats,
        ends=arguments.ends,
        relation=arguments.relation,
        node_table=arguments.node_table,
    )
