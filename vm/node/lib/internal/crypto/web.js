// The global `crypto`: https://w3c.github.io/webcrypto/.
const { CryptoKey } = require("internal/crypto/key_object");
const { randomFillSync, randomUUID } = require("internal/crypto/random");
const { illegalConstructor, invalidThis, missingArguments } = require("internal/errors");
const { defineInterface } = require("internal/web_interface");

const MAX_RANDOM_BYTES = 65536;

// With the arguments that each must have.
const METHODS = {
  encrypt: "algorithm key data",
  decrypt: "algorithm key data",
  sign: "algorithm key data",
  verify: "algorithm key signature data",
  digest: "algorithm data",
  generateKey: "algorithm extractable keyUsages",
  deriveKey: "algorithm baseKey derivedKeyType extractable keyUsages",
  deriveBits: "algorithm baseKey",
  importKey: "format keyData algorithm extractable keyUsages",
  exportKey: "format key",
  wrapKey: "format key wrappingKey wrapAlgorithm",
  unwrapKey: "format wrappedKey unwrappingKey unwrapAlgorithm unwrappedKeyAlgorithm extractable keyUsages",
};

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }
}

for (const [name, list] of Object.entries(METHODS)) {
  const required = list.split(" ");
  const { [name]: method } = {
    async [name](...values) {
      if (this !== subtle) throw invalidThis("SubtleCrypto");
      if (values.length < required.length) throw missingArguments(...required);
      return require("internal/crypto/subtle/operations")[name](...values);
    },
  };
  SubtleCrypto.prototype[name] = Object.defineProperty(method, "length", { value: required.length });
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

module.exports = { crypto, Crypto, CryptoKey, SubtleCrypto };
