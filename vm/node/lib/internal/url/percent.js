// Percent-encoding, and the sets of characters that the URL Standard applies it to.
const { decode, toBytes } = require("internal/encodings");

const escapeBytes = text => decode(toBytes(text), "hex").toUpperCase().replace(/../g, "%$&");
const encoder = pattern => text => text.replace(pattern, escapeBytes);

module.exports = {
  encodeControls: encoder(/[^ -~]+/g),
  encodeFragment: encoder(/[^!-~]+|["<>`]/g),
  encodeQuery: encoder(/[^!-~]+|["#<>]/g),
  encodeSpecialQuery: encoder(/[^!-~]+|["#<>']/g),
  encodePath: encoder(/[^!-~]+|["#<>?`{}]/g),
  encodeFilePath: encoder(/[^!-}]+|["#%<>?[\\\]^`{|}]/g),
  encodeUserInfo: encoder(/[^!-~]+|["#<>?`{}/:;=@[\\\]^|]/g),
  encodeForm: text => text.replace(/[^\w*.\- ]+/g, escapeBytes).replaceAll(" ", "+"),
  percentDecode: text => text.replace(/(?:%[\da-f]{2})+/gi, run => decode(toBytes(run.replaceAll("%", ""), "hex"))),
};
