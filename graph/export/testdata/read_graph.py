"""Reads an export from standard input with NetworkX or rdflib, and prints the graph that the library sees."""

import json
import sys
from typing import Any

import networkx
import rdflib

PROPERTY = "urn:yore:property:"


def read_networkx(kind: str) -> dict[str, Any]:
    graph = getattr(networkx, f"read_{kind}")(sys.stdin.buffer)
    names = dict(graph.nodes(data="label"))
    edges = [
        {key: str(value) for key, value in data.items()} | {"from": names[source], "to": names[target]}
        for source, target, data in graph.edges(data=True)
    ]
    return {"names": list(names.values()), "edges": edges}


def read_rdflib(kind: str) -> dict[str, Any]:
    rdflib.NORMALIZE_LITERALS = False
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(data=sys.stdin.buffer.read(), format={"jsonld": "json-ld"}.get(kind, kind))
    names = {entity: str(name) for entity, name in dataset.subject_objects(rdflib.RDFS.label)}
    edges = []
    for fact in dataset.graphs():
        if str(fact.identifier).startswith("urn:yore:fact:"):
            ((source, target),) = fact.subject_objects()
            pairs = dataset.predicate_objects(fact.identifier)
            edge = {str(key).removeprefix(PROPERTY): str(value) for key, value in pairs}
            edges.append(edge | {"from": names[source], "to": names[target]})
    return {"names": list(names.values()), "edges": sorted(edges, key=lambda edge: edge["fact"])}


if __name__ == "__main__":
    read = read_networkx if sys.argv[1] in ("graphml", "gexf") else read_rdflib
    json.dump(read(sys.argv[1]), sys.stdout)
