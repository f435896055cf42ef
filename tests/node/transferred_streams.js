// Web streams that are moved to a worker, or by structuredClone.
const { once } = require("events");
const { Worker } = require("worker_threads");

const move = value => structuredClone(value, { transfer: [value] });

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

async function main() {
  const original = ReadableStream.from([1, { two: 2n }]);
  console.log(await all(move(move(original))));

  const failing = new ReadableStream({ pull: controller => controller.error(new RangeError("broken")) });
  console.log(await all(move(failing)).catch(String));

  const reason = await new Promise(cancel => move(new ReadableStream({ cancel })).cancel("enough"));
  console.log(reason, await new Promise(abort => move(new WritableStream({ abort })).abort("stop")));

  const doubler = move(new TransformStream({ transform: (chunk, controller) => controller.enqueue(2 * chunk) }));
  console.log(doubler instanceof TransformStream, await all(ReadableStream.from([1, 2]).pipeThrough(doubler)));

  const locked = new ReadableStream();
  locked.getReader();
  try {
    move(locked);
  } catch (error) {
    console.log(error.name);
  }

  const [input, output] = [ReadableStream.from(["a", "b", "c"]), new TransformStream()];
  const text = "const [from, to] = require('worker_threads').workerData; from.pipeTo(to)";
  const ends = [input, output.writable];
  const exit = once(new Worker(text, { eval: true, workerData: ends, transferList: ends }), "exit");
  console.log(await all(output.readable), await exit);

  const { port1, port2 } = new MessageChannel();
  port1.postMessage("through a moved port");
  console.log(await once(move(port2), "message"));
}

const alive = setInterval(() => {}, 1000);
main().finally(() => clearInterval(alive));
