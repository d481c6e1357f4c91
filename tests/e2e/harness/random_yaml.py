"""Writes random pods in a random mixture of YAML's styles, and now and then mistypes them."""

import json
from random import Random

# As they are written. The last of each list are not what the field takes.
TEXTS = ["web", "'no'", '"010"', "1.2.3", "2026-01-02", "0x", "1e", "nil", "tRue", "!!str 5", '"\\x41"', "!!binary d2Vi", "", "~"]
NOT_TEXTS = ["no", "N", "on", "010", "1e3", "1_0", "1.10", "[a]"]
KEYS = ["app", "tier", "1", "1.5", "yes", "Off", "0x10", "010", "'n'", "a.b/c"]
AMOUNTS = ["1", "0.25", ".5", "2.", "1e2", "5E-1", "010", "0x1F", "0b11", "1_000", "+3", "250m", "1.5Gi", "'1e3'", '" 2 "', "12M",
           "1.0001", "0", "", "null"]
NOT_AMOUNTS = ["512mb", "1 Gi", "1K", "yes", "''", "1:30", "1.2.3"]
TYPOS = ["", "", " ", "\t", "\n", ":", ",", "'", '"', "#", "-", "{", "]", "&", "*", "|", "\\", "{{ x }}"]

Tree = str | list["Tree"] | dict[str, "Tree"]


class RandomYaml:
    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.anchors: list[str] = []

    def file(self) -> bytes:
        text = self.rng.choice(["", "---\n", "# pods\n\n"])
        for index in range(self.rng.randint(1, 3)):
            self.anchors = []
            text += self.block(self.pod(f"pod-{index}"), 0) + self.rng.choice(["---\n", "--- # next\n", "---# next\n", "...\n---\n"])
        if self.rng.random() < 0.4:
            at = self.rng.randrange(len(text))
            text = text[:at] + self.rng.choice(TYPOS) + text[at + self.rng.randint(0, 1) :]
        text = text.replace("\n", self.rng.choice(["\n", "\r\n"]))
        return text.encode(self.rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))

    def pick(self, good: list[str], bad: list[str]) -> str:
        return self.rng.choice(bad if self.rng.random() < 0.015 else good)

    def labels(self) -> Tree:
        return {key: self.pick(TEXTS, NOT_TEXTS) for key in self.rng.sample(KEYS, self.rng.randint(0, 3))}

    def requests(self) -> Tree:
        """Now and then an alias to an earlier container's, or merged with them."""
        entries = [f"{name}: {self.pick(AMOUNTS, NOT_AMOUNTS)} " for name in self.rng.sample(["cpu", "memory"], self.rng.randint(1, 2))]
        if self.anchors and self.rng.random() < 0.3:
            return "*" + self.rng.choice(self.anchors)
        if self.anchors:
            merged = self.rng.choice([f"*{self.anchors[0]}", f"[*{self.anchors[-1]}, *{self.anchors[0]}]"])
            entries.insert(self.rng.randint(0, len(entries)), f"<<: {merged}")
        self.anchors.append(f"r{len(self.anchors)}")
        return f"&{self.anchors[-1]} {{{', '.join(entries)}}}"

    def pod(self, name: str) -> Tree:
        containers: list[Tree] = [
            {"name": f"c{index}", "image": "app", "resources": {"requests": self.requests()}} for index in range(self.rng.randint(1, 3))
        ]
        spec: Tree = {"nodeName": "a", "nodeSelector": self.labels(), "volumes": self.rng.choice(["", "null", "[]"]), "containers": containers}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": self.labels()}, "spec": spec}

    def flow(self, tree: Tree) -> str:
        if isinstance(tree, str):
            return tree + " "
        if isinstance(tree, list):
            return f"[{', '.join(map(self.flow, tree))}]"
        entries = (f"{self.rng.choice([key, json.dumps(key)]) if key not in KEYS else key}: {self.flow(value)}" for key, value in tree.items())
        return f"{{{', '.join(entries)}{self.rng.choice(['', ',']) if tree else ''}}}"

    def block(self, tree: Tree, indent: int) -> str:
        assert not isinstance(tree, str)
        entries = [("-", item) for item in tree] if isinstance(tree, list) else [(f"{key}:", value) for key, value in tree.items()]
        text = ""
        for lead, value in entries:
            end = self.rng.choice(["\n"] * 6 + [" # why\n", "\n\n", "  \n"])
            if isinstance(value, str) or not value or self.rng.random() < 0.2:
                text += f"{' ' * indent}{lead} {self.flow(value).rstrip()}{end}"
            else:
                deeper = self.rng.choice([0, 2] if isinstance(value, list) else [1, 2, 4])
                text += f"{' ' * indent}{lead}{end}{self.block(value, indent + deeper)}"
        return text
