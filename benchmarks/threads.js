// One measurement for threads.py: `threads.js NAME` prints its time, in seconds.
const { once } = require("events");
const { isMainThread, parentPort, Worker, workerData } = require("worker_threads");

const STARTS = 40;
const ROUND_TRIPS = 30_000;

// It allocates as well as counts, so that a lock in the heap would show.
function allocate() {
  let sum = 0;
  for (let round = 0; round < 3000; round++) {
    const points = [];
    for (let index = 0; index < 10_000; index++) points.push({ x: index, y: round });
    for (const { x, y } of points) sum = (sum + x * y) % 1_000_003;
  }
  return sum;
}

function countUp() {
  let state = 1;
  for (let turn = 0; turn < 1e8; turn++) state = (state * 48_271) % 0x7fff;
  return state;
}

const JOBS = {
  idle() {},
  counting: () => parentPort.postMessage(countUp()),
  allocating: () => parentPort.postMessage(allocate()),
  echo: () => parentPort.on("message", message => parentPort.postMessage(message)),
};

const start = job => new Worker(__filename, { workerData: job });
const finish = job => once(start(job), "exit");

async function timed(action, count = 1) {
  const before = performance.now();
  await action();
  console.log((performance.now() - before) / 1e3 / count);
}

const timeAtOnce = (...jobs) => timed(() => Promise.all(jobs.map(finish)));

function bounce(worker, count) {
  return new Promise(resolve => {
    const serve = id => worker.postMessage({ id, method: "add", values: [1, 2] });
    worker.removeAllListeners("message").on("message", ({ id }) => (id < count ? serve(id + 1) : resolve()));
    serve(1);
  });
}

async function startInTurn() {
  for (let count = 0; count < STARTS; count++) await finish("idle");
}

const MEASUREMENTS = {
  one_counting: () => timeAtOnce("counting"),
  two_counting: () => timeAtOnce("counting", "counting"),
  one_allocating: () => timeAtOnce("allocating"),
  two_allocating: () => timeAtOnce("allocating", "allocating"),
  start: () => timed(startInTurn, STARTS),
  async round_trip() {
    const worker = start("echo");
    await bounce(worker, 1);
    await timed(() => bounce(worker, ROUND_TRIPS), ROUND_TRIPS);
    await worker.terminate();
  },
};

if (isMainThread) MEASUREMENTS[process.argv[2]]();
else JOBS[workerData]();
