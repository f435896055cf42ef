// Operators, pipelines, composition and back-pressure.
const { compose, Duplex, PassThrough, Readable, Transform, Writable, addAbortSignal } = require("stream");
const { text } = require("stream/consumers");
const { finished, pipeline } = require("stream/promises");
const { setImmediate: turn } = require("timers/promises");

const failureOf = promise =>
  promise.then(
    () => "no failure",
    error => error.code ?? error.message,
  );

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

async function operators() {
  let running = 0;
  let most = 0;
  async function square(number) {
    most = Math.max(most, ++running);
    for (let count = number; count < 6; count++) await turn();
    running--;
    return number * number;
  }
  console.log(await Readable.from([1, 2, 3, 4, 5]).map(square, { concurrency: 3 }).toArray(), most);
  const odd = Readable.from([1, 2, 3, 4, 5]).filter(number => number % 2);
  console.log(
    await odd
      .flatMap(number => [number, -number])
      .drop(1)
      .take(4)
      .reduce((all, one) => `${all} ${one}`),
  );
  const controller = new AbortController();
  console.log(await failureOf(Readable.from([1, 2]).forEach(() => controller.abort(), { signal: controller.signal })));
}

async function composition() {
  const brackets = new Transform({ transform: (chunk, encoding, done) => done(null, `[${chunk}]`) });
  console.log(await text(Readable.from(["a", "b"]).pipe(compose(shout, brackets))));
  const through = new PassThrough();
  console.log(await text(Duplex.from({ readable: through, writable: through }).end("pair")));
  console.log(await Duplex.from(Promise.resolve("promised")).toArray());
}

async function pipelines() {
  console.log(await pipeline(["x", "y"], shout, text));
  const [source, middle] = [new Readable({ read: () => source.push("more") }), new PassThrough()];
  const refusing = new Writable({ write: (chunk, encoding, done) => done(new Error("refused")) });
  console.log(await failureOf(pipeline(source, middle, refusing)), source.destroyed, middle.destroyed);
  console.log(await failureOf(pipeline(new PassThrough(), new PassThrough(), { signal: AbortSignal.abort() })));
  console.log(await failureOf(finished(addAbortSignal(AbortSignal.abort(), new PassThrough()))));
  console.log(await failureOf(finished(new PassThrough().destroy())));
}

async function backPressure() {
  let produced = 0;
  const source = new Readable({ objectMode: true, highWaterMark: 2, read: () => source.push(produced++) });
  const stuck = new Writable({ objectMode: true, highWaterMark: 3, write() {} });
  source.pipe(stuck);
  await turn();
  console.log(produced, source.readableLength, source.isPaused(), stuck.writableLength, stuck.writableNeedDrain);
}

async function orderOfEvents() {
  const events = [];
  const stream = new Duplex({
    construct: done => setImmediate(done),
    read: () => stream.push(null),
    writev: (requests, done) => done(void events.push(`writev ${requests.length}`)),
    final: done => done(void events.push("final")),
  });
  for (const type of ["prefinish", "finish", "end", "close"]) stream.on(type, () => events.push(type));
  stream.write("a", () => events.push("written"));
  await finished(stream.end("b").resume());
  console.log(events.join(", "));
}

(async () => {
  for (const part of [operators, composition, pipelines, backPressure, orderOfEvents]) await part();
})();
