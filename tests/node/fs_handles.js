// FileHandle, Dir, the streams, and files as blobs.
const fs = require("fs");
const { once } = require("events");
const { open, opendir, readFile, writeFile } = require("fs/promises");
const { pipeline } = require("stream/promises");
const { reportAll } = require("./support/scratch.js");

const text = async stream => (await stream.toArray()).join("|");
const odd = Buffer.from([0x6f, 0xff]);

reportAll({
  async "reads and writes at positions"() {
    const handle = await open("a", "w+");
    await handle.write("hello");
    await handle.write(Buffer.from("..WORLD"), { offset: 2, position: 5 });
    await handle.writev([Buffer.from("1"), new Uint16Array([0x3332])], 10);
    const parts = [Buffer.alloc(2), Buffer.alloc(3)];
    const { bytesRead } = await handle.readv(parts, 4);
    const { buffer } = await handle.read({ buffer: Buffer.alloc(4, "-"), offset: 1, length: 2, position: 11 });
    await handle.truncate(12);
    const { size } = await handle.stat({ bigint: true });
    await handle.close();
    return [bytesRead, parts.join(), `${buffer}`, size, await readFile("a", "utf8")];
  },
  async "closing waits for what is under way"() {
    const handle = await open("b", "w");
    const writing = handle.writeFile(Buffer.alloc(3 << 20));
    await Promise.all([handle.close(), handle.close(), writing]);
    return [handle.fd, fs.statSync("b").size, await handle.stat().catch(error => error.code)];
  },
  async "closing waits for a stream"() {
    const handle = await open("c", "w");
    const stream = handle.createWriteStream();
    for (const piece of "abc") stream.write(piece);
    await handle.close();
    return readFile("c", "utf8");
  },
  async "writes an iterable piece by piece"() {
    const sizes = [];
    async function* pieces() {
      for (const piece of ["61", Buffer.from("bc"), "64"]) {
        yield piece;
        sizes.push(fs.statSync("d").size);
      }
    }
    await writeFile("d", pieces(), { encoding: "hex", flush: true });
    return [sizes, await readFile("d", "utf8")];
  },
  async "stops when it is aborted"() {
    const controller = new AbortController();
    const writing = writeFile("e", Buffer.alloc(8 << 20), { signal: controller.signal });
    controller.abort("enough");
    return [await writing.catch(error => [error.name, error.cause]), fs.statSync("e").size];
  },
  async "reads lines"() {
    fs.writeFileSync("f", "one\r\ntwo\nthree");
    const lines = [];
    for await (const line of (await open("f")).readLines()) lines.push(line);
    return lines;
  },
  "writes more buffers than one call takes"() {
    const fd = fs.openSync("g", "w");
    const written = fs.writevSync(fd, Array(3000).fill(Buffer.from("xy")));
    fs.closeSync(fd);
    return [written, fs.statSync("g").size];
  },
  "streams a range": () => text(fs.createReadStream("a", { start: 1, end: 7, highWaterMark: 3, encoding: "utf8" })),
  async "streams into the middle"() {
    const stream = fs.createWriteStream("a", { flags: "r+", start: 2, encoding: "hex", flush: true });
    await pipeline(["2d", "2d"], stream);
    return [stream.bytesWritten, await readFile("a", "utf8")];
  },
  async "leaves a descriptor open if asked to"() {
    const fd = fs.openSync("a");
    await once(fs.createReadStream(null, { fd, autoClose: false }).resume(), "end");
    return [fs.fstatSync(fd).size, fs.closeSync(fd)];
  },
  "aborts a stream": () => text(fs.createReadStream("a", { signal: AbortSignal.abort() })),
  async "reads a directory in batches"() {
    fs.mkdirSync("many");
    for (let index = 0; index < 100; index++) fs.writeFileSync(`many/${index}`, "");
    const directory = await opendir("many", { bufferSize: 1 });
    const entries = await Promise.all(Array.from({ length: 101 }, () => directory.read()));
    await directory.close();
    const failure = await Promise.resolve()
      .then(() => directory.read())
      .catch(error => error.code);
    return [new Set(entries.map(entry => entry?.name)).size, entries.at(-1), failure];
  },
  "keeps names that are not UTF-8"() {
    fs.mkdirSync(odd);
    const link = Buffer.concat([odd, Buffer.from("/"), odd]);
    fs.symlinkSync(odd, link);
    const names = [fs.readlinkSync(link, "hex"), fs.readdirSync(odd, "latin1"), fs.realpathSync.native(odd, "hex")];
    fs.rmSync(odd, { recursive: true });
    return [names[0], names[1], names[2].slice(-4), fs.existsSync(odd)];
  },
  "tells of the file system": () => Object.entries(fs.statfsSync(".", { bigint: true })).map(([, n]) => typeof n),
  "keeps times"() {
    fs.utimesSync("a", new Date(-1500), "1.25");
    const { atimeMs, mtime } = fs.statSync("a");
    return [atimeMs, mtime, fs.statSync("a", { bigint: true }).mtimeNs];
  },
  async "reads a blob until its file changes"() {
    const blob = await fs.openAsBlob("f", { type: "text/plain" });
    const before = await new Blob(["<", blob.slice(5, 8)]).text();
    fs.appendFileSync("f", "!");
    return [blob.size, blob.type, before, await blob.text().catch(error => error.name)];
  },
});
