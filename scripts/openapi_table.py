#!/usr/bin/env python3
"""openapi_table.py prints src/api/schema/openapi_table.txt, from the OpenAPI of a real kube-apiserver that it starts.

The table has the names and types of fields, and how lists merge. It has none of the descriptions.
"""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from control_plane import ControlPlane
from kubernetes_programs import find_program

Json = dict[str, Any]

EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"]
SCALARS = {"Quantity": "quantity", "IntOrString": "intOrString", "Time": "time", "MicroTime": "time"}
TRAITS = {
    "x-kubernetes-list-type": "list",
    "x-kubernetes-list-map-keys": "keys",
    "x-kubernetes-map-type": "map",
    "x-kubernetes-patch-merge-key": "patchKey",
    "x-kubernetes-patch-strategy": "patch",
    "enum": "enum",
}


def short(name: str) -> str:
    return ".".join(name.split(".")[-3:])


def type_of(schema: Json, definitions: Json) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return short(name) if "properties" in definitions[name] else SCALARS.get(name.rpartition(".")[2], "any")
    if "items" in schema:
        return "[]" + type_of(schema["items"], definitions)
    if "additionalProperties" in schema:
        return "{}" + type_of(schema["additionalProperties"], definitions)
    return str(schema["format"] if schema.get("format") in ("int32", "int64", "byte") else schema["type"])


def traits_of(schema: Json) -> list[str]:
    found = {word: schema[key] for key, word in TRAITS.items() if key in schema and (word, schema[key]) != ("list", "atomic")}
    return [f"{word}={','.join(value) if isinstance(value, list) else value}" for word, value in found.items()]


def lines_of(openapi: Json) -> Iterator[str]:
    definitions = openapi["definitions"]
    yield f"# Made by scripts/openapi_table.py from Kubernetes {openapi['info']['version']} (Apache-2.0). Do not edit."
    for name, schema in sorted(definitions.items()):
        if "properties" not in schema:
            continue
        yield " ".join(["type", short(name), *traits_of(schema)])
        for field, part in sorted(schema["properties"].items()):
            required = ["required"] * (field in schema.get("required", []))
            yield " ".join(["", field, type_of(part, definitions), *traits_of(part), *required])
    for path, operations in sorted(openapi["paths"].items()):
        if "post" not in operations or "{name}" in path:
            continue
        kind = operations["post"]["x-kubernetes-group-version-kind"]
        body = next(each["schema"] for each in operations["post"]["parameters"] if each.get("in") == "body")
        api_version = f"{kind['group']}/{kind['version']}".lstrip("/")
        scope = "Namespaced" if "{namespace}" in path else "Cluster"
        yield f"kind {api_version} {kind['kind']} {path.rpartition('/')[2]} {scope} {type_of(body, definitions)}"


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="berth-") as folder, ControlPlane(Path(folder), EVERY_API) as plane:
        command = [find_program("kubectl"), "--kubeconfig", str(plane.kubeconfig()), "get", "--raw", "/openapi/v2"]
        openapi = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    print("\n".join(lines_of(openapi)))


if __name__ == "__main__":
    main()
