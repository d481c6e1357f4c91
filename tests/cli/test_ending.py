"""A closed pipe, a full disk and Ctrl-C, for each command."""

import gzip
import json
import os
import pty
import random
import resource
import select
import signal
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from help_pages import all_commands, subcommands
from offline import BERTH, ROOT, node, zoned_nodes
from test_terminal import environment, read_all, start_slow_work

sys.path.append(str(ROOT / "scripts"))
from control_plane import ControlPlane, free_port

PATIENCE_SECONDS = 120
CLUSTER = ["-c", str(ROOT / "examples/snapshot.json")]
WEB = ["-f", str(ROOT / "examples/web.yaml")]
PRINTING = [
    ["--help"], ["help"], ["version"], ["completion", "bash"], ["check", *CLUSTER, *WEB], ["explain", *CLUSTER], ["simulate", *CLUSTER],
    ["capacity", *CLUSTER, *WEB], ["audit", *CLUSTER, "-o", "html"], ["snapshot", *CLUSTER], ["verify", "--list"], ["run", "--version"],
    ["config", "show"], ["config", "check", "policy.json"], ["config", "convert", "policy.json"], ["webhook", "--help"],
    ["shadow", "--help"], ["plan", *CLUSTER],
]


def heed_signals():
    """A shell has its background jobs ignore SIGINT, and these tests may run in one."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


class EndingTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heed_signals, **options}
        process = self.enterContext(subprocess.Popen([BERTH, *arguments], cwd=self.folder, env=environment(), **options))
        self.addCleanup(process.kill)
        return process

    def end_of(self, process):
        """The exit code, and berth's errors."""
        errors = process.communicate(timeout=PATIENCE_SECONDS)[1].decode()
        return process.returncode, [line for line in errors.splitlines() if line.startswith("berth: ") and "warning" not in line]

    def old_file(self, name):
        """It is alone in its folder."""
        file = Path(tempfile.mkdtemp(dir=self.folder), name)
        file.write_text("")
        return file


class Writing(EndingTest):
    def each_command_ends(self, errors, **options):
        (self.folder / "policy.json").write_text('{"apiVersion": "v1", "kind": "Policy"}')
        for arguments in PRINTING:
            with self.subTest(arguments[:2]):
                self.assertEqual(self.end_of(self.start(*arguments, **options)), (2, errors))

    def test_no_command_is_left_out(self):
        commands = [each for each in all_commands() if not subcommands(*each)]
        self.assertEqual([each for each in commands if not any(tuple(tried[: len(each)]) == each for tried in PRINTING)], [])

    def test_a_closed_pipe_is_no_answer_and_needs_no_words(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.each_command_ends([], stdout=writer)

    def test_a_full_disk_is_named(self):
        with open("/dev/full", "w") as full:
            self.each_command_ends(["berth: cannot write the output: No space left on device"], stdout=full)
        for command in ["snapshot", *CLUSTER], ["run", "--write-config-to"]:
            self.assertEqual(self.end_of(self.start(*command, "/dev/full")),
                             (2, ["berth: /dev/full: cannot write the output: No space left on device"]))

    def test_a_closed_standard_output_is_named(self):
        self.each_command_ends(["berth: cannot write the output: Bad file descriptor"], preexec_fn=lambda: os.close(1))

    def test_a_full_standard_error_changes_no_exit_code(self):
        with open("/dev/full", "w") as full:
            self.assertEqual(self.start("explain", "-c", "absent.yaml", stderr=full).wait(PATIENCE_SECONDS), 2)

    def test_a_file_that_cannot_be_written_whole_stays_as_it_was(self):
        for command in ["snapshot", *CLUSTER], ["run", "--write-config-to"]:
            with self.subTest(command[0]):
                file = self.old_file("out")
                process = self.start(*command, file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
                self.assertEqual(self.end_of(process), (2, [f"berth: {file}: cannot write the output: File too large"]))
                self.assertEqual((os.listdir(file.parent), file.read_text()), (["out"], ""))


class Interrupting(EndingTest):
    def interrupt_while_waiting(self, *arguments, number=signal.SIGINT, **options):
        """The signal comes once berth has called an API server that never answers."""
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(PATIENCE_SECONDS)
            (self.folder / "kubeconfig").write_text(json.dumps({
                "clusters": [{"name": "c", "cluster": {"server": f"http://127.0.0.1:{server.getsockname()[1]}"}}],
                "contexts": [{"name": "c", "context": {"cluster": "c"}}], "current-context": "c"}))
            process = self.start(*arguments, "--kubeconfig=kubeconfig", **options)
            with server.accept()[0]:
                process.send_signal(number)
                process.wait(PATIENCE_SECONDS)
        return process

    def test_a_command_dies_of_the_signal_with_nothing_printed_or_left(self):
        for command in ["check", *WEB], ["explain"], ["simulate"], ["capacity", *WEB], ["audit"], ["snapshot", "out.json"], ["verify"]:
            with self.subTest(command[0]):
                process = self.interrupt_while_waiting(*command)
                self.assertEqual((process.returncode, process.communicate(), os.listdir(self.folder)), (-signal.SIGINT, (b"", b""), ["kubeconfig"]))

    def test_for_the_servers_it_is_the_usual_way_to_stop(self):
        certificate, key = ControlPlane(self.folder).certificate("webhook", ca=None)
        # Other tests, which may run at the same time, take no port of this address.
        serving = [f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}", "--bind-address=127.0.0.2"]
        for command in ["run", "--secure-port=0", "--leader-elect=false"], ["webhook", *serving, f"--secure-port={free_port()}"]:
            with self.subTest(command[0]):
                self.assertEqual(self.end_of(self.interrupt_while_waiting(*command)), (0, []))

    def test_a_signal_that_was_ignored_stays_so(self):
        ours, theirs = pty.openpty()
        process = self.start("audit", "-c", "-", stdin=subprocess.PIPE, stderr=theirs, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        os.close(theirs)
        self.addCleanup(os.close, ours)
        start_slow_work(process, ours)
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(process.returncode, 0)

    def test_the_progress_line_is_wiped(self):
        ours, theirs = pty.openpty()
        process = self.start("audit", "-c", "-", stdin=subprocess.PIPE, stderr=theirs)
        os.close(theirs)
        start_slow_work(process, ours)
        process.send_signal(signal.SIGINT)
        self.assertRegex(read_all(ours), r"Reading objects: \d+\r\x1b\[K$")
        self.assertEqual(process.wait(), -signal.SIGINT)

    def test_colour_is_turned_off(self):
        # The report is more than a terminal holds unread, so berth is still printing.
        nodes = [{**each, "metadata": {"name": f"{'n' * 200}{index}"}} for index, each in enumerate(zoned_nodes(600, 1))]
        (self.folder / "cluster.json").write_text("\n".join(map(json.dumps, nodes)))
        ours, theirs = pty.openpty()
        process = self.start("audit", "--all", "-c", "cluster.json", stdout=theirs)
        os.close(theirs)
        select.select([ours], [], [], PATIENCE_SECONDS)
        process.send_signal(signal.SIGINT)
        self.assertTrue(read_all(ours).endswith("\x1b[0m"))
        self.assertEqual(process.wait(), -signal.SIGINT)

    def test_a_snapshot_that_is_being_written_leaves_no_part_behind(self):
        noise = random.Random(0)
        nodes = [node(f"n{index}", labels={f"l{label}": noise.randbytes(30).hex() for label in range(200)}) for index in range(200)]
        (self.folder / "cluster.json").write_text("\n".join(map(json.dumps, nodes)))
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with self.subTest(number.name):
                file = self.old_file("out.gz")
                process = self.start("snapshot", "-c", "cluster.json", file)
                while process.poll() is None and not is_being_replaced(file):
                    pass
                process.send_signal(number)
                # On a busy machine it may have finished first.
                self.assertIn(self.end_of(process), [(-number, []), (0, [])])
                self.assertEqual(os.listdir(file.parent), [file.name])
                if file.read_bytes() or process.returncode == 0:
                    self.assertEqual(len(json.loads(gzip.decompress(file.read_bytes()))["items"]), len(nodes) + 1)


def is_being_replaced(file):
    try:
        return any(each.stat().st_size for each in file.parent.iterdir() if each != file)
    except FileNotFoundError:
        return False
