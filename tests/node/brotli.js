// Brotli, at once and as streams.
const { pipeline } = require("stream/promises");
const zlib = require("zlib");

const text = "Brotli, again and again. ".repeat(2000);
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 }, chunkSize: 64 };
const packed = zlib.brotliCompressSync(text, quick);
console.log(packed.length < 200, `${zlib.brotliDecompressSync(packed)}` === text);
console.log(`${zlib.brotliDecompressSync(Buffer.from("0b028068656c6c6f03", "hex"))}`);

for (const action of [
  () => zlib.brotliDecompressSync(packed.subarray(0, -2)),
  () => zlib.brotliDecompressSync(Buffer.from("not compressed at all")),
  () => zlib.brotliDecompressSync(packed, { maxOutputLength: 1000 }),
  () => zlib.createBrotliCompress({ params: { 99: 1 } }),
]) {
  try {
    action();
  } catch (error) {
    console.log(error.code);
  }
}

pipeline([text, text], zlib.createBrotliCompress(quick), zlib.createBrotliDecompress(), async output => {
  console.log(Buffer.concat(await output.toArray()).length);
});
