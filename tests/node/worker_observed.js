// What a parent can see of a worker while that runs: how long it has waited, and its heap.
const { once } = require("events");
const { setTimeout: sleep } = require("timers/promises");
const { Worker } = require("worker_threads");

async function main() {
  console.log(performance.eventLoopUtilization(), performance.nodeTiming.loopStart);
  require("diagnostics_channel").subscribe("worker_threads", message => console.log(message.worker instanceof Worker));
  const worker = new Worker("setInterval(() => {}, 1e6)", { eval: true });
  const { eventLoopUtilization } = worker.performance;
  await once(worker, "online");
  while (eventLoopUtilization().idle === 0) await sleep(1);
  const [earlier, later] = [eventLoopUtilization(), eventLoopUtilization()];
  console.log(Object.keys(later), eventLoopUtilization(later, earlier).idle === later.idle - earlier.idle);
  while (performance.eventLoopUtilization().idle === 0) await sleep(1);

  for (const stream of [await worker.getHeapSnapshot(), require("v8").getHeapSnapshot()]) {
    const { snapshot, nodes } = await require("stream/consumers").json(stream);
    console.log(nodes.length === snapshot.node_count * snapshot.meta.node_fields.length);
  }
  await worker.terminate();
  console.log(eventLoopUtilization(), await worker.getHeapSnapshot().catch(error => error.code));
}
main();
