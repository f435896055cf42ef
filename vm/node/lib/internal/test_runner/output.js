// Where the events of a run go: to the reporters that the command line names, or to the process that started this one.
const { invalidType } = require("internal/errors");
const { pack, unpack } = require("internal/test_runner/failures");
const { readReporters } = require("internal/test_runner/options");
const { Readable } = require("stream");

const CHILD_VARIABLE = "WEFT_TEST_CHILD";

// In a child's standard output, an event is this mark and the rest of its line. So it stays in order with the rest.
const MARK = "\0weft-test:";

const withError = (data, convert) =>
  data.details?.error ? { ...data, details: { ...data.details, error: convert(data.details.error) } } : data;

function encodeEvent(type, data) {
  return `${MARK}${require("v8")
    .serialize([type, withError(data, pack)])
    .toString("base64")}\n`;
}

// Gives what was printed before the event, and the event if there is one.
function decodeLine(line) {
  const place = line.lastIndexOf(MARK);
  try {
    if (place < 0) return [line];
    const [type, data] = require("v8").deserialize(Buffer.from(line.slice(place + MARK.length), "base64"));
    return [line.slice(0, place), { type, data: withError(data, unpack) }];
  } catch {
    return [line]; // The child was killed as it wrote.
  }
}

// Each event is a chunk, and is emitted under its type too.
class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, read() {} });
  }

  send(type, data) {
    this.emit(type, data);
    this.push({ type, data });
  }
}

function loadReporter(name) {
  const builtIn = require("test/reporters");
  let reporter = Object.hasOwn(builtIn, name)
    ? builtIn[name]
    : require("module").createRequire(`${process.cwd()}/`)(name);
  reporter = reporter?.default ?? reporter;
  if (typeof reporter?.prototype?.pipe === "function") return new reporter();
  if (typeof reporter === "function" || typeof reporter?.pipe === "function") return reporter;
  throw invalidType("Reporter", "of type function or an instance of Stream", reporter);
}

async function report(events, name, destination) {
  const isStandard = destination === "stdout" || destination === "stderr";
  const reporter = loadReporter(name);
  const target = isStandard ? process[destination] : require("fs").createWriteStream(destination);
  await require("stream/promises").pipeline(events, reporter, target, { end: !isStandard });
}

// Gives `send`, for each event, and `end`, which gives a promise that all has been written.
function openReporters() {
  const streams = [];
  const reports = readReporters().map(([name, destination]) => {
    streams.push(new TestsStream());
    return report(streams.at(-1), name, destination).catch(error => {
      process.stderr.write(`The reporter ${name} failed: ${binding.inspect(error, {})}\n`);
      process.exit(1);
    });
  });
  return {
    send: (type, data) => streams.forEach(stream => stream.send(type, data)),
    end() {
      for (const stream of streams) stream.push(null);
      return Promise.all(reports);
    },
  };
}

// Likewise, or undefined if no runner started this process.
function openParent() {
  if (process.env[CHILD_VARIABLE] === undefined) return undefined;
  delete process.env[CHILD_VARIABLE];
  const write = process.stdout.write.bind(process.stdout); // A test may mock it.
  return { send: (type, data) => write(encodeEvent(type, data)), end() {} };
}

module.exports = { CHILD_VARIABLE, decodeLine, openParent, openReporters, TestsStream };
