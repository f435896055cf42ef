// The global `crypto`: https://w3c.github.io/webcrypto/, as far as random values and digests.
const { randomFillSync, randomUUID } = require("internal/crypto/random");
const { holdsBytes, toBytes } = require("internal/encodings");
const {
  coded,
  illegalConstructor,
  invalidThis,
  invalidType,
  missingArguments,
  unsupported,
} = require("internal/errors");
const { defineInterface } = require("internal/web_interface");

const MAX_RANDOM_BYTES = 65536;
const DIGESTS = ["SHA-1", "SHA-256", "SHA-384", "SHA-512"];

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  async digest(algorithm, data) {
    if (this !== subtle) throw invalidThis("SubtleCrypto");
    if (arguments.length < 2) throw missingArguments("algorithm", "data");
    const name = typeof algorithm === "object" && algorithm !== null ? algorithm.name : `${algorithm}`;
    if (!holdsBytes(data))
      throw invalidType("data", "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", data);
    if (name === undefined) throw coded(TypeError, "ERR_MISSING_OPTION", "algorithm.name is required");
    if (!DIGESTS.includes(`${name}`.toUpperCase())) {
      throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
    }
    return require("internal/crypto/digests").hash(`${name}`, toBytes(data), "buffer").buffer;
  }
}

const NEEDING_KEYS =
  "decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey";
for (const name of NEEDING_KEYS.split(" ")) {
  SubtleCrypto.prototype[name] = () => Promise.reject(unsupported(`crypto.subtle.${name}`));
}

function checkReceiver(receiver) {
  if (receiver !== crypto) throw invalidThis("Crypto");
}

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    checkReceiver(this);
    return subtle;
  }

  getRandomValues(array) {
    checkReceiver(this);
    if (arguments.length === 0) throw missingArguments("typedArray");
    if (!/^(Big)?(Int|Uint)\d/.test(binding.classOf(array))) {
      throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > MAX_RANDOM_BYTES) {
      throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    }
    return randomFillSync(array);
  }

  randomUUID() {
    checkReceiver(this);
    return randomUUID();
  }
}

defineInterface(SubtleCrypto);
defineInterface(Crypto);
const subtle = Object.create(SubtleCrypto.prototype);
const crypto = Object.create(Crypto.prototype);

module.exports = { crypto, Crypto, SubtleCrypto };
