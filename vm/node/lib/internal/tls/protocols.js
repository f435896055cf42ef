// Lists of application protocols, in ALPN's form: each name after its length.
const { toBytes } = require("internal/encodings");
const { coded } = require("internal/errors");

// Bytes are taken to be in that form already. Anything else gives undefined.
exports.packProtocols = given => {
  if (ArrayBuffer.isView(given)) return Buffer.from(toBytes(given));
  if (!Array.isArray(given)) return undefined;
  const parts = given.flatMap((name, index) => {
    const bytes = Buffer.from(name);
    if (bytes.length <= 255) return [Buffer.of(bytes.length), bytes];
    const message =
      `The byte length of the protocol at index ${index} exceeds the maximum length. ` +
      `It must be <= 255. Received ${bytes.length}`;
    throw coded(RangeError, "ERR_OUT_OF_RANGE", message);
  });
  return Buffer.concat(parts);
};

// From a string with a character for each byte.
exports.unpackProtocols = text => {
  const names = [];
  for (let start = 0; start < text.length; start += 1 + text.charCodeAt(start))
    names.push(text.substr(start + 1, text.charCodeAt(start)));
  return names;
};

exports.refuseBoth = ({ ALPNCallback, ALPNProtocols }) => {
  if (!ALPNCallback || !ALPNProtocols) return;
  throw coded(
    TypeError,
    "ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS",
    "The ALPNCallback and ALPNProtocols TLS options are mutually exclusive",
  );
};
