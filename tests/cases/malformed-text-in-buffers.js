// modes: on gc
// Broken UTF-8, lone surrogates and sloppy base64 or hex convert the same way whole, in pieces and when only measured.
const { StringDecoder } = require("string_decoder"),
  { createHash } = require("crypto");
let seed = 7;
const random = n => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0), (seed >>> 8) % n);
const pick = (from, most) => Array.from({ length: random(most) }, () => from[random(from.length)]);
function survey(name, f) {
  const hash = createHash("md5");
  seed = 7;
  for (let i = 0; i < 600; i++) {
    let r;
    try {
      r = f();
    } catch (e) {
      r = e.code ?? e.name;
    }
    hash.update(JSON.stringify([r]));
  }
  console.log(name, hash.digest("hex").slice(0, 12));
}
const bytes = () =>
  Buffer.from(
    pick(
      [
        0, 0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbb, 0xbf, 0xc0, 0xc2, 0xd8, 0xdc, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5,
        0xff,
      ],
      12,
    ),
  );
const units = () => pick(["a", "\xe9", "\u20ac", "\ud83d", "\ude00", "\0", "\ufeff"], 9).join("");
function pieces(all, write, end) {
  let text = "";
  for (let at = 0; at < all.length;) text += write(all.subarray(at, (at += 1 + random(3))));
  return text + end();
}
for (const encoding of ["utf8", "utf16le", "ascii", "latin1", "base64", "base64url", "hex"]) {
  survey("toString " + encoding, () => bytes().toString(encoding, random(4) - 1, random(14)));
  survey("decoder " + encoding, () => {
    const d = new StringDecoder(encoding);
    return pieces(
      bytes(),
      b => d.write(new Uint8Array(b)),
      () => d.end(),
    );
  });
}
for (const encoding of ["utf-8", "utf-16le"]) {
  survey("TextDecoder " + encoding, () => {
    const d = new TextDecoder(encoding);
    return pieces(
      bytes(),
      b => d.decode(b, { stream: true }),
      () => d.decode(),
    );
  });
}
survey("TextDecoder fatal", () => new TextDecoder("utf-8", { fatal: true }).decode(bytes().subarray(0, 3)));
for (const encoding of ["utf8", "utf16le", "latin1"]) {
  survey("from " + encoding, () => {
    const s = units();
    return [Buffer.byteLength(s, encoding), Buffer.from(s, encoding).toString("hex")];
  });
  survey("write " + encoding, () => {
    const b = Buffer.alloc(9);
    return [b.write(units(), random(4), random(8), encoding), b.toString("hex")];
  });
  survey("fill " + encoding, () => Buffer.alloc(7, 1).fill(units(), random(3), 6, encoding).toString("hex"));
}
survey("encodeInto", () => {
  const b = new Uint8Array(random(8));
  return [new TextEncoder().encodeInto(units(), b), [...b]];
});
survey("search", () => {
  const b = bytes(),
    n = bytes().subarray(0, 1);
  return [b.indexOf(n, random(30) - 15), b.lastIndexOf(n, random(30) - 15), b.includes(0x141)];
});
for (const s of [
  "QQ",
  "QQ=",
  "Q",
  "QU JD\nRA==",
  "QQ==QQ==",
  "=QUJD",
  "QU=JD",
  "-_+/",
  "Q*U!J.D",
  "QUJD\u20ac",
  "data:;base64,QUJD",
]) {
  let strict;
  try {
    strict = atob(s);
  } catch (e) {
    strict = e.name;
  }
  console.log("base64", JSON.stringify(s), Buffer.from(s, "base64").toString("hex"), strict);
}
for (const s of ["abc", "abzz12", "0x12", "AB cd", "g"]) console.log("hex", s, Buffer.from(s, "hex").toString("hex"));
