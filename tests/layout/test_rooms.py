"""A folder of src/ includes only itself and the folders above it in the table of docs/architecture.md."""

import re
import unittest
from pathlib import Path

SRC = Path(__file__).resolve().parents[2] / "src"
ROOMS = """base api input client cluster admission engine plugins
           config analysis verify report server live webhook cli""".split()
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def forbidden_includes(room, text):
    allowed = ROOMS[: ROOMS.index(room) + 1]
    for bracket, header in INCLUDE.findall(text):
        folder = header.split("/")[0]
        if (bracket == '"' or folder in ROOMS) and (folder not in allowed or ".." in header):
            yield header


class Rooms(unittest.TestCase):
    def test_every_folder_is_in_the_table(self):
        self.assertEqual({entry.name for entry in SRC.iterdir()} - set(ROOMS), set())

    def test_a_folder_includes_only_folders_above_it(self):
        files = [*SRC.rglob("*.h"), *SRC.rglob("*.cpp")]
        self.assertTrue(files)
        faults = [
            f"src/{file.relative_to(SRC)} includes {header}"
            for file in files
            for header in forbidden_includes(file.relative_to(SRC).parts[0], file.read_text())
        ]
        self.assertEqual(faults, [])

    def test_a_lower_folder_is_noticed_however_it_is_spelt(self):
        for line in ['"live/queue.h"', "<live/queue.h>", '"../live/queue.h"', '"base/../live/queue.h"']:
            with self.subTest(line):
                self.assertEqual(list(forbidden_includes("engine", f"#include {line}")), [line[1:-1]])

    def test_higher_folders_and_libraries_are_allowed(self):
        text = '#include <fmt/core.h>\n#include "api/core/pod.h"\n#include "engine/plugin.h"'
        self.assertEqual(list(forbidden_includes("engine", text)), [])
