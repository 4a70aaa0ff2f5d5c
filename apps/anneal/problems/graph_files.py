"""Graphs from files. Nodes are named as the file names them."""

import math
import re

from pebblpy.files import PathLike, read_text

from .graph import Graph, repeated_pairs
from .lines import ANY_NUMBER, Lines

_NETWORKX_ATTRIBUTES = re.compile(r"\{(?:[^{\n]*'weight': ([^,{}\n]{1,99})[,}])?+[^{\n]*(?<=\})")
"""Such as ``{}`` or ``{'weight': 4}``, at the end of a line."""


def read_graph(path: PathLike) -> Graph:
    """Edges ``i j [weight]``, perhaps after Gset's header ``n m``, or in DIMACS's spelling."""
    text = read_text(path)
    lines = Lines(path, _NETWORKX_ATTRIBUTES.sub(lambda match: match[1] or "1", text))
    if "MatrixMarket" not in text[:20] and _starts_with_an_edge(lines):  # its header looks like one
        return _from_edge_list(lines)
    advice = "; if this line is an edge, give every edge a weight" * (lines.width(0) == 2)
    nodes = range(1, lines.header("nodes", "edges", advice) + 1)
    if lines.texts[0].startswith("p"):
        lines.texts = [text.removeprefix("e ") for text in lines.texts]
    tails, heads, weights = lines.entries(1, nodes, optional_weights=True)
    return Graph(nodes, tails - 1, heads - 1, weights)


def _starts_with_an_edge(lines: Lines) -> bool:
    """Two numbers are a header if either fits, so that a damaged file is refused, not misread."""
    words = lines.texts[0].split()
    if len(words) != 2 or lines.width(1) != 2:
        return len(words) == 3 and words[0][0].isdecimal()
    if not all(word.isdecimal() and len(word) <= 10 for word in words):
        return False
    nodes, edges = map(int, words)
    if edges == len(lines.texts) - 1 <= math.comb(nodes, 2):
        return False
    tails, heads, _ = lines.entries(1, ANY_NUMBER, optional_weights=True)
    return bool(max(tails.max(), heads.max()) > nodes)


def _from_edge_list(lines: Lines) -> Graph:
    nodes, tails, heads, weights = lines.listed_entries(0, ANY_NUMBER, optional_weights=True)
    # Lists without weights, such as SNAP's, often have each edge in both directions.
    kept = ~repeated_pairs(tails, heads) if lines.width(0) == 2 else slice(None)
    return Graph(nodes, tails[kept], heads[kept], weights[kept])
