"""The manual's examples print what it shows, and its links and paths lead somewhere. CONTRIBUTING.md has the conventions."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from offline import BERTH, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
PROMPT = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.MULTILINE)
# An example can run nothing else, so it installs nothing and reaches no cluster.
PROGRAMS = ("bash", "cat", "cut", "grep", "gzip", "head", "iconv", "ls", "sed", "sort", "tail", "tar", "tr", "wc")
FOLDERS = ("deploy", "examples", "tests")
NOT_RUN = {"cluster", "system"}


def blocks(text):
    """The words after each opening fence, and the lines inside it."""
    for indent, words, body in FENCE.findall(text):
        yield words.split(), re.sub(f"(?m)^{indent}", "", body)


def argument(words, name):
    return next((word.partition("=")[2] for word in words if word.startswith(f"{name}=")), None)


def shows(shown, printed):
    """A line of "..." stands for any lines, and "..." within a line for any text in it."""
    lines = (
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


def wrong_examples(text):
    """Runs the page's console blocks in one new folder. Gives the command and output of each that prints something else."""
    with tempfile.TemporaryDirectory() as name:
        folder, programs = Path(name, "work"), Path(name, "bin")
        (folder / "scripts").mkdir(parents=True)
        programs.mkdir()
        for each in FOLDERS:
            (folder / each).symlink_to(ROOT / each)
        for each in PROGRAMS:
            (programs / each).symlink_to(shutil.which(each))
        for link in (programs / "berth", folder / "scripts/run"):
            link.symlink_to(BERTH)
        for words, body in blocks(text):
            if file := argument(words, "file"):
                (folder / file).write_text(body)
            if words[:1] != ["console"] or NOT_RUN.intersection(words):
                continue
            before, *parts = PROMPT.split(body)
            if before:
                yield before, "(a console block starts with a command)"
            here = folder
            for command, shown in zip(parts[::2], parts[1::2]):
                if re.fullmatch(r"cd \S+", command):
                    here /= command.removeprefix("cd ")
                    continue
                done = subprocess.run(["bash", "-c", command], cwd=here, env={"PATH": str(programs), "HOME": name}, text=True,
                                      stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                if not shows(shown, done.stdout):
                    yield command, done.stdout


def wrong_excerpts(text):
    for words, body in blocks(text):
        if source := argument(words, "from"):
            shown, code = (re.sub(r"(?m)^ +", "", each) for each in (f"...\n{body}...\n", (ROOT / source).read_text()))
            if not shows(shown, code):
                yield source


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text()))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page, text):
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if "://" not in link and not (target.exists() and (not anchor or anchor in anchors(target))):
            yield link


def missing_paths(text):
    for path in re.findall(r"`((?:deploy|docs|examples|scripts|src|tests)/[a-z0-9_./*-]*)[` ]", text):
        if not any(ROOT.glob(path.rstrip("/"))):
            yield path


class Manual(unittest.TestCase):
    def test_the_commands_shown_print_what_is_shown(self):
        self.assertTrue(any(words == ["console"] for words, _ in blocks((ROOT / "README.md").read_text())))
        for page in PAGES:
            for command, printed in wrong_examples(page.read_text()):
                with self.subTest(page.name):
                    self.fail(f"this is not what the page shows:\n$ {command}\n{printed}")

    def test_excerpts_are_what_their_files_say(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(list(wrong_excerpts(page.read_text())), [])

    def test_links_and_paths_lead_somewhere(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual([*broken_links(page, page.read_text()), *missing_paths(page.read_text())], [])


class Conventions(unittest.TestCase):
    def test_only_an_elision_hides_a_difference(self):
        for shown, matches in [
            ("a\nb c\nd\n", True), ("a\n...\n", True), ("a\n  ...\nd\n", True), ("a\nb ...\nd\n", True),
            ("a\nb c\n", False), ("a\n...\nc\n", False), ("a...d\n", False), ("a\nb.c\nd\n", False), ("", False),
        ]:
            self.assertEqual(shows(shown, "a\nb c\nd\n"), matches, shown)

    def test_a_wrong_example_is_noticed_unless_it_is_marked_as_not_run(self):
        page = "```text file=a.txt\none\n```\n1. Then:\n   ```console%s\n   $ cat a.txt\n   one\n   $ cat a.txt\n   two\n   ```\n"
        self.assertEqual(list(wrong_examples(page % "")), [("cat a.txt", "one\n")])
        self.assertEqual(list(wrong_examples(page % " cluster")), [])

    def test_a_stale_excerpt_is_noticed(self):
        page = "```yaml from=examples/web.yaml\nkind: Deployment\n...\nreplicas: %d\n```\n"
        self.assertEqual([list(wrong_excerpts(page % count)) for count in (4, 5)], [[], ["examples/web.yaml"]])

    def test_a_missing_page_heading_or_path_is_noticed(self):
        text = "[a](gone.md) [b](check.md#gone) [c](check.md#fixes) [d](#gone) `src/gone.h` `src/plugins/*.cpp`"
        self.assertEqual(list(broken_links(ROOT / "docs/audit.md", text)), ["gone.md", "check.md#gone", "#gone"])
        self.assertEqual(list(missing_paths(text)), ["src/gone.h"])
