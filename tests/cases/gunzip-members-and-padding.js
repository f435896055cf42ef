// modes: on gc
// Gunzip reads every member of a joined file, ignores zero padding and reports damage, whole or a byte at a time.
const zlib = require("zlib");
const a = zlib.gzipSync("first,"),
  b = zlib.gzipSync("second"),
  join = (...parts) => Buffer.concat(parts.map(p => Buffer.from(p)));
const flipped = (data, at) => {
  const copy = Buffer.from(data);
  copy[(at + copy.length) % copy.length] ^= 1;
  return copy;
};
const named = join([0x1f, 0x8b, 8, 0x1c, 0, 0, 0, 0, 0, 3, 2, 0, 1, 2], "name\0note\0", a.subarray(10));
const inputs = {
  "two members": join(a, b),
  "empty member between": join(a, zlib.gzipSync(""), b),
  "zero padding": join(a, b, Buffer.alloc(20)),
  "junk after": join(a, "junk"),
  "false header after": join(a, [0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8]),
  "header fields": named,
  "cut short": a.subarray(0, -3),
  "second cut short": join(a, b.subarray(0, 14)),
  "bad checksum": flipped(a, -6),
  "bad length": flipped(a, -2),
  "not gzip": Buffer.from("plain text"),
  nothing: Buffer.alloc(0),
};
const whole = (f, ...args) => {
  try {
    return JSON.stringify(String(f(...args)));
  } catch (e) {
    return `${e.code} (${e.message})`;
  }
};
function streamed(stream, data, size) {
  return new Promise(done => {
    let text = "";
    const timer = setTimeout(done, 8000, "stuck"),
      end = result => {
        clearTimeout(timer);
        done(result);
      };
    stream
      .on("data", c => {
        text += c;
      })
      .on("end", () => end(JSON.stringify(text)))
      .on("error", e => end(e.code));
    for (let at = 0; at < data.length; at += size) stream.write(data.subarray(at, at + size));
    stream.end();
  });
}
(async () => {
  for (const [name, data] of Object.entries(inputs)) {
    console.log(
      name,
      whole(zlib.gunzipSync, data),
      await streamed(zlib.createGunzip(), data, 1000),
      await streamed(zlib.createUnzip(), data, 1),
    );
  }
  const packed = zlib.deflateSync("object body"),
    followed = join(packed, packed);
  console.log("deflate stops at its end", whole(zlib.inflateSync, followed));
  console.log("bytes used", zlib.inflateSync(followed, { info: true }).engine?.bytesWritten === packed.length);
  const inflate = zlib.createInflate();
  console.log(
    "bytes used by a stream",
    await streamed(inflate, followed, 1000),
    inflate.bytesWritten === packed.length,
  );
  console.log("lenient end", whole(zlib.gunzipSync, a.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
  console.log(
    "output limit",
    whole(zlib.gunzipSync, zlib.gzipSync(Buffer.alloc(1e5)), { maxOutputLength: 1000 }).slice(0, 20),
  );
  const gzip = zlib.createGzip();
  gzip.write("so far");
  await new Promise(done => gzip.flush(done));
  console.log("flushed", whole(zlib.gunzipSync, gzip.read(), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
  const slow = zlib.createGunzip();
  slow.end(zlib.gzipSync(Buffer.alloc(2e7)));
  await new Promise(done => setTimeout(done, 50));
  console.log("waits for its reader", slow.readableLength < 1e6);
  slow.destroy();
})();
