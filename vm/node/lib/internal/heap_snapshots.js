// `weft.heap_snapshot` in the forms that `v8` and a Worker offer.
const fs = require("fs");
const { checkType } = require("internal/errors");

let count = 0;

function defaultName() {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", ".");
  return `Heap.${stamp}.${process.pid}.${binding.threadId()}.${String(++count).padStart(3, "0")}.heapsnapshot`;
}

exports.write = (file = defaultName(), options = {}) => {
  checkType(options, "options", "object");
  const path = file instanceof URL ? require("url").fileURLToPath(file) : Buffer.isBuffer(file) ? `${file}` : file;
  fs.writeFileSync(checkType(path, "path", "string"), ""); // For Node's error, if it cannot be written.
  binding.load("", "weft", undefined).heap_snapshot(path);
  return path;
};

exports.take = options => {
  const folder = fs.mkdtempSync(`${require("os").tmpdir()}/weft-`);
  try {
    return fs.readFileSync(exports.write(`${folder}/a.heapsnapshot`, options));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
};

exports.streamOf = bytes => require("stream").Readable.from([bytes], { objectMode: false });
