"""Each folder of src/ has a namespace of its name, and includes only the rooms that its room.h lists."""

import graphlib
import re
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SRC = ROOT / "src"
ROOMS = {room.name: set(re.findall(r"using namespace (\w+);", (room / "room.h").read_text())) for room in SRC.iterdir()}
FILES = [*SRC.rglob("*.h"), *SRC.rglob("*.cpp")]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)
MOST_FILES = 48


def room_of(file):
    return file.relative_to(SRC).parts[0]


def forbidden_includes(room, text):
    for bracket, header in INCLUDE.findall(text):
        folder = header.split("/")[0]
        if (bracket == '"' or folder in ROOMS) and (folder not in {room, *ROOMS[room]} or ".." in header):
            yield header


def reach(room):
    return ROOMS[room].union(*map(reach, ROOMS[room]))


class Rooms(unittest.TestCase):
    def test_a_room_includes_only_those_on_its_list(self):
        self.assertTrue(FILES)
        faults = [
            f"{file.relative_to(ROOT)} includes {header}"
            for file in FILES
            for header in forbidden_includes(room_of(file), file.read_text())
        ]
        self.assertEqual(faults, [])

    def test_the_lists_have_no_cycle(self):
        self.assertEqual(set(graphlib.TopologicalSorter(ROOMS).static_order()), set(ROOMS))

    def test_the_live_scheduler_reaches_no_offline_room(self):
        self.assertEqual(reach("live") & {"analysis", "simulation", "report", "verify", "load"}, set())

    def test_the_architecture_page_has_the_same_lists(self):
        rows = re.findall(r"^\| `(\w+)/`[^|]*\|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
        documented = {room: set(ROOMS) - {room} if uses.strip() == "any" else set(re.findall(r"`(\w+)`", uses)) for room, uses in rows}
        shared = {"base", "api"}
        self.assertEqual({room: uses - shared for room, uses in documented.items()}, {room: uses - shared for room, uses in ROOMS.items()})

    def test_a_file_is_in_its_room_s_namespace(self):
        strays = [
            str(file.relative_to(ROOT))
            for file in FILES
            if re.findall(r"^namespace (berth\S*) ", file.read_text(), re.MULTILINE)[-1:] not in ([], [f"berth::{room_of(file)}"])
        ]
        self.assertEqual(strays, [])

    def test_a_large_folder_has_sub_folders(self):
        sizes = Counter(str(file.parent.relative_to(ROOT)) for file in FILES)
        self.assertEqual({folder: size for folder, size in sizes.items() if size > MOST_FILES}, {})

    def test_a_forbidden_room_is_noticed_however_it_is_spelt(self):
        for line in ['"live/queue.h"', "<live/queue.h>", '"../live/queue.h"', '"base/../live/queue.h"', '"input/objects.h"']:
            with self.subTest(line):
                self.assertEqual(list(forbidden_includes("engine", f"#include {line}")), [line[1:-1]])

    def test_listed_rooms_and_libraries_are_allowed(self):
        text = '#include <fmt/core.h>\n#include "api/object.h"\n#include "engine/plugin.h"'
        self.assertEqual(list(forbidden_includes("engine", text)), [])
