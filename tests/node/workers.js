// A worker's life: what it is given, and each way in which it ends.
const { once } = require("events");
const { setEnvironmentData, SHARE_ENV, Worker } = require("worker_threads");

const PRELUDE = "const threads = require('worker_threads'), { parentPort, workerData } = threads;";
const start = (text, options) => new Worker(PRELUDE + text, { eval: true, ...options });

function follow(worker) {
  const events = [];
  worker.on("message", value => events.push(value));
  worker.on("error", error => events.push(`${error.name} ${error.code} ${error.message}`));
  return new Promise(resolve => worker.on("exit", status => resolve([...events, status])));
}

async function main() {
  setEnvironmentData("key", "value");
  const facts = "[workerData, threads.isMainThread, threads.getEnvironmentData('key'), process.env.A, process.argv[2]]";
  console.log(await follow(start(`parentPort.postMessage(${facts})`, { workerData: 1, env: { A: 2 }, argv: [3] })));
  await follow(start("process.env.OWN = 1"));
  await follow(start("process.env.SHARED = 1", { env: SHARE_ENV }));
  console.log(process.env.OWN, process.env.SHARED);

  console.log(await follow(start("try { process.exit(3) } finally { parentPort.postMessage('never') }")));
  console.log(await follow(start("setTimeout(() => { throw Object.assign(new RangeError('late'), { code: 'X' }) })")));
  console.log(await follow(start("process.on('uncaughtException', () => { process.exitCode = 4 }); throw 1")));
  console.log(await follow(start("process.chdir('/')")));

  const blocked = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  const nested = "new threads.Worker('for (;;);', { eval: true })";
  for (const busy of ["for (;;) try { for (;;); } catch {}", blocked, "setInterval(() => {}, 1e6)", nested]) {
    const worker = start(`parentPort.postMessage(0); ${busy}`);
    await once(worker, "message");
    console.log(await worker.terminate(), worker.threadId);
  }

  const counter = new Int32Array(new SharedArrayBuffer(8));
  const add = "for (let i = 0; i < 500; i++) Atomics.add(workerData, 0, 1); Atomics.add(workerData, 1, 1);";
  for (let count = 0; count < 2; count++) start(`${add} Atomics.notify(workerData, 1)`, { workerData: counter });
  for (let done; (done = Atomics.load(counter, 1)) < 2;) Atomics.wait(counter, 1, done);
  console.log(counter);

  const filter = start("process.stdin.on('data', data => console.log(`<${data}>`))", { stdin: true, stdout: true });
  filter.stdin.end("input");
  console.log((await filter.stdout.toArray()).join(""));
}
main();
