// A limit that weft cannot keep is refused. Node accepts them all.
const { Worker } = require("worker_threads");

const LIMITS = [
  { stackSizeMb: 96 },
  { stackSizeMb: 97 },
  { stackSizeMb: 0.5 },
  { maxYoungGenerationSizeMb: 8 },
  { codeRangeSizeMb: 8 },
  { codeRangeSizeMb: 0 },
  { maxOldGenerationSizeMb: 32, maxYoungGenerationSizeMb: 8, codeRangeSizeMb: 8 },
];
const PROGRAM = `require("worker_threads").parentPort.postMessage(require("v8").getHeapStatistics().heap_size_limit)`;

for (const resourceLimits of LIMITS) {
  try {
    const worker = new Worker(PROGRAM, { eval: true, resourceLimits });
    console.log("accepted", Object.keys(resourceLimits).join(" "));
    if (resourceLimits.maxOldGenerationSizeMb) worker.on("message", bytes => console.log(bytes / 2 ** 20));
  } catch (error) {
    console.log(error.code, error.message);
  }
}
