"""One manifest as people save it, and as they spoil it. tests/e2e/test_kubectl_reads.py has kubectl judge each form."""

import json
from typing import Any, NamedTuple

WEB = """\
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
spec:
  containers:
  - name: app
    image: app:1
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
"""
DB = WEB.replace("web", "db")
CLEAN = WEB + "---\n" + DB


def as_object(name: str) -> dict[str, Any]:
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "500m", "memory": "1Gi"}}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": {"app": name}}, "spec": {"containers": [container]}}


WEB_JSON, DB_JSON = (json.dumps(as_object(name), indent=2) + "\n" for name in ("web", "db"))
LIST_JSON = '{"apiVersion": "v1", "items": [\n' + WEB_JSON + ",\n" + DB_JSON + '], "kind": "List"}\n'


def as_list(*documents: str) -> str:
    items = "".join("- " + each.replace("\n", "\n  ").rstrip(" ") for each in documents)
    return f"apiVersion: v1\nitems:\n{items}kind: List\nmetadata: {{}}\n"


def with_args(args: str) -> str:
    return f"{WEB}    args: {args}\n---\n{DB}"


def as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode()


# Each means what CLEAN means.
ACCEPTED: dict[str, str | bytes] = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRLF twice": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": WEB.replace("\n", "\r\n") + "---\n" + DB,
    "a List with CR": as_list(WEB, DB).replace("\n", "\r"),
    "a List with CRLF": as_list(WEB, DB).replace("\n", "\r\n"),
    "no last line break": CLEAN.rstrip(),
    "spaces at the ends of lines": CLEAN.replace("\n", "  \n"),
    "a BOM": "\ufeff" + CLEAN,
    "a BOM in each document": f"\ufeff{WEB}---\n\ufeff{DB}",
    "a BOM before JSON": "\ufeff" + LIST_JSON,
    "UTF-16 from PowerShell": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "JSON in UTF-16": ("\ufeff" + LIST_JSON.replace("\n", "\r\n")).encode("utf-16-le"),
    "Latin-1 in a comment": ("# café\n" + CLEAN).encode("latin-1"),
    "comments": "# één\n" + CLEAN.replace("\n", " # why: {{ not }}\n      # more\n"),
    "a comment right after ---": WEB + "---# Source: db.yaml\n" + DB,
    "empty documents": f"---\n---\n# nothing\n---\n{WEB}...\n---\nnull\n---\n\n---\n{DB}---\n",
    "anchors": as_list(WEB.replace("spec:", "spec: &spec"), DB[: DB.index("spec:")] + "spec: *spec\n"),
    "merge keys": as_list(WEB.replace("requests:", "requests: &base"), DB.replace("cpu: 500m", "<<: [*base, {cpu: 9}]")),
    "a whole object merged": "<<: {kind: Pod, metadata: {name: base}}\n" + CLEAN,
    "a key after a merge": CLEAN.replace("cpu: 500m", "<<: {cpu: 9}\n        cpu: 500m"),
    "a key twice": CLEAN.replace("cpu: 500m", "cpu: 9\n        cpu: 500m"),
    "null for a list or a map": CLEAN.replace("spec:\n", "status:\nspec:\n  tolerations: null\n  volumes:\n  nodeSelector: ~\n"),
    "entries with no value": CLEAN.replace("    resources:\n", "    resources:\n      limits:\n        memory:\n")
                                  .replace("spec:\n", "spec:\n  nodeSelector:\n    zone:\n"),
    "numbers as quantities": CLEAN.replace("500m", "0.5").replace("1Gi", "1073741824"),
    "other spellings of numbers": CLEAN.replace("500m", "5e-1").replace("1Gi", "0x4000_0000"),
    "spaces around a quantity": CLEAN.replace("500m", '" .5 "').replace("1Gi", "1Gi\u00a0"),
    "tags": CLEAN.replace("500m", "!!float 0.5").replace("1Gi", "!!str 1073741824"),
    "all indented": "".join("  " + line if line != "---\n" else line for line in CLEAN.splitlines(keepends=True)),
    "a tab after a colon": CLEAN.replace(": ", ":\t"),
    "an escaped apostrophe": with_args('["it\\\'s"]'),
    "a colon before a bracket": with_args("[http:, ftp:]"),
    "JSON": LIST_JSON,
    "JSON indented with tabs": LIST_JSON.replace("  ", "\t"),
    "concatenated JSON": WEB_JSON.rstrip() + DB_JSON,
    "JSON lines": "".join(json.dumps(as_object(name)) + "\n" for name in ("web", "db")),
    "null between JSON objects": WEB_JSON + "null\n" + DB_JSON,
    "JSON, then YAML": WEB_JSON + "---\n" + DB,
    "YAML, then JSON": WEB + "---\n" + DB_JSON,
    "a comma after the last item": LIST_JSON.replace('], "kind"', ',], "kind"'),
    "a comma inside an item": LIST_JSON.replace('"app": "db"', '"app": "db",'),
    "a comma at the end of a List": LIST_JSON.replace('"List"', '"List",'),
    "a comment among JSON items": LIST_JSON.replace('], "kind"', '# no more\n], "kind"'),
}


class Spoilt(NamedTuple):
    content: str | bytes
    line: int
    message: str  # a regular expression for the cause and the remedy


TEMPLATE = "template that has not been rendered"
CUT = "cut short"
TABLE = "table.* -o json or -o yaml"

REFUSED: dict[str, Spoilt] = {
    "a tab": Spoilt(WEB.replace("  name: web", "\tname: web"), 4, "indent with spaces, not tabs"),
    "a tab, with CR": Spoilt(WEB.replace("  name: web", "\tname: web").replace("\n", "\r"), 4, "spaces, not tabs"),
    "a tab, in UTF-16": Spoilt(WEB.replace("- name", "-\tname").replace("\n", "\r\n").encode("utf-16"), 9, "spaces, not tabs"),
    "no-break spaces": Spoilt(WEB.replace(" " * 8, "\u00a0" * 8), 13, "invisible character; replace the no-break spaces"),
    "a zero-width space": Spoilt("\u200b" + WEB, 1, "remove the zero-width spaces"),
    "512mb": Spoilt(WEB.replace("1Gi", "512mb"), 14, r'requests\[memory\]: "512mb" is not a quantity.* did you mean 512Mi\?'),
    "1 GB": Spoilt(WEB.replace("1Gi", "1 GB"), 14, r"did you mean 1Gi\?"),
    "0,5": Spoilt(WEB.replace("500m", "0,5"), 13, r'"0,5" is not a quantity.* did you mean 0\.5\?'),
    "1,024Mi": Spoilt(WEB.replace("1Gi", "1,024Mi"), 14, r"did you mean 1024Mi or 1\.024Mi\?"),
    "2 cores": Spoilt(WEB.replace("500m", "2 cores"), 13, r"did you mean 2\?"),
    "an empty quantity": Spoilt(WEB.replace("500m", '""'), 13, "give an amount, or leave it out"),
    "a line break in a quantity": Spoilt(WEB.replace("500m", '"1\\n"'), 13, r"did you mean 1\?"),
    "512mb in JSON": Spoilt(LIST_JSON.replace("1Gi", "512mb"), 19, r"did you mean 512Mi\?"),
    "{{ }} for a value": Spoilt(WEB.replace("app:1", "{{ .Values.image }}"), 10, TEMPLATE),
    "{{ }} in quotes": Spoilt(WEB.replace("500m", '"{{ .Values.cpu }}"'), 13, TEMPLATE),
    "{{ }} on its own line": Spoilt("{{- if .Values.web }}\n" + WEB + "{{- end }}\n", 1, TEMPLATE),
    "{% %}": Spoilt("{% if web %}\n" + WEB, 1, TEMPLATE),
    "${ }": Spoilt(WEB + "  priority: ${PRIORITY}\n", 15, "expected an integer.*" + TEMPLATE),
    "a table": Spoilt("NAME   READY   STATUS\nweb    1/1     Running\n", 1, TABLE),
    "a table of events": Spoilt("LAST SEEN   TYPE   MESSAGE\n1m   Warning   0/3 nodes are available: 3 full\n", 1, TABLE),
    "kubectl describe": Spoilt("Name:         web\nAnnotations:  a: b\n", 2, "kubectl describe.* -o yaml"),
    "an error message": Spoilt("Error from server (Forbidden): pods is forbidden: no\n", 1, "only its standard output"),
    "a warning before JSON": Spoilt("Warning: v1 is old\n" + WEB_JSON, 2, "only its standard output"),
    "the command before its output": Spoilt("$ kubectl get pod web -o yaml\n" + WEB, 1, "remove the line with the command"),
    "a web page": Spoilt("<!DOCTYPE html>\n<html></html>\n", 1, "download the raw file"),
    "backticks": Spoilt("```yaml\n" + WEB + "```\n", 1, "remove the lines of backticks"),
    "a merge conflict": Spoilt(WEB + "<<<<<<< HEAD\n  priority: 1\n=======\n>>>>>>> main\n", 15, "resolve the merge conflict"),
    "colours": Spoilt(WEB.replace("kind", "\x1b[36mkind\x1b[0m"), 2, "without the terminal's colours"),
    "UTF-16 with no BOM": Spoilt(WEB.encode("utf-16-le"), 1, "save all of it as UTF-8"),
    "UTF-16 appended to UTF-8": Spoilt(WEB.encode() + ("---\n" + DB).encode("utf-16-le"), 15, "save all of it as UTF-8"),
    "four dashes": Spoilt(WEB + "----\n" + DB, 15, "three plain dashes"),
    "cut in a key": Spoilt(WEB[: WEB.index("ory")], 14, CUT),
    "cut in quotes": Spoilt(WEB + '    args: ["a', 15, CUT),
    "cut in brackets": Spoilt(WEB + "    args: [a, b", 15, CUT),
    "cut before the containers": Spoilt(WEB[: WEB.index("\n  - name")], 7, "needs at least one container.*" + CUT),
    "a List cut in an item": Spoilt(as_list(WEB, DB[: DB.index("kind")]).partition("kind: List")[0], 1, CUT),
    "a List cut after an item": Spoilt(as_list(WEB, DB).partition("kind: List")[0], 1, CUT),
    "JSON cut in an item": Spoilt(LIST_JSON[: LIST_JSON.index('"db"')], 31, CUT),
    "JSON cut after an item": Spoilt(LIST_JSON[: LIST_JSON.index(',\n{')], 25, CUT),
    "// in JSON": Spoilt(WEB_JSON.replace('  "kind"', '  // a pod\n  "kind"'), 3, "remove the // comments"),
    "no comma between items": Spoilt(LIST_JSON.replace(",\n{", "{"), 26, "expected ',' or ']'"),
    "a JSON array": Spoilt(f"[{WEB_JSON}]", 1, "make them the items of a List"),
    "a number in quotes": Spoilt(WEB + '  priority: "0"\n', 15, "expected an integer.* remove the quotes"),
    "no for a label": Spoilt(WEB.replace("app: web", "app: no"), 6, "found a boolean; put it in quotes"),
    "true for an annotation": Spoilt(WEB.replace("labels:\n    app: web", "annotations:\n    scrape: true"), 6, r"annotations\[scrape\].* put it in quotes"),
    "a number for a variable": Spoilt(WEB + "    env:\n    - name: PIN\n      value: 8642\n", 17, r"env\[0\]\.value: expected a string, found a number; put it in quotes$"),
    "a number for an argument": Spoilt(with_args("[sleep, 60]"), 15, r"args\[1\].* put it in quotes"),
    "a number in a ConfigMap": Spoilt("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  port: 80\n", 5, r"data\[port\].* put it in quotes"),
    "a backslash in double quotes": Spoilt(with_args('["C:\\data"]'), 15, "double the backslash, or use single quotes"),
    "a value that starts with @": Spoilt(with_args("[@daily]"), 15, "quote a value that starts with @"),
    "an alias to another document": Spoilt(WEB.replace("cpu:", "cpu: &cpu") + "---\n" + DB.replace("500m", "*cpu"), 28, "no anchor before it"),
    "a wrong tag": Spoilt(WEB.replace("app: web", "app: !!int web"), 6, "remove the tag"),
}

# kubectl takes these, and silently drops one of the two pods.
LOSSY: dict[str, Spoilt] = {
    "no --- between objects": Spoilt(WEB + DB, 15, "a second object starts here; put --- before it"),
    "--- joined to a last line": Spoilt(WEB + "# end---\n" + DB, 16, "a second object starts here"),
    "an object after ...": Spoilt(WEB + "...\n" + DB, 16, "put --- between objects"),
    "concatenated JSON after a comment": Spoilt("# pods\n" + WEB_JSON + DB_JSON, 26, "put --- between objects"),
}
