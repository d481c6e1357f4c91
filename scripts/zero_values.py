#!/usr/bin/env python3
"""zero_values.py API APIMACHINERY prints src/api/schema/zero_values.txt, from checkouts of those two Kubernetes modules.

OpenAPI does not tell how Go writes a field that is empty, and a policy's has() sees that.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).parent.parent / "src/api/schema/openapi_table.txt"
SCALARS = {"string", "boolean", "int32", "int64", "number"}
STRUCT = re.compile(r"^type (\w+) struct \{$(.*?)^\}", re.M | re.S)
FIELD = re.compile(r'^\t(?:\w+\s+)?(\S+)\s+`.*?json:"([^"]*)"', re.M)

GoFields = dict[str, list[tuple[str, list[str]]]]


def go_fields(modules: list[Path]) -> GoFields:
    """The type and the JSON tag of each field, by a name such as core.v1.Container."""
    return {
        f"{path.parent.parent.name}.{path.parent.name}.{name}": [(kind, tag.split(",")) for kind, tag in FIELD.findall(body)]
        for module in modules
        for path in module.glob("**/v[12]/types.go")
        for name, body in STRUCT.findall(path.read_text())
    }


def flattened(fields: GoFields, name: str) -> Iterator[tuple[str, list[str]]]:
    for kind, tag in fields.get(name, []):
        yield from [(kind, tag)] if tag[0] else flattened(fields, f"{name.rpartition('.')[0]}.{kind}")


def word_for(go_type: str, options: list[str], schema_type: str) -> str | None:
    may_be_nil = go_type.startswith("*") or schema_type.startswith(("[]", "{}")) or schema_type in ("byte", "any", "time")
    if "omitzero" in options:
        return None
    if "omitempty" not in options:
        return "null" if may_be_nil else "always"
    if go_type.startswith("*"):
        return "kept" if schema_type in SCALARS else None
    return None if may_be_nil or schema_type in SCALARS else "always"


def main() -> None:
    fields = go_fields([Path(each) for each in sys.argv[1:]])
    print("# Made by scripts/zero_values.py from Kubernetes 1.34 (Apache-2.0). Do not edit.")
    for name, body in re.findall(r"^type (\S+).*\n((?: .*\n)*)", TABLE.read_text(), re.M):
        types = dict(line.split()[:2] for line in body.splitlines())
        words = {tag[0]: word_for(kind, tag[1:], types[tag[0]]) for kind, tag in flattened(fields, name) if tag[0] in types}
        if any(words.values()) and not name.endswith("List"):
            print(name, *(f"{field}={word}" for field, word in sorted(words.items()) if word))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main()
