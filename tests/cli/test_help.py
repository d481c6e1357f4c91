"""--help and the man page."""

import os
import re
import shlex
import subprocess
import unittest

from help_pages import all_commands, examples_of, flags_of, help_of
from offline import berth


class Help(unittest.TestCase):
    def test_every_command_is_listed_and_has_an_example_of_itself(self):
        commands = all_commands()
        self.assertLessEqual({("check",), ("run",), ("completion",), ("config", "convert")}, set(commands))
        for command in commands:
            with self.subTest(command):
                self.assertTrue(examples_of(*command))
                for example in examples_of(*command):
                    self.assertIn(" ".join(["berth", *command]), example)

    def test_the_flags_of_every_example_are_real(self):
        for example in {each for command in all_commands() for each in examples_of(*command)}:
            with self.subTest(example):
                words = shlex.split(re.search(r"berth ([^|>)]*)", example)[1])
                command = max((each for each in all_commands() if tuple(words[: len(each)]) == each), key=len)
                self.assertLessEqual({word.partition("=")[0] for word in words if re.match("-.", word)}, flags_of(*command))
                # The parser refuses a wrong choice or a missing value before it prints help.
                self.assertEqual(berth(*words, "--help").stdout, help_of(*command))
        self.assertEqual(berth("check", "-o", "pdf", "--help").returncode, 2)

    def test_all_but_examples_fits_80_columns(self):
        for command in all_commands():
            lines = [line for line in help_of(*command).splitlines() if line.strip() not in examples_of(*command)]
            self.assertEqual([line for line in lines if len(line) > 80], [])

    def test_help_is_also_a_command(self):
        self.assertEqual(berth("help").stdout, help_of())
        self.assertEqual(berth("help", "config", "show").stdout, berth("config", "show", "-h").stdout)
        self.assertIn("unknown command drop; see berth config --help", berth("help", "config", "drop").stderr)

    def test_no_command_is_no_answer(self):
        for command in (), ("config",):
            done = berth(*command)
            self.assertEqual((done.returncode, done.stdout, done.stderr), (2, "", help_of(*command)))

    def test_the_man_page_has_every_flag_and_example_ready_to_paste(self):
        shown = subprocess.run(["man", "--warnings=w", "--local-file", "-"], input=berth("help", "--man").stdout, capture_output=True,
                               text=True, env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "MANWIDTH": "100"})
        self.assertEqual((shown.returncode, shown.stderr), (0, ""))
        parts = re.split(r"(?m)^   (?=berth )", shown.stdout)
        for command, part in zip(all_commands(), parts, strict=True):
            with self.subTest(command):
                self.assertEqual([each for each in [*flags_of(*command), *examples_of(*command)] if each not in part], [])
