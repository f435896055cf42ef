"""WebAssembly that clang has built: WASI and its sandbox, files as modules, limits, comparing and bundling."""

import os
import subprocess
import unittest
from base64 import b64encode

from command_line_test import TIERS, CommandTest

# Each argument is an action's name and its operands, and each action prints how it went.
SHELL = r"""
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int copy(FILE* file) {
  for (int c; file && (c = getc(file)) != EOF;) putchar(c);
  return file ? 0 : -1;
}
static int save(FILE* file, const char* text) { return file && fputs(text, file) >= 0 ? fclose(file) : -1; }
static int list(const char* path) {
  struct dirent** entries;
  int count = scandir(path, &entries, NULL, alphasort);
  if (count > 2) printf("%d entries to %s ", count, entries[count - 1]->d_name);
  return count;
}
static int sleep_and_look(void) {
  struct timespec before, after;
  clock_gettime(CLOCK_MONOTONIC, &before);
  usleep(2000);
  clock_gettime(CLOCK_MONOTONIC, &after);
  return (after.tv_sec - before.tv_sec) * 1000000000LL + after.tv_nsec - before.tv_nsec >= 2000000 ? 0 : -1;
}
static int fill_memory(void) {
  int megabytes = 0;
  for (char* volatile block; (block = malloc(1 << 20));) megabytes++;
  return printf("%s ", megabytes > 20 && megabytes < 64 ? "about half" : "unlimited");
}
__attribute__((noinline)) static int crash(void) { return *(volatile int*)-4; }

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    char *action = strtok(argv[i], " "), *a = strtok(NULL, " "), *b = strtok(NULL, " ");
    struct stat status;
#define IS(name) !strcmp(action, name)
    if (IS("exit")) exit(atoi(a));
    while (IS("spin")) __asm__ volatile("");
    int result = IS("cat") ? copy(a ? fopen(a, "r") : stdin) : IS("write") ? save(fopen(a, "w"), b)
        : IS("append") ? save(fopen(a, "a"), b) : IS("list") ? list(a) : IS("mkdir") ? mkdir(a, 0777)
        : IS("remove") ? remove(a) : IS("move") ? rename(a, b) : IS("symlink") ? symlink(a, b)
        : IS("link") ? link(a, b) : IS("stat") ? stat(a, &status) : IS("truncate") ? truncate(a, atoi(b))
        : IS("touch") ? utimensat(AT_FDCWD, a, (struct timespec[]){{5}, {5}}, 0)
        : IS("env") ? printf("%s ", getenv(a) ?: "unset") : IS("sleep") ? sleep_and_look()
        : IS("fill") ? fill_memory() : crash();
    puts(result >= 0 ? "ok" : errno == ENOTCAPABLE ? "refused" : strerror(errno));
  }
}
"""

AS_LIBRARY = "--target=wasm32", "-nostdlib", "-Wl,--no-entry"
LIBRARY = """
__attribute__((import_module("./factor.js"), import_name("factor"))) int factor(void);
__attribute__((export_name("scale"))) int scale(int n) { return n * factor(); }
"""

START_FROM_JAVASCRIPT = """
const wasi = new (require("node:wasi").WASI)({
  version: "preview1", args: ["shell", "cat /data/note", "env A", "exit 4"], env: { A: 1 },
  preopens: { "/data": "box" },
});
const compiled = new WebAssembly.Module(require("fs").readFileSync("shell.wasm"));
console.log(wasi.start(new WebAssembly.Instance(compiled, wasi.getImportObject())));
"""

START_FROM_LUA = """
local wasm = require "wasm"
local system = wasm.wasi {args = {"shell", "cat /data/note", "env A", "exit 4"}, env = {A = "1"},
                          dirs = {["/data"] = "box"}}
print(wasm.start(wasm.instantiate(wasm.load "shell.wasm", {wasi_snapshot_preview1 = system})))
"""


def compile_c(text: str, *flags: str) -> bytes:
    command = ["clang-19", "-O2", *flags, "-x", "c", "-", "-o", "-"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


class WasiTest(CommandTest):
    module: bytes

    @classmethod
    def setUpClass(cls) -> None:
        cls.module = compile_c(SHELL, "--target=wasm32-wasi")

    def setUp(self) -> None:
        super().setUp()
        self.write("shell.wasm", self.module)
        (self.folder / "box").mkdir()
        self.write("box/note", "inside ")
        self.write("secret", "outside ")

    def in_box(self, *actions: str, flag: str = "--jit=on") -> list[str]:
        return self.output_of(flag, "--wasi-dir=box::/data", "shell.wasm", *actions).splitlines()

    def test_files_in_a_granted_folder(self) -> None:
        for tier in TIERS:
            lines = self.in_box("mkdir /data/d", "write /data/d/a one", "append /data/d/a two",
                                "move /data/d/a /data/b",
                                "symlink ../b /data/d/l", "truncate /data/b 5", "cat /data/d/l", "remove /data/d",
                                "remove /data/d/l", "remove /data/d", "touch /data/b", "cat /data/none", flag=tier)
            self.assertEqual(lines, ["ok"] * 6 + ["onetwok", "Directory not empty", "ok", "ok", "ok",
                                                  "No such file or directory"])
            self.assertEqual((self.folder / "box/b").stat().st_mtime, 5)

    def test_a_long_listing_is_whole(self) -> None:
        for number in range(700):
            self.write(f"box/{number:060}", "")
        self.assertEqual(self.in_box("list /data"), ["703 entries to note ok"])

    def test_nothing_leads_out_of_it(self) -> None:
        os.symlink("../secret", self.folder / "box/relative")
        os.symlink(self.folder / "secret", self.folder / "box/absolute")
        os.symlink("..", self.folder / "box/up")
        outside = ["/data/../secret", "/data/relative", "/data/absolute", "/data/up/secret"]
        attempts = [form.format(path) for path in outside
                    for form in ("cat {}", "write {} x", "stat {}", "truncate {} 0", "touch {}")]
        attempts += [form.format(path) for path in ("/data/../secret", "/data/up/secret")
                     for form in ("remove {}", "move {} /data/x", "move /data/note {}", "link {} /data/x")]
        attempts += ["list /data/..", "list /data/up", "mkdir /data/up/new", "symlink note /data/../new"]
        before = (self.folder / "secret").stat()
        self.assertEqual(dict(zip(attempts, self.in_box(*attempts))), dict.fromkeys(attempts, "refused"))
        self.assertEqual(self.in_box("symlink ../secret /data/own", "cat /data/own"), ["ok", "refused"])
        self.assertEqual((self.folder / "secret").stat(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["box", "secret", "shell.wasm"])

    def test_nothing_is_granted_by_default(self) -> None:
        lines = self.output_of("shell.wasm", "cat secret", "env A", "cat", "sleep", text="in ", environment={"A": "1"})
        self.assertEqual(lines.splitlines(), ["refused", "unset ok", "in ok", "ok"])
        lines = self.output_of("--wasi-env=A", "--wasi-env=B=2", "shell.wasm", "env A", "env B", environment={"A": "1"})
        self.assertEqual(lines.splitlines(), ["1 ok", "2 ok"])

    def test_how_it_ends(self) -> None:
        self.assertEqual(self.run_weft("shell.wasm", "exit 42").returncode, 42)
        self.assertIn("crash", self.assert_fails(["shell.wasm", "crash"], "out of bounds").stderr)
        for tier in TIERS:
            self.assert_fails([tier, "--max-time=0.3", "shell.wasm", "spin"], "--max-time")
        self.assertEqual(self.output_of("--max-heap=64M", "shell.wasm", "fill"), "about half ok\n")

    def test_bad_input(self) -> None:
        self.assert_fails(["--wasi-dir=none", "shell.wasm"], "cannot open the folder none")
        self.assert_fails(["--wasi-dir=box", "-e", "print(1)"], "options for a .wasm program", 2)
        self.assert_fails(["none.wasm"], "cannot open none.wasm")
        self.assert_fails([self.write("cut.wasm", self.module[:3000])], "cannot compile cut.wasm")
        self.assert_fails([self.write("empty.wasm", self.module[:8])], "exports no _start")
        self.assert_fails(["--coverage", "shell.wasm"], "not a .wasm program", 2)
        own = "a_module_with_a_long_name_that_imports_itself.wasm"
        self.write(own, compile_c(LIBRARY.replace("factor.js", own), *AS_LIBRARY))
        self.assert_fails(["-e", f"require 'wasm:./{own}'"], f"{own}: its imports lead back to it")

    def test_node_refuses_an_argument_that_is_no_number(self) -> None:
        text = """const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
            wasi.finalizeBindings({ exports: {} }, { memory: new WebAssembly.Memory({ initial: 1 }) });
            console.log(wasi.wasiImport.fd_close("a"), wasi.wasiImport.fd_close(0));"""
        self.assertEqual(self.output_of(self.write("close.js", text)), "28 0\n")

    def test_a_data_url_is_a_module(self) -> None:
        library = compile_c('__attribute__((export_name("six"))) int six(void) { return 6; }', *AS_LIBRARY)
        text = f"import {{ six }} from 'data:application/wasm;base64,{b64encode(library).decode()}'; console.log(six())"
        self.assertEqual(self.output_of(self.write("data.mjs", text)), "6\n")

    def test_code_from_a_header_has_the_line_of_its_call(self) -> None:
        header = self.write("share.h", "static inline int share(int parts) {\n  return 100 / parts;\n}\n")
        text = f"""#include "{self.folder / header}"
            int main(int count, char** words) {{
              volatile int sum = count;
              return share(count - 1);
            }}"""
        self.assert_fails([self.write("share.wasm", compile_c(text, "--target=wasm32-wasi", "-g"))], ":4: divide by")

    def test_either_language_can_start_it(self) -> None:
        for name, text in ("start.js", START_FROM_JAVASCRIPT), ("start.lua", START_FROM_LUA):
            self.assertEqual(self.output_of(self.write(name, text)), "inside ok\n1 ok\n4\n")

    def test_compare_sees_its_files(self) -> None:
        result = self.run_weft("--compare=1", "--wasi-dir=box::/", "shell.wasm", "write /a text", "move /a /b")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("Files compared: box/b.", result.stderr)

    def test_it_can_be_bundled(self) -> None:
        self.output_of("--bundle=shell", "--wasi-dir=box", "shell.wasm")
        (self.folder / "shell.wasm").unlink()
        self.assertEqual(self.run_weft("cat box/note", program="./shell").stdout, "inside ok\n")

    def test_a_file_is_a_module_in_both_languages_and_in_a_bundle(self) -> None:
        library = compile_c(LIBRARY, *AS_LIBRARY)
        for name, text in [("a.mjs", "import { scale } from './scale.wasm'; console.log(scale(6))"),
                           ("b.cjs", "console.log(require('./scale.wasm').scale(6))"),
                           ("c.lua", "require 'wasm' print(require('wasm:./scale.wasm').scale(6))")]:
            sources = [self.write(name, text), self.write("scale.wasm", library),
                       self.write("factor.js", "exports.factor = () => 7")]
            self.assertEqual(self.output_of(name), "42\n")
            self.output_of("--bundle=program", name)
            for source in sources:
                (self.folder / source).unlink()
            self.assertEqual(self.run_weft(program="./program").stdout, "42\n")


if __name__ == "__main__":
    unittest.main()
