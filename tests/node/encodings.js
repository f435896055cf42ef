// Base64 at every length and with a stray byte at every place, searches that mislead, and legacy encodings.
const { isAscii, isUtf8, transcode } = require("buffer");
const { createHash } = require("crypto");
const { reportAll } = require("./support/scratch.js");

const bytes = Buffer.from(Array.from({ length: 256 }, (_, index) => index * 167));
const summary = (count, make) =>
  createHash("md5")
    .update(Array.from({ length: count }, (_, n) => make(n)).join())
    .digest("hex");
const decodeHex = (label, hex, options) => new TextDecoder(label, options).decode(Buffer.from(hex, "hex"));

const digits = bytes.toString("base64");
const withStray = (place, stray) => Buffer.from(digits.slice(0, place) + stray + digits.slice(place), "base64");

reportAll({
  printed: () => ["base64", "base64url", "hex"].map(name => summary(257, length => bytes.toString(name, 0, length))),
  parsed: () =>
    summary(340, length => Buffer.from(bytes.toString("base64url").slice(0, length), "base64").toString("hex")),
  "stray at each place": () => summary(100, place => withStray(place, "\r\n").toString("hex")),
  "each stray": () => summary(256, code => withStray(40, String.fromCharCode(code)).toString("hex")),
  "cut to fit": () =>
    summary(80, size => {
      const target = Buffer.alloc(90);
      return [target.write(digits, 1, size, "base64"), target.toString("hex")];
    }),
  "misleading searches"() {
    const text = Buffer.from(`${"a".repeat(50_000)}b${"a".repeat(50_000)}`);
    const wanted = `${"a".repeat(300)}b${"a".repeat(300)}`;
    return [
      text.indexOf(wanted),
      text.lastIndexOf(wanted),
      text.indexOf(wanted, 49_701),
      text.lastIndexOf(wanted, 49_699),
    ];
  },
  "whole units": () => Buffer.from("\u4100\u0000A", "utf16le").indexOf("A", "utf16le"),
  validity: () =>
    ["41", "c3a9", "eda080", "f4908080"].map(hex => [isAscii, isUtf8].map(is => is(Buffer.from(hex, "hex")))),
  transcode: () =>
    ["latin1", "ascii", "ucs2"].map(name => transcode(Buffer.from("é€😀"), "utf8", name).toString("hex")),
  legacy: () => [
    decodeHex("sjis", "93fa967b"),
    decodeHex("GBK", "d6d0"),
    decodeHex("koi8-r", "f0"),
    decodeHex("l2", "a3"),
  ],
  "byte order mark": () => [false, true].map(ignoreBOM => decodeHex("utf-16be", "feff0041", { ignoreBOM }).length),
  fatal: () => decodeHex("euc-jp", "a4", { fatal: true }),
  "in pieces"() {
    const decoder = new TextDecoder("iso-2022-jp");
    return Array.from(Buffer.from("1b2442467c1b284241", "hex"), byte =>
      decoder.decode(Uint8Array.of(byte), { stream: true }),
    );
  },
  "unknown label": () => new TextDecoder("utf-7"),
  async blobs() {
    const file = new File([new Blob(["ab", Uint8Array.of(99)]), "d"], "name", { type: "A/B", lastModified: 5 });
    return [await file.slice(1, -1).text(), file.size, file.type, file.name, file.lastModified];
  },
});

for (const fatal of [false, true]) {
  console.log(new TextDecoder("gb18030", { fatal }).decode(Uint8Array.of(0x80, 0x81, 0x80, 0x41)));
}
for (const bytes of ["00d84100", "410042"]) {
  console.log(require("buffer").transcode(Buffer.from(bytes, "hex"), "utf16le", "utf16le"));
}
