// `run`: files of tests, each in a process of its own.
const { spawn } = require("child_process");
const { addAbortListener, once } = require("events");
const fs = require("fs");
const { checkArray, checkInteger, checkType, invalidType, unsupported } = require("internal/errors");
const { failure } = require("internal/test_runner/failures");
const { toPattern } = require("internal/test_runner/options");
const { CHILD_VARIABLE, decodeLine, TestsStream } = require("internal/test_runner/output");
const { Root } = require("internal/test_runner/root");
const { readConcurrency, Test } = require("internal/test_runner/tests");
const path = require("path");

const SCRIPT = /\.[cm]?[jt]s$/;
const NAMED_AS_TEST = /^test(-.+)?\.\w+$|.[-_.]test\.\w+$/;

// Any script in a folder named `test`, and those elsewhere that are named as tests.
function findTests(folder, isAmongTests = path.basename(folder) === "test") {
  return fs.readdirSync(folder).flatMap(name => {
    const entry = path.join(folder, name);
    if (name === "node_modules" || name.startsWith(".")) return [];
    if (fs.lstatSync(entry).isDirectory()) return findTests(entry, isAmongTests || name === "test");
    return SCRIPT.test(name) && !name.endsWith(".d.ts") && (isAmongTests || NAMED_AS_TEST.test(name)) ? [entry] : [];
  });
}

// This process's options, without those of the runner. A value may be a word of its own.
function inheritedOptions() {
  const takesValue =
    /^--test[-_](concurrency|name[-_]pattern|reporter|reporter[-_]destination|shard|timeout)$|^(-e|-p|--eval|--print)$/;
  const isOwn = word => /^--test([-_]|$)|^--(eval|print)=/.test(word) || takesValue.test(word);
  return process.execArgv.filter((word, index, words) => !isOwn(word) && !takesValue.test(words[index - 1]));
}

async function forEachLine(stream, action) {
  let rest = "";
  for await (const text of stream.setEncoding("utf8")) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) action(`${line}\n`);
  }
  if (rest) action(rest);
}

// Its tests are reported in its place. It is seen itself only if it has none, or fails where they do not.
class FileTest extends Test {
  #events = [];
  #hasTests = false;
  #hasFailures = false;

  constructor(root, name, limits, options) {
    super(root, name, limits);
    this.options = options;
    this.location = { line: 1, column: 1, file: path.resolve(name) };
  }

  get isHidden() {
    return this.#hasTests && !this.error;
  }

  // The root calls it once all the files before this one have been reported.
  forward() {
    for (const { type, data } of this.#events.splice(0)) this.root.emit(type, data);
  }

  #receive(event) {
    if (this.state !== "running") return;
    this.#hasTests ||= event.type === "test:pass" || event.type === "test:fail";
    this.#hasFailures ||= event.type === "test:fail" && event.data.todo === undefined;
    this.#events.push(event);
    this.root.flush();
  }

  async runBody() {
    const { file } = this.location;
    const env = { ...process.env, [CHILD_VARIABLE]: "1" };
    const child = spawn(process.execPath, [...this.options, file], { env, stdio: ["ignore", "pipe", "pipe"] });
    addAbortListener(this.signal, () => child.kill("SIGKILL"));
    const print = (type, message) => message && this.#receive({ type, data: { file, message } });
    const [[exitCode, signal]] = await Promise.all([
      once(child, "exit"),
      forEachLine(child.stderr, line => print("test:stderr", line)),
      forEachLine(child.stdout, line => {
        const [printed, event] = decodeLine(line);
        print("test:stdout", printed);
        if (event) this.#receive(event);
      }),
    ]);
    if (exitCode === 0 || (exitCode === 1 && this.#hasFailures)) return;
    throw Object.assign(failure("testCodeFailure", "test failed"), { exitCode, signal });
  }
}

function chooseShard(files, shard) {
  if (shard === undefined || shard === null) return files;
  const total = checkInteger(checkType(shard, "options.shard", "object").total, "options.shard.total", 1);
  const index = checkInteger(shard.index, "options.shard.index", 1, total);
  return files.filter((file, place) => place % total === index - 1);
}

function toOption(pattern, index) {
  const name = `options.testNamePatterns[${index}]`;
  if (typeof pattern === "string") pattern = toPattern(pattern, name);
  if (binding.classOf(pattern) !== "RegExp")
    throw invalidType(name, "of type string or an instance of RegExp", pattern);
  return `--test-name-pattern=${pattern}`;
}

// Gives the root, and a promise of the end.
function runFiles(send, options, prepare) {
  const { concurrency, timeout, signal, only = false, forceExit = false, testNamePatterns } = options;
  for (const name of ["watch", "inspectPort"]) if (options[name]) throw unsupported(`The option ${name} of test.run`);
  const files = chooseShard(
    checkArray(options.files ?? findTests(process.cwd()).sort(), "options.files"),
    options.shard,
  );
  const passedOn = [
    ...inheritedOptions(),
    ...[testNamePatterns ?? []].flat().map(toOption),
    ...(checkType(only, "options.only", "boolean") ? ["--test-only"] : []),
    ...(checkType(forceExit, "options.forceExit", "boolean") ? ["--test-force-exit"] : []),
  ];
  const spareCores = Math.max(require("os").availableParallelism() - 1, 1);
  const root = new Root(send, { concurrency: concurrency === true ? spareCores : readConcurrency(concurrency, 1) });
  const tests = files.map(file => new FileTest(root, checkType(file, "file", "string"), { timeout, signal }, passedOn));
  const ended = (async () => {
    await prepare?.();
    for (const test of tests) root.adopt(test);
    await Promise.all(tests.map(test => test.done));
    root.summarize();
  })();
  return { root, ended };
}

function run(options = {}) {
  const { setup } = checkType(options, "options", "object");
  if (setup !== undefined) checkType(setup, "options.setup", "function");
  const stream = new TestsStream();
  const { ended } = runFiles(
    (type, data) => stream.send(type, data),
    options,
    () => setup?.(stream),
  );
  ended.then(
    () => stream.push(null),
    error => stream.destroy(error),
  );
  return stream;
}

module.exports = { findTests, run, runFiles };
