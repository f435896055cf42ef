// Lua in a worker has the worker's standard streams and environment. Node has no Lua, so this checks itself.
const assert = require("assert");
const { once } = require("events");
const { text } = require("stream/consumers");
const { SHARE_ENV, Worker } = require("worker_threads");

const start = (task, options) =>
  new Worker(`${__dirname}/support/worker_streams.lua`, { workerData: task, stdout: true, stderr: true, ...options });

async function outputOf(worker) {
  const [output, errors] = await Promise.all([text(worker.stdout), text(worker.stderr), once(worker, "exit")]);
  return [output, errors];
}

async function checkOutput() {
  const expected = ["a\t1\nb2 js c\nfinalized\n", "d\nLua warning: e\n"];
  assert.deepStrictEqual(await outputOf(start("write")), expected);
}

async function checkInput() {
  const reader = start("read", { stdin: true });
  const output = outputOf(reader);
  reader.stdin.write("first line\n12");
  await once(reader, "message"); // It has read the line, and is in the middle of the number or about to be.
  reader.stdin.write("");
  reader.stdin.write("34 ab");
  reader.stdin.end("x".repeat(100_000));
  assert.deepStrictEqual(await output, ["first line\t1234\t ab\t100000\tnil\n", ""]);

  const loader = start("load", { stdin: true });
  loader.stdin.end("return 6 * 7");
  assert.deepStrictEqual(await outputOf(loader), ["42\n", ""]);

  for (const task of ["read", "load"]) {
    const blocked = start(task, { stdin: true });
    blocked.stdin.write("first line\n");
    await once(blocked, "message");
    assert.strictEqual(await blocked.terminate(), 1);
  }
}

async function checkEnvironment() {
  process.env.PARENTS = "parent's";
  const env = { OWN: "own" };
  assert.deepStrictEqual(await outputOf(start("variables", { env })), ["own\tnil\tset\nown,,set\t3\t4\n", ""]);
  const inherited = ["nil\tparent's\tset\n,parent's,set\t3\t4\n", ""];
  assert.deepStrictEqual(await outputOf(start("variables")), inherited);
  assert.strictEqual(process.env.LATER, undefined);
  assert.deepStrictEqual(await outputOf(start("variables", { env: SHARE_ENV })), inherited);
  assert.strictEqual(process.env.LATER, "set");
}

checkOutput()
  .then(checkInput)
  .then(checkEnvironment)
  .then(() => console.log("all checked"));
