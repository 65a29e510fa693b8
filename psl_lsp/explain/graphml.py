"""A rule-atom graph in the format that Gephi, Cytoscape, yEd and NetworkX read."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from psl_lsp.explain.views import Graph, plain

_KEYS = {
    "node": {
        "string": ("type", "label", "atom", "rule", "state"),
        "double": ("value", "weight", "distance", "cost"),
        "boolean": ("undecided",),
    },
    "edge": {"string": ("direction",), "double": ("force",), "boolean": ("both", "active")},
}
# XML 1.0 cannot hold these, not even as character references, and its readers turn a carriage return into a line feed.
_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def graphml(graph: Graph) -> str:
    """Edges lead from a ground rule to the atoms that it presses."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for domain, names_by_type in _KEYS.items():
        for kind, names in names_by_type.items():
            for name in names:
                SubElement(root, "key", {"id": name, "for": domain, "attr.name": name, "attr.type": kind})
    body = SubElement(root, "graph", id="rules-and-atoms", edgedefault="directed")
    # An id must be a name token, which an atom's text is not.
    ids = {atom.atom: f"a{number}" for number, atom in enumerate(graph.atoms)}
    for atom in graph.atoms:
        node = SubElement(body, "node", id=ids[atom.atom])
        _fill(node, type=atom.kind, label=atom.label, atom=atom.atom, value=atom.value, undecided=atom.undecided)
    for ground in graph.ground_rules:
        node = SubElement(body, "node", id=f"r{ground.row}")
        _fill(node, type="rule", label=ground.rule.label, rule=plain(ground.raw), state=ground.state)
        _fill(node, weight=ground.rule.weight, distance=ground.distance, cost=ground.cost)
    for edge in graph.edges:
        element = SubElement(body, "edge", source=f"r{edge.row}", target=ids[edge.atom])
        _fill(element, direction=edge.direction, force=edge.force, both=edge.both, active=edge.active)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _fill(element: Element, **data: str | float | bool | None) -> None:
    for key, value in data.items():
        if value is not None:
            content = str(value).lower() if isinstance(value, bool) else str(value)
            SubElement(element, "data", key=key).text = _NOT_XML.sub(lambda bad: ascii(bad[0])[1:-1], content)
