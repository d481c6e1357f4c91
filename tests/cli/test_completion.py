"""What Tab does in the real shells."""

import os
import pty
import select
import subprocess
import tempfile
import termios
import tty
import unittest
from pathlib import Path

from help_pages import all_commands, flags_of, subcommands
from offline import BERTH, berth

PATIENCE_SECONDS = 120
# What is typed, and what Tab makes of it.
TYPED = {
    "berth expl": "berth explain",
    "berth config con": "berth config convert",
    "berth help sim": "berth help simulate",
    "berth completion z": "berth completion zsh",
    "berth simulate --dr": "berth simulate --drain",
    "berth check --strict -o sa": "berth check --strict -o sarif",
    "berth check --output=ju": "berth check --output=junit",
    "berth check --seed=1 --context a:b --stri": "berth check --seed=1 --context a:b --strict",
    "berth check -f man": "berth check -f manifest.yaml",
    "berth check --filename=man": "berth check --filename=manifest.yaml",
    "berth check -f two": r"berth check -f two\ words.yaml",
    "berth config show man": "berth config show manifest.yaml",
    "berth check -n man": "berth check -n man",
    "berth explain -o sa": "berth explain -o sa",
    "berth webhook --mode=enforce --mode ": "berth webhook --mode=enforce --mode",
    "berth check --fail-on p": "berth check --fail-on preemption",
    "./berth expl": "./berth explain",
}


def candidates(*words):
    *lines, directive = berth("__complete", *words).stdout.splitlines()
    return [line.partition("\t")[0] for line in lines], directive


class Candidates(unittest.TestCase):
    def test_they_are_the_commands_and_flags_of_help(self):
        for command in all_commands():
            with self.subTest(command):
                self.assertEqual(set(candidates(*command, "-")[0]), {"--help", *flags_of(*command)})
                if subcommands(*command):
                    self.assertEqual(candidates(*command, ""), (subcommands(*command), ":4"))

    def test_a_value_is_not_taken_for_a_flag(self):
        self.assertEqual(candidates("check", "-n", "-o", ""), ([], ":4"))

    def test_a_shell_must_be_named(self):
        for arguments in [], ["powershell"]:
            done = berth("completion", *arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertRegex(done.stderr, "bash.*zsh.*fish")


class Shells(unittest.TestCase):
    """In each shell, Ctrl-T is made to append the line to a file, clear it, and print a mark."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "berth").symlink_to(BERTH)
        for name in "manifest.yaml", "two words.yaml":
            (self.home / name).touch()

    def wait_for(self, terminal, mark):
        shown = b""
        while mark not in shown:
            self.assertTrue(select.select([terminal], [], [], PATIENCE_SECONDS)[0], shown)
            shown += os.read(terminal, 65536)

    def check(self, *shell):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        # Keys that come while the shell is busy must not wait for the end of a line.
        modes = termios.tcgetattr(theirs)
        modes[tty.LFLAG] &= ~termios.ICANON
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
        environment = {"PATH": f"{self.home}:{os.environ['PATH']}", "HOME": str(self.home), "TERM": "xterm", "LC_ALL": "C.UTF-8"}
        with subprocess.Popen(["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs, stderr=theirs, cwd=self.home, env=environment) as process:
            os.close(theirs)
            try:
                self.wait_for(ours, b"ready>")
                for typed in TYPED:
                    os.write(ours, f"{typed}\t\x14".encode())
                    self.wait_for(ours, b"noted!")
            finally:
                process.kill()
        self.assertEqual(dict(zip(TYPED, map(str.strip, (self.home / "lines").read_text().splitlines()), strict=True)), TYPED)

    def test_bash(self):
        (self.home / ".bashrc").write_text("""
            source <(berth completion bash)
            note() { printf '%s\\n' "$READLINE_LINE" >>lines; READLINE_LINE=; echo 'noted!'; }
            bind -x '"\\C-t": note'
            PS1='ready>'""")
        self.check("bash", "-i")

    def zsh(self, loading):
        (self.home / ".zshrc").write_text(f"""
            autoload -U compinit; {loading}
            note() {{ print -r -- $BUFFER >>lines; BUFFER=; echo 'noted!'; }}
            zle -N note; bindkey -e; bindkey '^T' note
            PS1='ready>'""")
        self.check("zsh", "--no-globalrcs", "-i")

    def test_zsh(self):
        self.zsh("compinit -u; source <(berth completion zsh)")

    def test_zsh_from_its_fpath(self):
        self.zsh("mkdir f; berth completion zsh >f/_berth; fpath=(~/f $fpath); compinit -u")

    def test_fish(self):
        """fish can be asked without a terminal, and gives every candidate for the last word."""
        environment = {"PATH": f"{self.home}:{os.environ['PATH']}", "HOME": str(self.home)}
        script = "berth completion fish | source; for line in $argv; echo (complete --escape -C $line | cut -f1 | string join ,); end"
        done = subprocess.run(["fish", "--no-config", "-c", script, *TYPED], cwd=self.home, env=environment, capture_output=True, text=True)
        self.assertEqual(done.stderr, "")
        for (typed, wanted), offered in zip(TYPED.items(), done.stdout.splitlines(), strict=True):
            with self.subTest(typed):
                before, _, word = typed.rpartition(" ")
                self.assertEqual(f"{before} {offered if offered and ',' not in offered else word}".strip(), wanted)
