const { isUtf8 } = require("buffer");
const { StringDecoder } = require("string_decoder");
const show = require("./support/show.js");

const text = "aé€😀";
for (const encoding of ["utf8", "utf16le", "latin1", "ascii", "hex", "base64", "base64url"]) {
  const encoded = Buffer.from(text).toString(encoding),
    decoder = new StringDecoder(encoding);
  const pieces = Array.from(Buffer.from(text), byte => decoder.write(Buffer.of(byte))).join("") + decoder.end();
  console.log(encoding, JSON.stringify(encoded), Buffer.from(encoded, encoding), pieces === encoded);
}
console.log(
  JSON.stringify(Buffer.from("e28261eda080f09f98c0ff", "hex").toString()),
  Buffer.from("\ud800"),
  isUtf8(Buffer.of(255)),
);
console.log(
  Buffer.from("6g", "hex"),
  Buffer.from("YW\nJj-_=x", "base64"),
  Buffer.byteLength(text),
  Buffer.alloc(60, "ab"),
);

const buffer = Buffer.from("hello world"),
  view = buffer.slice(0, 5);
view[0] = 72;
console.log(`${buffer}`, view instanceof Buffer, buffer.subarray(-2), buffer.toString("utf8", 6), JSON.stringify(view));
console.log(
  buffer.indexOf("o"),
  buffer.lastIndexOf("o"),
  buffer.indexOf(111, -5),
  buffer.includes("z"),
  view.compare(buffer),
);
console.log(Buffer.concat([view, buffer], 8), buffer.copy(view, 3, 6), view, view.write("€€", 1), view, { view });

const numbers = Buffer.alloc(8);
for (const [type, value] of [
  ["Int8", -2],
  ["UInt16BE", 258],
  ["Int32LE", -70000],
  ["FloatBE", 1.5],
  ["DoubleLE", -0.1],
  ["BigInt64BE", -5n],
  ["BigUint64LE", 2n ** 63n],
])
  console.log(numbers[`write${type}`](value), numbers, numbers[`read${type}`]());
console.log(numbers.writeIntBE(-(2 ** 40), 1, 6), numbers.readIntBE(1, 6), numbers.swap32());
for (const action of [
  () => numbers.readInt32BE(6),
  () => numbers.writeUInt8(256),
  () => Buffer.alloc(-1),
  () => Buffer.from(5),
  () => numbers.toString("rot13"),
  () => atob("a"),
  () => btoa("é"),
])
  show(action);

const decoder = new TextDecoder(),
  bytes = new TextEncoder().encode("\ufeff€");
console.log(bytes, decoder.decode(bytes.subarray(0, 4), { stream: true }), decoder.decode(bytes.subarray(4)));
console.log(
  new TextDecoder("utf-16be").decode(Uint8Array.of(0x20, 0xac)),
  new TextEncoder().encodeInto("a€", new Uint8Array(3)),
);
show(() => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(200)));

const blob = new Blob(["caf\u00e9", new Uint16Array([0x2121]), new Blob(["?"])], { type: "Text/Plain" });
console.log(blob.size, blob.type, `${blob}`, new File([blob], "a.txt").name, require("buffer").Blob === Blob);
blob.slice(3, -1).text().then(console.log);
