// Hashes, keyed hashes and random bytes.
const { Buffer } = require("buffer");
const { toBytes } = require("internal/encodings");
const { checked, checkInteger, checkType, coded, withMissing } = require("internal/errors");
const { Transform } = require("stream");

// In the binding's order.
const BLOCK_SIZES = { md5: 64, ripemd160: 64, sha1: 64, sha256: 64, sha384: 128, sha512: 128 };
const NAMES = Object.keys(BLOCK_SIZES);

function findAlgorithm(name) {
  const index = NAMES.indexOf(
    checkType(name, "algorithm", "string")
      .toLowerCase()
      .replace(/^rsa|-/g, ""),
  );
  if (index < 0) throw coded(Error, "ERR_CRYPTO_INVALID_DIGEST", `Digest method not supported: ${name}`);
  return index;
}

const present = (buffer, encoding) => (encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer);

class Hash extends Transform {
  #algorithm;
  #state;

  constructor(algorithm) {
    super();
    this.#algorithm = findAlgorithm(algorithm);
    this.#state = new Uint8Array(binding.startHash(this.#algorithm));
  }

  update(data, encoding) {
    binding.updateHash(this.#algorithm, this.#openState(), toBytes(data, encoding));
    return this;
  }

  digest(encoding) {
    const digest = Buffer.from(binding.finishHash(this.#algorithm, this.#openState()));
    this.#state = null;
    return present(digest, encoding);
  }

  copy() {
    const copy = new Hash(NAMES[this.#algorithm]);
    copy.#state.set(this.#openState());
    return copy;
  }

  _transform(chunk, encoding, callback) {
    callback(void this.update(chunk));
  }
  _flush(callback) {
    callback(null, this.digest());
  }

  #openState() {
    if (!this.#state) throw coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#state;
  }
}

// RFC 2104
class Hmac extends Hash {
  #outer;

  constructor(algorithm, key) {
    super(algorithm);
    const block = new Uint8Array(BLOCK_SIZES[NAMES[findAlgorithm(algorithm)]]),
      bytes = toBytes(key, undefined, "key");
    block.set(bytes.length > block.length ? new Hash(algorithm).update(bytes).digest() : bytes);
    this.update(block.map(byte => byte ^ 0x36));
    this.#outer = new Hash(algorithm).update(block.map(byte => byte ^ 0x5c));
  }

  digest(encoding) {
    return this.#outer.update(super.digest()).digest(encoding);
  }
}

function randomFillSync(target, offset = 0, size = undefined) {
  checked(binding.fillRandomly(toBytes(target, undefined, "buf").subarray(offset).subarray(0, size)), "getrandom");
  return target;
}

// A draw above the last whole multiple of the range is rejected, so that no result is likelier than another.
function randomInt(lowest, limit) {
  const DRAWS = 2 ** 48;
  if (limit === undefined) [lowest, limit] = [0, lowest];
  const range = checkInteger(limit, "max", checkInteger(lowest, "min", -DRAWS) + 1, lowest + DRAWS - 1) - lowest;
  for (;;) {
    const draw = randomFillSync(Buffer.alloc(6)).readUIntBE(0, 6);
    if (draw < DRAWS - (DRAWS % range)) return lowest + (draw % range);
  }
}

function randomUUID() {
  const bytes = randomFillSync(Buffer.alloc(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function timingSafeEqual(left, right) {
  const [these, those] = [toBytes(left), toBytes(right)];
  if (these.length !== those.length)
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return these.reduce((differences, byte, index) => differences | (byte ^ those[index]), 0) === 0;
}

const withOptionalCallback =
  operation =>
  (...values) => {
    const callback = typeof values.at(-1) === "function" && values.pop();
    return callback ? void setImmediate(callback, null, operation(...values)) : operation(...values);
  };

const getRandomValues = target => randomFillSync(target);
const subtle = {
  digest: async (algorithm, data) => new Hash(algorithm.name ?? algorithm).update(data).digest().buffer,
};

module.exports = withMissing(
  "crypto",
  `createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey
  createPublicKey createSecretKey createSign createVerify generateKeyPair generateKeyPairSync hkdf hkdfSync KeyObject
  pbkdf2 pbkdf2Sync scrypt scryptSync sign verify`,
  {
    getRandomValues,
    Hash,
    Hmac,
    randomFillSync,
    randomUUID,
    subtle,
    timingSafeEqual,
    createHash: algorithm => new Hash(algorithm),
    createHmac: (algorithm, key) => new Hmac(algorithm, key),
    getHashes: () => [...NAMES],
    hash: (algorithm, data, encoding = "hex") => new Hash(algorithm).update(data).digest(encoding),
    randomBytes: withOptionalCallback(size => randomFillSync(Buffer.alloc(size))),
    randomFill: withOptionalCallback(randomFillSync),
    randomInt: withOptionalCallback(randomInt),
    webcrypto: { getRandomValues, randomUUID, subtle },
  },
);
