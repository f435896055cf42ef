"""--bundle. Each program is made in `source`, which is removed before the bundle runs."""

import filecmp
import json
import os
import resource
import shutil
import subprocess
import unittest
from collections.abc import Mapping
from pathlib import Path

from command_line_test import TIERS, WEFT, CommandTest
from saved_files_test import SOURCES, variants

APP = "/weft-bundle/app"


class BundleTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.source = self.folder / "source"
        self.bundle = self.folder / "program"

    def lay_out(self, files: Mapping[str, str], links: Mapping[str, str] | None = None) -> None:
        for name in [*files, *(links or {})]:
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self.source / name).write_bytes(text.encode())
        for name, target in (links or {}).items():
            (self.source / name).symlink_to(target)

    def attempt(self, *words: str, environment: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run([WEFT, *words], capture_output=True, text=True, cwd=self.source, env=environment or {},
                              stdin=subprocess.DEVNULL, timeout=120)

    def make(self, *words: str, keeps_source: bool = False, environment: dict[str, str] | None = None) -> str:
        """Gives the notes."""
        result = self.attempt(f"--bundle={self.bundle}", *words, environment=environment)
        self.assertEqual((result.returncode, result.stdout), (0, ""), result.stderr)
        if not keeps_source:
            shutil.rmtree(self.source)
        return result.stderr

    def refusal(self, *words: str, status: int = 1) -> str:
        result = self.attempt(f"--bundle={self.bundle}", *words)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertFalse(self.bundle.exists())
        return result.stderr

    def start(self, *words: str, environment: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        return self.run_weft(*words, program=str(self.bundle), environment=environment)

    def lines(self, *words: str, environment: dict[str, str] | None = None) -> list[str]:
        result = self.start(*words, environment=environment)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout.splitlines()


class ModulesTest(BundleTest):
    def test_javascript(self) -> None:
        exports = {".": {"import": "./as_import.mjs", "require": "./as_require.js"}, "./x/*": "./lib/*.js"}
        self.lay_out({
            "package.json": json.dumps({"type": "module", "imports": {"#own": "./own.js"}}),
            "bin/main.js": """
                import { createRequire as make } from "node:module";
                import own from "#own";
                import both from "both";
                import data from "../data.json" with { type: "json" };
                export * from "../star.js?query";
                const load = make(import.meta.url);
                class Lazy {
                  #field = load("both/x/deep");
                  static { console.log(load("../plain.cjs")); }
                  async get(fallback = load("both")) { return [this.#field, fallback, await import(`../late.js`)]; }
                }
                const [deep, required, late] = await new Lazy().get();
                console.log(own, both, data.n, deep, required, late.default, load("linked"), load("old/sub"));
                console.log(load.resolve("../notes.txt"), load("lua:helper").name, load("../file.lua"));
                // require("in a comment"), and 'require("in a string")'
                """,
            "own.js": "export default 'own'", "late.js": "export default 'late'", "star.js": "console.log('star')",
            "data.json": '{"n": 1}', "notes.txt": "require('no code')", "file.lua": "return require 'helper'.name",
            "helper.lua": "return {name = require 'js:./named.cjs'}", "named.cjs": "module.exports = 'crossed'",
            "plain.cjs": """
                (function (require) { if (!require) require("./a bundler's own"); })(1);
                module.exports = require(require("path").join(__dirname, "joined.cjs")) + require(1 ? "./a.cjs" : "fs")
                """,
            "joined.cjs": "module.exports = 'joined'", "a.cjs": "module.exports = '+a'",
            "node_modules/both/package.json": json.dumps({"exports": exports}),
            "node_modules/both/as_import.mjs": "export default 'imported'",
            "node_modules/both/as_require.js": "module.exports = 'required'",
            "node_modules/both/lib/deep.js": "module.exports = 'deep'",
            "node_modules/old/sub/package.json": '{"main": "../dist/sub"}',
            "node_modules/old/dist/sub.js": "module.exports = require('global')",
            "elsewhere/global.js": "export const name = 'global'; export { name as 'module.exports' }",
            "node_modules/.store/linked/node_modules/linked/index.js": "module.exports = require('peer')",
            "node_modules/.store/peer/index.js": "module.exports = __dirname",
        }, {"node_modules/linked": ".store/linked/node_modules/linked",
            "node_modules/.store/linked/node_modules/peer": "../../peer"})
        self.assertEqual(self.make("bin/main.js", environment={"NODE_PATH": "elsewhere"}), "")
        self.assertEqual(self.lines(), [
            "star", "joined+a", f"own imported 1 deep required late {APP}/node_modules/.store/peer global",
            f"{APP}/notes.txt crossed crossed"])

    def test_lua(self) -> None:
        names = ["a", "b", "c", "d", "e", "f", "g", "bin/beside", "lib/h", "vendor/i", "pack/part", "../rocks/rock"]
        self.lay_out({f"{name}.lua": f"return '{Path(name).name}'" for name in names} | {
            "pack/init.lua": "return require(... .. '.part')",
            "bin/main": """#!/usr/bin/env lua
                local function later() return require "i" end
                local here = arg[0]:match("(.*)/")
                package.path = here .. "/../lib/?.lua;" .. package.path
                package.path = ("%s;%s/../vendor/?.lua"):format(package.path, here)
                package.preload.own = function() return "own" end
                local need, name <const> = require, "f"
                print(require "a", require [[b]], _G.require('c'), select(2, pcall(require, "d")), need "e",
                      require(name), require(arg and "g" or "a"), require "h", later(), require "beside",
                      require "pack", require "rock", require "own", require "string" == string)
                print(package.searchpath("rock", package.path), arg[0])
                do local function require() end require "not the real one" end -- require "in a comment"
                """})
        self.assertEqual(self.make("bin/main", environment={"LUA_PATH": f"{self.folder}/rocks/?.lua;;"}), "")
        shutil.rmtree(self.folder / "rocks")
        self.assertEqual(self.lines(), ["\t".join("a b c d e f g h i beside part rock own true".split()),
                                        f"/weft-bundle/system{self.folder.resolve()}/rocks/rock.lua\t{APP}/bin/main"])

    def test_c_modules(self) -> None:
        self.lay_out({"main.lua": "require 'journaling'()"})
        shutil.copy(Path(os.environ["C_MODULES"]) / "journaling.so", self.source)
        self.assertRegex(self.make("main.lua"), r"^weft: note: journaling\.so needs (lib)?journal\.so, .*\n$")
        self.assertEqual(self.lines(), ["the library's handler: 1 entries", "the library's destructor"])

    def test_optional_parts_of_libraries(self) -> None:
        self.lay_out({"main.js": "console.log(require('library').name, require('lua:rock').name)",
                      "node_modules/library/index.js": "exports.name = 'library'; exports.f = () => require('extra')",
                      "../rocks/rock.lua": "return {name = 'rock', f = function() require 'more' end}"})
        notes = self.make("main.js", environment={"LUA_PATH": f"{self.folder}/rocks/?.lua"})
        self.assertIn("note: node_modules/library/index.js:1: cannot find module 'extra'", notes)
        self.assertIn("rock.lua:1: cannot find module 'more'", notes)
        self.assertEqual(self.lines(), ["library rock"])

    def test_computed_names(self) -> None:
        self.lay_out({"main.lua": "pcall(require, 'fast')\nprint((require('plugins.' .. ...)))",
                      "plugins/deep/one.lua": "return require 'shared'", "plugins/quick.lua": "require 'fast'",
                      "plugins/template.js": "<% no code %>", "plugins/.secret.lua": "require 'never read'",
                      "shared.lua": "return 'shared'"}, {"plugins/circle": "."})
        self.assertIn("main.lua:2: a module's name is computed", self.make("main.lua", keeps_source=True))
        self.assertRegex(self.make("--bundle-include=plugins/**", "main.lua"), r"template.js:1: .* bundled as data\n$")
        self.assertEqual(self.lines("deep.one"), ["shared"])
        self.assertIn("module 'plugins.two' not found", self.start("two").stderr)

    def test_missing_modules(self) -> None:
        self.lay_out({"main.mjs": "import './a.cjs';\nimport 'bare';\nimport 'lua:b';\nimport '/etc/x.js'",
                      "a.cjs": "\n\nfunction never() { try { require('one') } finally {} }\nrequire('./bad.cjs')",
                      "b.lua": "\nif false then require 'two' end", "bad.cjs": "\n\n\n)"})
        message = self.refusal("main.mjs")
        for part in ["main.mjs:2: cannot find module 'bare'", "a.cjs:3: cannot find module 'one'", "bad.cjs:4: ",
                     "b.lua:2: cannot find module 'two'", "main.mjs:4: cannot find module '/etc/x.js': an absolute",
                     "--bundle-exclude"]:
            self.assertIn(part, message)

    def test_guarded_and_excluded_modules(self) -> None:
        self.lay_out({"main.js": """
                          try { require("./optional") } catch (error) { console.log(error.code) }
                          import("absent").then(() => {}).catch(error => console.log(error.code));
                          if (process.env.DEBUG) require("debug-tools");
                          require("./guards.lua")""",
                      "optional.js": "require('absent')",
                      "guards.lua": "print((pcall(require, 'x')), (xpcall(require, type, 'y')),"
                                    "(pcall(function() require 'z' end)))"})
        self.make("--bundle-exclude=debug-*", "main.js")
        self.assertEqual(self.lines(), ["MODULE_NOT_FOUND", "false\tfalse\tfalse", "ERR_MODULE_NOT_FOUND"])

    def test_long_chains(self) -> None:
        self.lay_out({"main.lua": "local n = 0 print(require 'js:./sum.js'" + " + n" * 100_000 + ")",
                      "sum.js": "const n = 0; module.exports = require('./one.json')" + " + n" * 1_000,
                      "one.json": "1"})
        self.make("main.lua")
        self.assertEqual(self.lines(), ["1"])

    def test_saved_files_keep_names_and_lines(self) -> None:
        files = {name: text + "\nrequire 'lib'" if extension == ".lua" else text + "\nimport('./lib.json')"
                 for extension in SOURCES for name, text in variants(extension)}
        self.lay_out(files | {"lib.lua": "", "lib.json": "1",
                              "main.js": "".join(f"if (process.argv[2] === '{name}') require('./{name}');\n"
                                                 for name in files)})
        self.make("main.js")
        for name in files:
            result = self.start(name)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"{APP}/{name}:6", result.stderr)


class FilesTest(BundleTest):
    DATA = {"data/a.txt": "one\ntwo\n", "data/sub/b.lua": "return 'b'", "data/empty": ""}

    def test_fs(self) -> None:
        self.lay_out(self.DATA | {"main.mjs": """
            import fs from "fs"; import path from "path"; import assert from "assert"; import util from "util";
            const data = path.join(import.meta.dirname, "data"), a = data + "/a.txt", text = "one\\ntwo\\n";
            const same = assert.deepStrictEqual;
            same(fs.readFileSync(new URL("data/a.txt", import.meta.url), "utf8"), text);
            same(await util.promisify(fs.readFile)(data + "/sub/../link", "utf8"), text);
            same(await fs.promises.readFile(path.relative(".", a), "utf8"), text);
            same((await fs.createReadStream(a, { start: 4 }).toArray()).join(), "two\\n");
            same(fs.readFileSync(data + "/empty").length, 0);
            const file = await fs.promises.open(a);
            same([(await file.read(Buffer.alloc(2), 0, 2, 1)).buffer.toString(), (await file.stat()).size], ["ne", 8]);
            await file.close();
            same([fs.statSync(a).size, fs.statSync(data).isDirectory(), fs.lstatSync(data + "/link").isSymbolicLink()],
                 [8, true, true]);
            same([fs.realpathSync(data + "/link"), fs.readlinkSync(data + "/link")], [a, a]);
            same([fs.existsSync(a), fs.existsSync(a + "x")], [true, false]);
            same(fs.readdirSync(data, { recursive: true }).sort(), ["a.txt", "empty", "link", "sub", "sub/b.lua"]);
            const folders = [];
            for await (const entry of fs.opendirSync(data)) if (entry.isDirectory()) folders.push(entry.name);
            same(folders, ["sub"]);
            for (const [code, action] of [
              ["EROFS", () => fs.writeFileSync(a, "")], ["EROFS", () => fs.unlinkSync(a)],
              ["EROFS", () => fs.mkdirSync(data + "/x/y", { recursive: true })],
              ["ENOTDIR", () => fs.readdirSync(a)], ["ENOTDIR", () => fs.statSync(a + "/")],
              ["EISDIR", () => fs.readFileSync(data)], ["ENOENT", () => fs.openSync(data + "/x")],
            ]) assert.throws(action, { code });
            fs.cpSync(data, "copy", { recursive: true, dereference: true });
            """}, {"data/link": "a.txt"})
        self.make("--bundle-include=data", "main.mjs")
        self.assertEqual(self.lines(), [])
        self.assertEqual((self.folder / "copy/link").read_text(), self.DATA["data/a.txt"])

    def test_io(self) -> None:
        self.lay_out(self.DATA | {"main.lua": """
            local data = debug.getinfo(1, "S").source:match("@(.*/)") .. "data/"
            for line in io.lines(data .. "a.txt") do print(line) end
            print(io.open(data .. "a.txt"):seek("end"), dofile(data .. "sub/b.lua"), loadfile(data .. "sub/b.lua")())
            print(select(2, io.open(data .. "a.txt", "r+")), (io.open(data .. "empty")))"""})
        self.make("--bundle-include=**/*.txt", "--bundle-include=data/s?b/[ab].lua", "main.lua")
        self.assertEqual(self.lines(), ["one", "two", "8\tb\tb", f"{APP}/data/a.txt: Read-only file system\tnil"])

    def test_where_it_was_made_only_the_users_files_are_current(self) -> None:
        self.lay_out({"main.lua": "package.path = './?.lua'\n"
                                  "print(require 'lib', io.open('lib.lua'):read 'a', (require 'js:./read.js'))",
                      "lib.lua": "return 'old'", "read.js": "module.exports = require('fs').readdirSync('.').length"})
        self.make("main.lua", keeps_source=True)
        self.lay_out({"lib.lua": "return 'new'", "read.js": "broken(", "package.json": '{"type": "module"}'})
        result = subprocess.run([self.bundle], cwd=self.source, capture_output=True, text=True, timeout=120)
        self.assertEqual(result.stdout, "old\treturn 'new'\t4\n", result.stderr)


class RunningTest(BundleTest):
    def test_arguments_names_and_environment(self) -> None:
        self.lay_out({"main.lua": "print(arg[-2], arg[-1], require 'js:./argv.js', ...) os.exit(7)",
                      "argv.js": "module.exports = process.argv.slice(2).join()"})
        self.make("main.lua")
        environment = {"LUA_INIT": "error()", "NODE_OPTIONS": "--wrong", "WEFT_AS_NODE": WEFT}
        for name in "node", "lua", "mon café?":
            self.bundle = self.bundle.rename(self.folder / name)
            result = self.start("--help", "-e", "--", "", environment=environment)
            self.assertEqual((result.returncode, result.stdout),
                             (7, f"nil\t{self.bundle}\t--help,-e,--,\t--help\t-e\t--\t\n"))

    def test_each_tier(self) -> None:
        self.lay_out({"main.lua": "local f = require 'js:./f.js' hooks.optimize(f, 1) print(f(20), hooks.tier(f))",
                      "f.js": "module.exports = n => n * 2 + 2"})
        for option, tier in zip(TIERS, ["interpreted", "baseline", "optimized", "optimized"]):
            self.make(option, "--test-hooks", "main.lua", keeps_source=True)
            self.assertEqual(self.lines(), [f"42\t{tier}"])

    def test_stored_options_and_children(self) -> None:
        self.lay_out({"main": """#!/usr/bin/env node
            const { fork, execFileSync } = require("child_process");
            console.log(execFileSync(process.execPath, ["-p", "6 * 7"]).toString().trim());
            fork(require.resolve("./child"), ["word"]).on("message", message => console.log(message));""",
                      "child.js": """
            let full; try { Buffer.alloc(2e8) } catch { full = true }
            process.send([process.argv[2], require("chosen"), full].join(), () => process.disconnect())""",
                      "node_modules/chosen/package.json": '{"exports": {"mine": "./mine.js", "default": "./no.js"}}',
                      "node_modules/chosen/mine.js": "module.exports = 'mine'"})
        self.make("-C", "mine", "--max-heap=100M", "main")
        self.assertEqual(self.lines(), ["42", "word,mine,true"])

    def test_the_files_of_workers(self) -> None:
        self.lay_out({"main.mjs": """
            import { Worker } from "worker_threads";
            new Worker(new URL("second.cjs", import.meta.url));""",
                      "second.cjs": 'new (require("worker_threads").Worker)(__dirname + "/third.lua")',
                      "third.lua": "print 'third'"})
        self.make("main.mjs")
        self.assertEqual(self.lines(), ["third"])

    def test_attaching(self) -> None:
        self.lay_out({"main.lua": "print('ready') io.flush()\nfor turn = 1, math.huge do\n  LAST = turn\nend"})
        for option, answer in [("--jit=on", "=>    3    LAST = turn"), ("--no-attach", "was started with --no-attach")]:
            self.make(option, "--max-time=100", "main.lua", keeps_source=True)
            with subprocess.Popen([self.bundle], stdout=subprocess.PIPE) as program:
                self.addCleanup(program.kill)
                assert program.stdout is not None
                program.stdout.readline()
                result = self.run_weft(f"--attach={program.pid}", text="break main.lua:3\ncontinue\n")
                program.kill()
            self.assertIn(answer, result.stdout + result.stderr)
            self.assertNotIn("error", result.stdout + result.stderr)

    def test_damage(self) -> None:
        self.lay_out({"main.lua": "print(pcall(require, 'lib'))", "lib.lua": "return 'a text to damage'"})
        self.make("main.lua")
        start, size = os.path.getsize(WEFT), self.bundle.stat().st_size
        with self.bundle.open("rb") as file:
            file.seek(start)
            tail = file.read()
        for damaged, message in [(tail.replace(b"to damage", b"is broken"), f"{APP}/lib.lua has changed"),
                                 (tail.replace(b"main.lua", b"nain.lua"), "its list of files has changed"),
                                 (tail[:-1], f"has {size - 1} of its {size} bytes"), (b"", "truncated or stripped")]:
            os.truncate(self.bundle, start)
            with self.bundle.open("ab") as file:
                file.write(damaged)
            result = self.start()
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertRegex(result.stderr, f"^program: this bundle is damaged: .*{message}")


class OutputTest(BundleTest):
    def test_it_is_reproducible(self) -> None:
        for name in "source", "second":
            self.source = self.folder / name
            self.bundle = self.source / "program"
            self.lay_out({"main.lua": "require 'lib'", "lib.lua": "", "data/a": "a"})
            self.make("--bundle-include=**", "main.lua", keeps_source=True)
        self.make("--bundle-include=**", str(self.source / "main.lua"), keeps_source=True)
        self.assertTrue(filecmp.cmp(self.bundle, self.folder / "source/program", shallow=False))

    def test_inputs_are_never_overwritten(self) -> None:
        files = {"main.js": "require('./lib')", "lib.js": "", "package.json": "{}", "data.txt": "text"}
        self.lay_out(files, {"link": "lib.js"})
        for output in [*files, "link"]:
            result = self.attempt(f"--bundle={output}", "--bundle-include=*.txt", "main.js")
            self.assertEqual((result.returncode, result.stderr),
                             (1, f"weft: {output} is one of the files to bundle, and would be overwritten\n"))
        self.assertIn("not a regular file", self.attempt("--bundle=.", "main.js").stderr)
        self.assertIn("cannot write no/such: No such file", self.attempt("--bundle=no/such", "main.js").stderr)
        self.assertEqual({name: (self.source / name).read_text() for name in files}, files)

    def test_a_failed_write_leaves_the_old_output(self) -> None:
        self.lay_out({"main.lua": "", "old": "old"})
        result = subprocess.run([WEFT, "--bundle=old", "main.lua"], cwd=self.source, capture_output=True, text=True,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)))
        self.assertEqual((result.returncode, result.stderr), (1, "weft: cannot write old: File too large\n"))
        self.assertEqual({path.name: path.read_text() for path in self.source.iterdir()},
                         {"main.lua": "", "old": "old"})

    def test_wrong_usage(self) -> None:
        self.lay_out({"main.lua": ""})
        for option in "--profile", "--debug", "-i", "--compare", "--preload=main.lua", "-lx", "--version":
            self.assertIn("--bundle cannot be combined with", self.refusal(option, "main.lua", status=2))
        for line, message, status in [("", "needs a script", 2), ("-", "needs a script", 2),
                                      ("main.lua word", "takes nothing after the script", 2),
                                      ("--bundle=other main.lua", "only once", 2),
                                      ("absent.lua", "cannot open absent.lua", 1), (".", "not a regular file", 1),
                                      ("--bundle-include=*.txt main.lua", "*.txt matches no file", 1)]:
            self.assertIn(message, self.refusal(*line.split(), status=status))
        self.assert_fails(["--bundle-include=*", "main.lua"], "--bundle-include needs --bundle", 2)


if __name__ == "__main__":
    unittest.main()
