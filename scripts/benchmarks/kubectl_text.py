"""Prints objects as `kubectl get -o json` and `-o yaml` print the items of a List."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]

FOLD_AFTER = 80
# Text that YAML 1.1 would take for another type, and text that cannot stand unquoted.
TYPED = re.compile(r"|true|false|True|False|null|[-+]?\d+(\.\d+)?|\d{4}-\d\d-\d\dT.*")
AWKWARD = re.compile(r"""^[][{}*&!|>'"%@`#,]|^- |: | #|:$""")

HEAD = {"json": '{\n    "apiVersion": "v1",\n    "items": [\n', "yaml": "apiVersion: v1\nitems:\n", "documents": ""}
BETWEEN = {"json": ",\n", "yaml": "", "documents": "---\n"}
TAIL = {
    "json": '\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n',
    "yaml": 'kind: List\nmetadata:\n  resourceVersion: ""\n',
    "documents": "",
}


def item(obj: Object, form: str) -> str:
    if form == "json":
        return textwrap.indent(json.dumps(obj, indent=4, sort_keys=True), " " * 8)
    return "\n".join(_entries(obj if form == "documents" else [obj], "", 0)) + "\n"


def _entries(value: Object | list[Any], lead: str, indent: int) -> Iterator[str]:
    """lead is what the first line starts with in place of its indentation."""
    entries: list[tuple[Any, Any]] = sorted(value.items()) if isinstance(value, dict) else [(None, each) for each in value]
    for key, member in entries:
        start, lead = lead or " " * indent, ""
        start += "-" if key is None else f"{key}:"
        if not (isinstance(member, (dict, list)) and member):
            yield _scalar(member, start, indent + 2)
        elif key is None:
            yield from _entries(member, start + " ", indent + 2)
        else:
            yield start
            yield from _entries(member, "", indent + 2 * isinstance(member, dict))


def _scalar(value: Any, start: str, indent: int) -> str:
    if not isinstance(value, str) or TYPED.fullmatch(value):
        return f"{start} {json.dumps(value)}"
    if "\n" in value:
        return f"{start} |\n" + textwrap.indent(value.removesuffix("\n"), " " * indent)
    first, *words = ("'" + value.replace("'", "''") + "'" if AWKWARD.search(value) else value).split(" ")
    lines = [f"{start} {first}"]
    for word in words:
        if len(lines[-1]) > FOLD_AFTER:
            lines.append(" " * indent + word)
        else:
            lines[-1] += " " + word
    return "\n".join(lines)
