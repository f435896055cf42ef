// The streams of the web, and their meeting with Node's.
const { Duplex, PassThrough, Readable, Writable } = require("stream");
const { text } = require("stream/consumers");
const { finished, pipeline } = require("stream/promises");

const pause = () => new Promise(setImmediate);
const outcome = promise =>
  promise.then(
    value => value,
    error => `${error.name} ${error.code ?? error.message}`,
  );

async function backpressure() {
  let count = 0;
  const source = new ReadableStream(
    { pull: controller => controller.enqueue(++count), cancel: console.log },
    { highWaterMark: 3 },
  );
  await pause();
  console.log(count, source);
  for await (const number of source) if (number === 2) break;
  console.log(source.locked, await source.getReader().read());

  const writer = new WritableStream({ write: pause }, new ByteLengthQueuingStrategy({ highWaterMark: 4 })).getWriter();
  writer.write(new Uint8Array(6));
  console.log(writer.desiredSize, await writer.ready, writer.desiredSize);
  await writer.close();
  console.log(await outcome(writer.write("late")));
}

async function pipes() {
  const upper = () =>
    new TransformStream({ transform: (chunk, to) => to.enqueue(chunk.toUpperCase()), flush: to => to.enqueue("!") });
  const [left, right] = ReadableStream.from(["a", "b"]).pipeThrough(upper()).tee();
  console.log(await text(left), await text(right));

  const failing = new ReadableStream({ pull: controller => controller.error(new Error("of the source")) });
  console.log(await outcome(failing.pipeTo(new WritableStream({ abort: reason => console.log(reason.message) }))));

  const aborter = new AbortController();
  const endless = new ReadableStream({
    pull: controller => controller.enqueue(0),
    cancel: reason => console.log(reason.name),
  });
  console.log(await outcome(endless.pipeTo(new WritableStream({ write: () => aborter.abort() }), aborter)));

  const halves = ReadableStream.from(["\ud83d", "\ude00 é"]).pipeThrough(new TextEncoderStream());
  const packed = halves.pipeThrough(new CompressionStream("gzip"));
  console.log(await text(packed.pipeThrough(new DecompressionStream("gzip")).pipeThrough(new TextDecoderStream())));
  console.log(await outcome(text(new Blob(["junk"]).stream().pipeThrough(new DecompressionStream("deflate")))));
}

async function bytes() {
  let next = 0;
  const pull = ({ byobRequest }) => {
    byobRequest.view[0] = ++next;
    byobRequest.respond(1);
  };
  const stream = new ReadableStream({ type: "bytes", autoAllocateChunkSize: 8, pull });
  const reader = stream.getReader({ mode: "byob" });
  const given = new Uint16Array(4);
  console.log((await reader.read(given)).value, given.length, (await reader.read(new Uint8Array(4), { min: 3 })).value);
  reader.releaseLock();
  console.log((await stream.getReader().read()).value);

  const [first, second] = new Blob(["abc", "de"]).stream().tee();
  const own = first.getReader({ mode: "byob" });
  for (let step = {}; !step.done;) console.log((step = await own.read(new Uint8Array(2))).value.join());
  console.log(await text(second));
}

async function withNode() {
  console.log(await text(Readable.fromWeb(Readable.toWeb(Readable.from([Buffer.from("x"), Buffer.from("y")])))));
  const echo = Duplex.fromWeb(Duplex.toWeb(new PassThrough()));
  console.log(await text(echo.end("echo")));
  const sink = new WritableStream({ write: chunk => console.log(chunk) });
  await Promise.all([finished(sink), pipeline(Readable.from([1, 2]), new TransformStream(), sink)]);
  const broken = Writable.toWeb(new Writable({ write: (chunk, encoding, callback) => callback(new Error("full")) }));
  console.log(await outcome(ReadableStream.from(["a"]).pipeTo(broken)));
  const file = await require("fs/promises").open(__filename);
  console.log((await text(file.readableWebStream())).split("\n")[0]);
  await file.close();
}

backpressure().then(pipes).then(bytes).then(withNode);
