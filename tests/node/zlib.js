// The options of zlib, and its streams. What is compressed is only checked by reading it back.
const { once } = require("events");
const { promisify } = require("util");
const zlib = require("zlib");
const { reportAll } = require("./support/scratch.js");

const { Z_FIXED, Z_SYNC_FLUSH } = zlib.constants;
const text = Buffer.from(Array.from({ length: 9000 }, (_, index) => `line ${index ** 2}\n`).join(""));
const dictionary = Buffer.from("line 1234567890");
const through = async (stream, input) => Buffer.concat(await stream.end(input).toArray());

async function roundTrips(pack, unpack, options) {
  const packed = [zlib[`${pack}Sync`](text, options), await promisify(zlib[pack])(text, options)];
  const Unpacker = zlib[unpack[0].toUpperCase() + unpack.slice(1)];
  const unpacked = [zlib[`${unpack}Sync`](packed[1], options), await through(new Unpacker(options), packed[0])];
  return unpacked.every(bytes => bytes.equals(text));
}

reportAll({
  deflate: () => roundTrips("deflate", "inflate", { level: 1, memLevel: 1, windowBits: 9, chunkSize: 1000 }),
  raw: () => roundTrips("deflateRaw", "inflateRaw", { dictionary, strategy: Z_FIXED }),
  gzip: () => roundTrips("gzip", "unzip", { level: 0, flush: Z_SYNC_FLUSH }),
  dictionary: () => roundTrips("deflate", "unzip", { dictionary: new DataView(new ArrayBuffer(9)) }),
  "no dictionary": () => zlib.inflateSync(zlib.deflateSync(text, { dictionary })),
  "wrong dictionary": () => zlib.inflateSync(zlib.deflateSync(text, { dictionary }), { dictionary: text }),
  "small window": () => zlib.inflateSync(zlib.deflateSync(text), { windowBits: 9 }),
  "bad level": () => zlib.gzipSync("", { level: 10 }),
  "exact limit": () => zlib.gunzipSync(zlib.gzipSync("12345"), { maxOutputLength: 5 }).length,
  "passed limit": () => promisify(zlib.gunzip)(zlib.gzipSync("12345"), { maxOutputLength: 4 }),
  "cut short": () => promisify(zlib.inflate)(zlib.deflateSync(text).subarray(0, 100)),
  async info() {
    const { buffer, engine } = await promisify(zlib.gzip)("abc", { info: true });
    return [`${zlib.gunzipSync(buffer)}`, engine instanceof zlib.Gzip, engine.bytesWritten];
  },
  async params() {
    const stream = zlib.createDeflate({ level: 9 });
    const chunks = stream.toArray();
    stream.write(text);
    await new Promise(resolve => stream.params(0, 0, resolve));
    stream.end(text);
    const packed = Buffer.concat(await chunks);
    return [Math.floor(packed.length / text.length), zlib.inflateSync(packed).length / text.length];
  },
  async reset() {
    const stream = zlib.createInflate().setEncoding("utf8");
    await promisify(stream.write).call(stream, zlib.deflateSync("first"));
    stream.reset();
    return (await stream.end(zlib.deflateSync("second")).toArray()).join("");
  },
  async "destroyed at work"() {
    const stream = zlib.createGzip().on("data", () => console.log("too late"));
    stream.end(text);
    await once(stream.destroy(), "close");
    return stream.destroyed;
  },
  crc32: () => [zlib.crc32("hello"), zlib.crc32(Buffer.from("lo"), zlib.crc32("hel")), zlib.crc32("", 7)],
});
