"""Holds outputs to schemas/. Those allow any further field, so that berth can add some; these tests allow none."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"
# python3-jsonschema's own program, since the python3 on PATH may not be Debian's.
VALIDATOR = "/usr/bin/jsonschema"
LOADED = {path.name: json.loads(path.read_text()) for path in SCHEMAS.glob("*.schema.json")}


def violations(name: str, outputs: Sequence[Any]) -> str:
    """What the validator has against the schema as it is published, or against the outputs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [VALIDATOR, f"--base-uri={SCHEMAS.as_uri()}/", "--error-format={error.json_path}: {error.message}\n"]
        for index, output in enumerate(outputs):
            file = Path(folder, f"{index}.json")
            file.write_text(json.dumps(output))
            command.append(f"--instance={file}")
        done = subprocess.run([*command, SCHEMAS / f"{name}.schema.json"], capture_output=True, text=True, check=False)
    return f"exit {done.returncode}: {done.stderr}" if done.returncode else ""


def fields_in(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """Each field of the value, by its place in the schemas ("FILE#POINTER"), whether or not they describe it."""
    file, _, pointer = place.partition("#")
    schema = LOADED[file]
    for key in pointer.split("/")[1:]:
        schema = schema[int(key) if isinstance(schema, list) else key]
    if "$ref" in schema:
        other, _, target = schema["$ref"].partition("#")
        yield from fields_in(value, f"{other or file}#{target}")
    elif isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            step = f"prefixItems/{index}" if index < len(schema.get("prefixItems", [])) else "items"
            yield from fields_in(item, f"{place}/{step}")
    elif isinstance(value, dict) and "additionalProperties" in schema:
        for member in value.values():
            yield from fields_in(member, f"{place}/additionalProperties")
    elif isinstance(value, dict) and "properties" in schema:
        for key, member in value.items():
            yield f"{place}/properties/{key}", member
            if key in schema["properties"]:
                yield from fields_in(member, f"{place}/properties/{key}")


def fields_of(schema: Any, place: str) -> Iterator[str]:
    """The place of each field that the schema describes."""
    for key, part in schema.items():
        if place.endswith("/properties"):
            yield f"{place}/{key}"
        if isinstance(part, dict):
            yield from fields_of(part, f"{place}/{key}")


def described(name: str) -> set[str]:
    return set(fields_of(LOADED[f"{name}.schema.json"], f"{name}.schema.json#"))


def undescribed(name: str, outputs: Sequence[Any]) -> list[str]:
    known = {place for file, schema in LOADED.items() for place in fields_of(schema, f"{file}#")}
    return sorted({place for output in outputs for place, _ in fields_in(output, f"{name}.schema.json#")} - known)


def unexercised(name: str, outputs: Sequence[Any], parts_of: str | None = None) -> list[str]:
    """The names of the fields that no output gives a value: of this schema, or of one that it refers to."""
    filled = {place for output in outputs for place, value in fields_in(output, f"{name}.schema.json#") if value is not None}
    return sorted(place.rpartition("/")[2] for place in described(parts_of or name) - filled)


def hold_to_schema(name: str, outputs: Sequence[Any]) -> None:
    assert outputs
    if faults := violations(name, outputs) or undescribed(name, outputs):
        raise AssertionError(f"against schemas/{name}.schema.json: {faults}")
