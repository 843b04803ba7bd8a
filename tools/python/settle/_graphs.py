"""NetworkX graphs as GraphML.

NetworkX's own writer refuses attributes such as tuples and None, and lets two nodes share a name.
What a network may be is left to the program, so that a graph means the same here as in a file.
"""

from __future__ import annotations

import enum
import html
import numbers
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from ._errors import Error

_NOT_ONE_LINE = re.compile("[\x00-\x1f\ud800-\udfff]")


@runtime_checkable
class NetworkXGraph(Protocol):
    """What is read of a graph. Each of NetworkX's four classes has it."""

    @property
    def graph(self) -> Mapping[Any, Any]: ...
    @property
    def nodes(self) -> Any: ...
    @property
    def edges(self) -> Any: ...
    def is_directed(self) -> bool: ...


class GraphFile:
    """A graph's GraphML in `text`, and the way back from the names in a report to its nodes."""

    def __init__(self, graph: NetworkXGraph, title: str) -> None:
        self._names = _node_names(graph.nodes, title)
        self._keys: dict[str, str] = {}
        body = [self._data({"root": graph.graph["root"]})] if "root" in graph.graph else []
        for node, attributes in graph.nodes(data=True):
            name = html.escape(self._names[node])
            body.append(f'<node id="{name}">{self._data(attributes)}</node>')
        for *ends, attributes in graph.edges(data=True):
            source, target = (html.escape(self._names[end]) for end in ends)
            body.append(
                f'<edge source="{source}" target="{target}">{self._data(attributes)}</edge>'
            )
        keys = (
            f'<key id="{key}" attr.name="{html.escape(name)}"/>' for name, key in self._keys.items()
        )
        kind = "directed" if graph.is_directed() else "undirected"
        self.text = "\n".join(
            ["<graphml>", *keys, f'<graph edgedefault="{kind}">', *body, "</graph></graphml>"]
        )

        # If the nodes are only numbered, a report calls them by their `label` or their `name`.
        own = {name: node for node, name in self._names.items()}
        self._nodes_by_name = [
            {
                self._written(attributes[key]).strip(" "): node
                for node, attributes in graph.nodes(data=True)
                if key in attributes
            }
            | own
            for key in ("label", "Label", "name")
        ]

    def nodes_called(self, names: Sequence[str]) -> list[Hashable]:
        table = max(self._nodes_by_name, key=lambda table: sum(name in table for name in names))
        return [table.get(name, name) for name in names]

    def _data(self, attributes: Mapping[Any, Any]) -> str:
        items = []
        for name, value in attributes.items():
            text = self._written(value)
            # No constant can have such a name or value, and XML cannot hold them all.
            if not _NOT_ONE_LINE.search(f"{name}{text}"):
                key = self._keys.setdefault(str(name), f"d{len(self._keys)}")
                items.append(f'<data key="{key}">{html.escape(text)}</data>')
        return "".join(items)

    def _written(self, value: object) -> str:
        """The value as a trace prints it, which is how a constant `from graph` is read."""
        if value is None or isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str | numbers.Number) and not isinstance(value, enum.Enum):
            return str(value)
        try:
            return self._names[value]
        except (KeyError, TypeError):
            pass
        if isinstance(value, enum.Enum):
            return value.name
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self._written, value)) + "]"
        return str(value)


def _node_names(nodes: Iterable[Hashable], title: str) -> dict[Hashable, str]:
    holders: dict[str, Hashable] = {}
    for node in nodes:
        name = str(node)
        if not name or _NOT_ONE_LINE.search(name):
            fault = f"the name of node {node!r} is not one line of text"
        elif name in holders:
            fault = f"nodes {holders[name]!r} and {node!r} both have the name {name}"
        else:
            holders[name] = node
            continue
        hint = "Rename the nodes, as with networkx.convert_node_labels_to_integers."
        raise Error(f"{title}: {fault}\n  {hint}", {"file": title, "message": fault, "hint": hint})
    return {node: name for name, node in holders.items()}
