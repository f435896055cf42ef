const { once } = require("events");
const readline = require("readline");
const { Duplex, finished, PassThrough, pipeline, promises, Readable, Transform, Writable } = require("stream");

async function trace(stream, act) {
  const seen = [],
    { emit } = stream;
  stream.emit = (type, ...values) => {
    if (type !== "readable" && type !== "resume")
      seen.push(type === "error" ? (values[0].code ?? values[0].message) : type);
    return emit.call(stream, type, ...values);
  };
  act(stream.on("error", () => {}));
  await new Promise(resolve => stream.on("close", resolve));
  console.log(seen.join(" "));
}

const slowSink = (chunks, options) =>
  new Writable({
    ...options,
    write(chunk, encoding, callback) {
      setImmediate(callback, void chunks.push(`${chunk}`));
    },
  });

(async () => {
  await trace(Readable.from(["a", "b"]), stream => stream.resume());
  await trace(new PassThrough(), stream => stream.resume().end("x"));
  await trace(slowSink([]), stream => stream.end("x").write("late"));
  await trace(slowSink([], { highWaterMark: 1 }), stream => stream.once("drain", () => stream.end()).write("x"));
  await trace(
    new Readable({
      read() {
        throw new Error("broken");
      },
    }),
    stream => stream.resume(),
  );
  await trace(new Writable({ construct: callback => callback(new Error("unmade")) }), stream => stream.end("x"));
  await trace(
    new Duplex({
      allowHalfOpen: false,
      read() {
        this.push(null);
      },
    }),
    stream => stream.resume(),
  );

  const sized = new Readable({ read() {} }),
    taken = [];
  ["abc", "de", "fgh", null].forEach(chunk => sized.push(chunk));
  sized.on("readable", () => {
    for (let chunk; (chunk = sized.read(3)) !== null;) taken.push(`${chunk}`);
  });
  await once(sized, "end");
  console.log(taken);

  const batches = new Writable({
    writev: (all, callback) => callback(void console.log(all.map(({ chunk }) => `${chunk}`))),
  });
  batches.cork();
  ["p", "q"].forEach(chunk => batches.write(chunk));
  await promises.finished(batches.end());

  let produced = 0,
    lead = 0;
  const consumed = [];
  const source = new Readable({
    objectMode: true,
    highWaterMark: 2,
    read() {
      lead = Math.max(lead, produced - consumed.length);
      this.push(produced < 50 ? produced++ : null);
    },
  });
  const double = new Transform({
    objectMode: true,
    highWaterMark: 2,
    transform: (number, _, done) => done(null, 2 * number),
    flush: done => done(null, "last"),
  });
  await promises.pipeline(source, double, slowSink(consumed, { objectMode: true, highWaterMark: 2 }));
  console.log(consumed.length, consumed.slice(-2), "held back:", lead < 12, double instanceof Writable);

  const upper = async function* (chunks) {
    for await (const chunk of chunks) yield chunk.toUpperCase();
  };
  console.log(await promises.pipeline(["x", "y"], upper, chunks => require("stream/consumers").text(chunks)));
  const endless = new Readable({
    read() {
      this.push("x");
    },
  });
  const refusing = new Writable({ write: (chunk, _, done) => done(new Error("full")) });
  console.log((await new Promise(resolve => pipeline(endless, refusing, resolve))).message, endless.destroyed);
  console.log((await new Promise(resolve => finished(new PassThrough().destroy(), resolve))).code);

  const input = Readable.from([Buffer.from("one\r"), Buffer.from("\ntwo\n\n\xc3", "latin1"), Buffer.of(0xa9)]),
    lines = [];
  for await (const line of readline.createInterface({ input })) lines.push(line);
  console.log(lines);
})();
