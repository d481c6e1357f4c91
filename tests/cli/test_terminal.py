"""Colour, bars and progress appear on a terminal, and nowhere else."""

import json
import os
import pty
import re
import select
import subprocess
import unittest

from offline import BERTH, ROOT, node

CLUSTER = ["-c", str(ROOT / "examples/cluster.yaml")]
PODS = ["-f", str(ROOT / "examples/pods.yaml")]
COMMANDS = [["audit"], ["explain"], ["check", *PODS], ["simulate"], ["simulate", "--drain", "node-a"], ["capacity", *PODS]]
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def environment(**changes):
    return {**{name: value for name, value in os.environ.items() if name != "NO_COLOR"}, "TERM": "xterm", **changes}


def read_all(terminal):
    text = b""
    with open(terminal, "rb", buffering=0) as reader:
        try:
            while chunk := reader.read(65536):
                text += chunk
        except OSError:  # the other end was closed
            pass
    return text.decode().replace("\r\n", "\n")


def on_terminal(*arguments, **changes):
    ours, theirs = pty.openpty()
    with subprocess.Popen([BERTH, *arguments], stdout=theirs, stderr=subprocess.DEVNULL, env=environment(**changes)):
        os.close(theirs)
        return read_all(ours)


def start_slow_work(process, terminal):
    """Feeds nodes to the process until it shows its progress."""
    for _ in range(600):
        process.stdin.write((json.dumps(node("n0")) + " " * 200_000).encode())
        process.stdin.flush()
        if select.select([terminal], [], [], 0.1)[0]:
            break


class Terminal(unittest.TestCase):
    def test_only_a_terminal_that_wants_colour_gets_it(self):
        for command in COMMANDS:
            with self.subTest(command):
                piped = subprocess.run([BERTH, *command, *CLUSTER], capture_output=True, text=True, env=environment()).stdout
                self.assertTrue(piped.isascii() and "\x1b" not in piped)
                self.assertRegex(on_terminal(*command, *CLUSTER), COLOUR)
                self.assertEqual(on_terminal(*command, *CLUSTER, NO_COLOR="1"), piped)
                self.assertEqual(on_terminal(*command, *CLUSTER, TERM="dumb"), piped)
                self.assertNotIn("\x1b", on_terminal(*command, *CLUSTER, "-o", "json"))

    def test_bars_keep_the_columns_in_line(self):
        rows = [line for line in COLOUR.sub("", on_terminal("audit", *CLUSTER)).splitlines() if re.match(r"node-.  ", line)]
        self.assertIn("█", rows[0])
        self.assertEqual((len(rows), len({len(row) for row in rows})), (4, 1))

    def test_slow_work_shows_progress_and_then_wipes_it(self):
        ours, theirs = pty.openpty()
        with subprocess.Popen([BERTH, "audit", "-c", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=theirs,
                              env=environment()) as process:
            os.close(theirs)
            start_slow_work(process, ours)
            process.stdin.close()
            shown = read_all(ours)
        self.assertRegex(shown, r"\rReading objects: \d+")
        self.assertRegex(shown, r"\r +\r$")
