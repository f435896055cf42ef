"""weft as it is installed, from its Debian package and by `cmake --install`.

It packs the build that WEFT is in. If CLONE names a git URL, it builds a clone of that instead, and deletes the clone
before it tries either installation.
"""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = "share/doc/weft/examples/embed"
EXAMPLE_OUTPUT = """\
12 x tea: 41.00
failed: we sell only tea
failed: nosy.lua:1: io.open needs WEFT_GRANT_FILES, which the host has not granted
failed: the time limit of 0.1 s has run out
"""
MIXED_PROGRAM = """
local square = require "js:./square.js"
local function sum_squares(count)
  local sum = 0
  for n = 1, count do sum = sum + square(n % 10) end
  return sum
end
while require("weft").stats().jit.optimized_functions == 0 do sum_squares(1000) end
print(sum_squares(1000))
"""


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    return result.stdout


class PackageTest(unittest.TestCase):
    folder: Path
    package: Path
    prefixes: list[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        clone = cls.folder / "clone"
        if url := os.environ.get("CLONE"):
            output_of("git", "clone", url, clone)
            output_of(clone / "do", "build")
        build = clone / "build" if url else Path(os.environ["WEFT"]).resolve().parent
        sooner = [] if url else ["-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"]
        output_of("cpack", "-G", "DEB", "-B", cls.folder, *sooner, folder=build)
        output_of("cmake", "--install", build, "--prefix", cls.folder / "before moving")
        (cls.folder / "before moving").rename(cls.folder / "installed")
        if url:
            shutil.rmtree(clone)
        [cls.package] = cls.folder.glob("weft_*.deb")
        output_of("dpkg-deb", "--extract", cls.package, cls.folder / "unpacked")
        cls.prefixes = [cls.folder / "unpacked/usr", cls.folder / "installed"]

    def test_a_mixed_program_is_optimized_and_profiled(self) -> None:
        (self.folder / "main.lua").write_text(MIXED_PROGRAM)
        (self.folder / "square.js").write_text("module.exports = function squareInJavaScript(n) { return n * n }")
        for prefix in self.prefixes:
            output = output_of(prefix / "bin/weft", "--max-time=120", "--profile=flames.html", "--stats=figures.json",
                               "main.lua", folder=self.folder)
            self.assertEqual(output, "28500\n")
            self.assertGreater(json.loads((self.folder / "figures.json").read_text())["jit"]["optimized_functions"], 0)
            self.assertRegex((self.folder / "flames.html").read_text(), "(?s)sum_squares.*squareInJavaScript")

    def test_only_the_libraries_depend_on_more_than_the_c_library(self) -> None:
        needed = re.findall(r"NEEDED.*\[(.*?)\.so", output_of("readelf", "--dynamic", self.prefixes[0] / "bin/weft"))
        self.assertEqual(set(needed) - {"libm", "ld-linux-x86-64"}, {"libc"})
        depends = re.findall(r"(\S+) \(", output_of("dpkg-deb", "--field", self.package, "Depends"))
        self.assertEqual(set(depends) - {"libedit2", "libuv1", "libzstd1"}, {"libc6"})

    def test_the_example_builds_with_pkg_config(self) -> None:
        for prefix in self.prefixes:
            [description] = prefix.glob("lib/**/pkgconfig/weft.pc")
            flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", description))
            host = self.folder / "host"
            output_of("clang-19", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", prefix / EXAMPLE / "host.c",
                      *flags, f"-Wl,-rpath,{description.parent.parent}", "-o", host)
            self.assertEqual(output_of(host), EXAMPLE_OUTPUT)

    def test_the_example_builds_with_find_package(self) -> None:
        for prefix in self.prefixes:
            build = self.folder / f"build-{prefix.name}"
            output_of("cmake", "-G", "Ninja", "-S", prefix / EXAMPLE, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}",
                      "-DCMAKE_C_COMPILER=clang-19")
            output_of("cmake", "--build", build)
            self.assertIn(str(prefix), output_of("ldd", build / "host"))
            self.assertEqual(output_of(build / "host"), EXAMPLE_OUTPUT)

    def test_the_library_exports_what_its_header_declares(self) -> None:
        prefix = self.prefixes[0]
        [library] = prefix.glob("lib/**/libweft.so.0")
        exported = re.findall(r" ([^\s@]+)@", output_of("nm", "--dynamic", "--defined-only", library))
        declared = re.findall(r"^WEFT_API .*? (weft_\w+)\(", (prefix / "include/weft.h").read_text(), re.M)
        self.assertEqual({name for name in exported if not name.startswith(("lua", "WEFT_"))}, set(declared))
        self.assertTrue((prefix / "include/weft.hpp").is_file())

    def test_the_stand_in_is_in_a_folder_of_its_own(self) -> None:
        for prefix in self.prefixes:
            self.assertEqual([path.parts[-3:] for path in prefix.rglob("liblua*.so*")],
                             [("weft", "lua5.4", "liblua5.4.so.0")])
        self.assertEqual([path.name for path in (self.folder / "unpacked").iterdir()], ["usr"])
        output_of("dpkg-deb", "--control", self.package, self.folder / "control")
        self.assertFalse((self.folder / "control/shlibs").exists())
        self.assertEqual([path.name for path in (self.folder / "control").iterdir()
                          if "lua5.4" in path.read_text()], ["md5sums"])

    def test_it_is_stripped_but_for_the_c_api(self) -> None:
        executable = self.prefixes[0] / "bin/weft"
        self.assertNotIn(".symtab", output_of("readelf", "--sections", executable))
        exported = [set(re.findall(r" T (lua\w+)", output_of("nm", "--dynamic", prefix / "bin/weft")))
                    for prefix in self.prefixes]
        self.assertIn("lua_pushinteger", exported[0])
        self.assertEqual(*exported)

    def test_each_linked_library_has_its_notice(self) -> None:
        rows = [row.split("|") for row in (ROOT / "third_party/README.md").read_text().splitlines()]
        packages = {name for row in rows if len(row) > 4 and "tests only" not in row[4]
                    for name in re.findall("`(.+?)`", row[2])}
        for prefix in self.prefixes:
            notices = list((prefix / "share/doc/weft/notices").iterdir())
            self.assertEqual({notice.name for notice in notices}, packages)
            for notice in notices:
                self.assertRegex(notice.read_text(), "(?i)licen[cs]e")

    def test_no_link_in_the_installed_manual_is_dead(self) -> None:
        for prefix in self.prefixes:
            links = [page.parent / link for page in (prefix / "share/doc/weft").rglob("*.md")
                     for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text())]
            self.assertGreater(len(links), 100)
            self.assertEqual([link for link in links if not link.exists()], [])

    def test_the_man_page_and_the_completions_have_each_option(self) -> None:
        for prefix, zsh_folder in zip(self.prefixes, ["vendor-completions", "site-functions"]):
            tables = (ROOT / "cli/command_line.cpp").read_text() + (ROOT / "vm/embed/settings.cpp").read_text()
            options = set(re.findall(r'^    \{"--([a-z-]+)"', tables, re.M))
            options -= set(re.findall("--([a-z-]+)", output_of(prefix / "bin/weft", "--help-dev")))
            self.assertIn("profile", options)
            share = prefix / "share"
            for text in [gzip.decompress((share / "man/man1/weft.1.gz").read_bytes()).decode().replace("\\-", "-"),
                         (share / "bash-completion/completions/weft").read_text(),
                         (share / "zsh" / zsh_folder / "_weft").read_text(),
                         (share / "fish/vendor_completions.d/weft.fish").read_text().replace(" -l ", " --")]:
                self.assertEqual(options - set(re.findall("--([a-z-]+)", text)), set(), text[:80])

    def test_bash_completes(self) -> None:
        script = 'source "$1"; COMP_LINE=$2 COMP_POINT=${#2}; _weft; echo "${COMPREPLY[@]}"'
        completions = self.prefixes[0] / "share/bash-completion/completions/weft"
        for line, expected in [("weft --pro", "--profile"), ("weft --jit=o", "on off"), ("weft app.l", "")]:
            self.assertEqual(output_of("bash", "-c", script, "bash", completions, line), expected + "\n")


if __name__ == "__main__":
    unittest.main()
