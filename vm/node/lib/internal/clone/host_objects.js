// The host's own classes that can be cloned, by their tags. `describe` gives plain data, or undefined for an object
// that only has the tag, and `revive` makes an object of that data again.
const { defineHidden } = require("internal/clone/kinds");
const { cloneTag } = require("internal/objects");

const blobs = () => require("internal/blob");

const blob = {
  describe: object => (blobs().isBlob(object) ? blobs().describeBlob(object) : undefined),
  revive: ({ parts, name, ...options }) =>
    name === undefined ? new Blob(parts, options) : new File(parts, name, options),
};

const keys = () => require("internal/crypto/key_object");
const ENCODINGS = { public: { format: "der", type: "spki" }, private: { format: "der", type: "pkcs8" } };

const keyObject = {
  describe: key => (keys().isKeyObject(key) ? [key.type, new Uint8Array(key.export(ENCODINGS[key.type]))] : undefined),
  revive([type, key]) {
    const { createPrivateKey, createPublicKey, createSecretKey } = require("crypto");
    if (type === "secret") return createSecretKey(key);
    return (type === "public" ? createPublicKey : createPrivateKey)({ key, ...ENCODINGS[type] });
  },
};

// Node's clone of such an object shares its state. A copy would lose the later changes without a word.
const unshareable = name => ({
  describe() {
    throw new DOMException(`A ${name} could not be cloned.`, "DataCloneError");
  },
});

const CLASSES = {
  __proto__: null,
  Blob: blob,
  File: blob,
  KeyObject: keyObject,
  CryptoKey: {
    describe: key => (keys().isCryptoKey(key) ? { ...keys().slotsOf(key) } : undefined),
    revive: slots => keys().createCryptoKey(slots),
  },
  DOMException: {
    describe: error => (error instanceof DOMException ? [error.message, error.name, error.stack] : undefined),
    revive([message, name, stack]) {
      const error = new DOMException(message, name);
      defineHidden(error, "stack", stack);
      return error;
    },
  },
  BlockList: unshareable("BlockList"),
  Histogram: unshareable("histogram"),
  SocketAddress: {
    describe: address => address.toJSON(),
    revive: fields => new (require("net").SocketAddress)(fields),
  },
  "WebAssembly.Module": {
    describe: module => binding.webAssemblyNatives().bytesOfModule(module),
    revive: bytes => new WebAssembly.Module(bytes),
  },
};

// Undefined for an object of any other class.
exports.describe = object => {
  const tag = object[Symbol.toStringTag] ?? object[cloneTag];
  const data = typeof tag === "string" ? CLASSES[tag]?.describe(object) : undefined;
  return data === undefined ? undefined : [tag, data];
};

exports.revive = ([tag, data]) => CLASSES[tag].revive(data);
