// https://url.spec.whatwg.org/#host-parsing. Each function gives null for what is invalid. A name is mapped only by
// NFKC and lower case, without the rest of IDNA's tables.
const { encodeControls, percentDecode } = require("internal/url/percent");

function parseIPv4(labels) {
  const numbers = labels.map(label =>
    /^0x[\da-f]*$/.test(label)
      ? parseInt(`0${label.slice(2)}`, 16)
      : /^0[0-7]*$/.test(label)
        ? parseInt(label, 8)
        : /^[1-9]\d*$/.test(label)
          ? Number(label)
          : NaN,
  );
  const last = numbers.pop();
  if (numbers.length > 3 || !numbers.every(number => number < 256) || !(last < 256 ** (4 - numbers.length)))
    return null;
  return [0, 1, 2, 3].map(index => numbers[index] ?? (last >>> (8 * (3 - index))) & 0xff).join(".");
}

function parseIPv6(text) {
  const asPieces = (...bytes) =>
    `:${((bytes[1] << 8) | bytes[2]).toString(16)}:${((bytes[3] << 8) | bytes[4]).toString(16)}`;
  const halves = text
    .replace(/:(\d+)\.(\d+)\.(\d+)\.(\d+)$/, asPieces)
    .split("::")
    .map(half => (half ? half.split(":") : []));
  const missing = 8 - halves.flat().length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return null;
  const pieces = [...halves[0], ...Array(missing).fill("0"), ...(halves[1] ?? [])];
  if (!pieces.every(piece => /^[\da-f]{1,4}$/i.test(piece))) return null;
  const full = pieces.map(piece => parseInt(piece, 16).toString(16)).join(":");
  const [zeros] = (full.match(/\b0(?::0)+\b/g) ?? []).sort((left, right) => right.length - left.length);
  return `[${zeros ? full.replace(new RegExp(`:?\\b${zeros}\\b:?`), "::") : full}]`;
}

exports.parseHost = (text, isSpecial) => {
  if (text.startsWith("[")) return text.endsWith("]") ? parseIPv6(text.slice(1, -1)) : null;
  if (!isSpecial) return /[\0\t\n\r #/:<>?@[\\\]^|]/.test(text) ? null : encodeControls(text);
  const name = percentDecode(text).normalize("NFKC").toLowerCase().replaceAll("\u3002", ".");
  if (name === "" || /[\0- #%/:<>?@[\\\]^|\x7f\ufffd]/.test(name)) return null;
  if (/(^|\.)(\d+|0x[\da-f]*)\.?$/.test(name)) return parseIPv4(name.replace(/\.$/, "").split("."));
  return /[^\0-\x7f]/.test(name) ? require("punycode").toASCII(name) : name;
};
