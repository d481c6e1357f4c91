"""cmake --install and the Debian package, from the build that BERTH is in."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from offline import BERTH, ROOT, berth

BUILD = Path(BERTH).parent
PROGRAMS = ["berth", "kubectl-berth", "kubectl_complete-berth"]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done
    return done.stdout


class Installing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="berth prefix ")))

    def check_prefix(self, prefix, zsh_folder):
        self.assertEqual(sorted(os.listdir(prefix / "bin")), PROGRAMS)
        self.assertEqual([path for path in prefix.rglob("*") if not path.resolve().is_relative_to(prefix.resolve()) or not path.exists()], [])
        share = prefix / "share"
        scripts = {"bash": "bash-completion/completions/berth", "fish": "fish/vendor_completions.d/berth.fish", "zsh": f"zsh/{zsh_folder}/_berth"}
        for shell, script in scripts.items():
            self.assertEqual((share / script).read_text(), berth("completion", shell).stdout)
        for installed, source in ("berth/schemas", "schemas"), ("doc/berth/docs", "docs"):
            self.assertEqual(sorted(os.listdir(share / installed)), sorted(os.listdir(ROOT / source)))
        for name in PROGRAMS:
            self.assertIn("berth check -f app.yaml", output_of("man", "-M", share / "man", name, env={"PATH": os.environ["PATH"]}))

        examples = share / "doc/berth/examples"
        self.assertIn("web", output_of(prefix / "bin/berth", "check", "-c", "snapshot.json", "-f", "web.yaml", cwd=examples))
        self.assertIn("Usage: kubectl berth explain", output_of(prefix / "bin/kubectl-berth", "explain", "--help"))
        self.assertEqual(output_of(prefix / "bin/kubectl_complete-berth", "explain", "-o", "j"), "json\n:4\n")

    def test_cmake_installs_under_a_prefix(self):
        # Naming the one component spares install_manifest.txt, which may tell of a real install.
        output_of("cmake", "--install", BUILD, "--prefix", self.folder, "--component", "Unspecified")
        self.check_prefix(self.folder, "site-functions")

    def test_the_package_holds_the_same_and_depends_on_its_libraries(self):
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder, umask=0o077)
        [package] = self.folder.glob("berth_*.deb")
        output_of("dpkg-deb", "--extract", package, self.folder / "root")
        self.assertEqual(os.listdir(self.folder / "root"), ["usr"])
        self.check_prefix(self.folder / "root/usr", "vendor-completions")
        owners = {tuple(line.split()[:2]) for line in output_of("dpkg-deb", "--contents", package).splitlines()}
        self.assertEqual(owners, {(mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx")})

        self.assertIn(f"berth {output_of('dpkg-deb', '--field', package, 'Version').strip()},", berth("version").stdout)
        depends = {each.split()[0] for each in output_of("dpkg-deb", "--field", package, "Depends").split(",")}
        libraries = [line.split()[1] for line in output_of("objdump", "--private-headers", BERTH).splitlines() if "NEEDED" in line]
        self.assertTrue(any("mimalloc" in each for each in libraries))
        for library in libraries:
            holders = {line.partition(":")[0] for line in output_of("dpkg-query", "--search", f"*/{library}").splitlines()}
            self.assertTrue(holders & depends, f"{library} is in {holders}, and the package depends on {depends}")
