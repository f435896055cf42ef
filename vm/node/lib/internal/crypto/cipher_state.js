// One encryption or decryption with a symmetric cipher, and the rules of the modes that authenticate.
const { allocate } = require("internal/buffer/class");
const { unknownCipher } = require("internal/crypto/key_output");
const { demand, hasFailed, invalidState, MAX_SIZE, openssl, present, toError } = require("internal/crypto/openssl");
const { checkInt32, checkType, coded, invalidType } = require("internal/errors");

const MOST_GROWTH = openssl.mostGrowth();
const FULL_TAG_SIZE = 16;
const CHACHA = "chacha20-poly1305";
const CHACHA_IV_SIZE = 12;

function findCipher(nameOrNumber) {
  const isName = typeof nameOrNumber === "string";
  const facts = openssl.describeCipher(isName ? nameOrNumber : "", isName ? 0 : nameOrNumber);
  if (!facts) return undefined;
  const [mode, name, nid, blockSize, ivLength, keyLength] = facts;
  return { mode, name: name.toLowerCase(), nid, blockSize, ivLength, keyLength };
}

const authenticates = ({ mode, name }) => mode === "gcm" || mode === "ccm" || mode === "ocb" || name === CHACHA;

// It sets the size too, for a cipher that has a choice.
function acceptsIvSize(cipher, handle, size) {
  if (!authenticates(cipher)) return size === cipher.ivLength;
  // OpenSSL would take a longer one, and ignore a part of it.
  if (cipher.name === CHACHA && size > CHACHA_IV_SIZE) return false;
  return size > 0 && openssl.setIvSize(handle, size);
}

const isGcmTagSize = size => size === 4 || size === 8 || (size >= 12 && size <= FULL_TAG_SIZE);
const invalidTag = message => coded(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", message);
const invalidTagSize = size => invalidTag(`Invalid authentication tag length: ${size}`);
const invalidStateFor = operation => invalidState(`Invalid state for operation ${operation}`);

const NOT_AUTHENTIC = "Unsupported state or unable to authenticate data";

class CipherState {
  #cipher;
  #encrypts;
  #handle; // Undefined once it is finished.
  #tagSize;
  #tag;
  #maxSize = MAX_SIZE - MOST_GROWTH; // Of one update.
  #hasInput = false;
  #isForged = false; // CCM finds that out early, but is to say so at the end.

  constructor(name, encrypts, key, iv, tagSize) {
    const cipher = (this.#cipher = findCipher(name));
    if (!cipher) throw unknownCipher();
    this.#encrypts = encrypts;
    const handle = (this.#handle = demand(openssl.openCipher(cipher.nid, encrypts)));
    if (!acceptsIvSize(cipher, handle, iv.length)) {
      throw coded(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
    }
    if (authenticates(cipher)) this.#setTagSize(name, tagSize);
    // What CCM's nonce leaves of a block counts the message's bytes.
    if (cipher.mode === "ccm") this.#maxSize = Math.min(this.#maxSize, 256 ** (15 - iv.length) - 1);
    if (key.length !== cipher.keyLength && (key.length === 0 || !openssl.setKeySize(handle, key.length))) {
      throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    }
    demand(openssl.setKey(handle, key, iv), "Failed to initialize cipher");
  }

  #setTagSize(name, size) {
    if (this.#cipher.mode === "gcm") {
      if (size !== undefined && !isGcmTagSize(size)) throw invalidTagSize(size);
    } else {
      if (this.#cipher.name === CHACHA) size ??= FULL_TAG_SIZE;
      if (size === undefined) throw invalidTag(`authTagLength required for ${name}`);
      if (size === 0 || size > FULL_TAG_SIZE || !openssl.setTagSize(this.#handle, size)) throw invalidTagSize(size);
    }
    this.#tagSize = size;
  }

  #checkSize(size) {
    if (size > this.#maxSize) throw coded(RangeError, "ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length");
  }

  get #decryptsCcm() {
    return this.#cipher.mode === "ccm" && !this.#encrypts;
  }

  setPadding(pads) {
    if (!this.#handle) throw invalidStateFor("setAutoPadding");
    openssl.setPadding(this.#handle, pads);
  }

  addAssociatedData(data, messageSize) {
    if (!this.#handle || !authenticates(this.#cipher)) throw invalidStateFor("setAAD");
    if (this.#cipher.mode === "ccm") {
      if (messageSize === undefined) {
        throw coded(TypeError, "ERR_MISSING_ARGS", "options.plaintextLength required for CCM mode with AAD");
      }
      this.#checkSize(messageSize);
      if (!openssl.announceSize(this.#handle, messageSize)) throw invalidStateFor("setAAD");
    }
    if (!openssl.addAssociatedData(this.#handle, data)) throw invalidStateFor("setAAD");
  }

  getTag() {
    if (!this.#encrypts || !this.#tag) throw invalidStateFor("getAuthTag");
    return present(this.#tag.slice(0));
  }

  setTag(tag) {
    if (!this.#handle || this.#encrypts || this.#tag || !authenticates(this.#cipher))
      throw invalidStateFor("setAuthTag");
    const size = tag.length;
    if (this.#tagSize === undefined ? !isGcmTagSize(size) : size !== this.#tagSize) throw invalidTagSize(size);
    if (!openssl.setTag(this.#handle, tag)) throw invalidStateFor("setAuthTag");
    this.#tag = tag;
  }

  update(input) {
    const complaint = "Trying to add data in unsupported state";
    if (!this.#handle) throw invalidState(complaint);
    this.#checkSize(input.length);
    this.#hasInput = true;
    const output = allocate(input.length + MOST_GROWTH);
    const size = openssl.updateCipher(this.#handle, input, output);
    if (!hasFailed(size)) return output.subarray(0, size);
    if (!this.#decryptsCcm) throw toError(size, complaint);
    this.#isForged = true;
    return allocate(0);
  }

  finish() {
    const handle = this.#handle;
    if (!handle) throw invalidState("Invalid state");
    const isAuthenticated = authenticates(this.#cipher);
    // CCM does all its work in one update, even for an empty message.
    if (this.#cipher.mode === "ccm" && !this.#hasInput) this.update(allocate(0));
    this.#handle = undefined;
    if (isAuthenticated && !this.#encrypts && (!this.#tag || this.#isForged)) throw new Error(NOT_AUTHENTIC);
    if (this.#decryptsCcm) return allocate(0);
    const output = openssl.finishCipher(handle);
    if (hasFailed(output) && isAuthenticated && !this.#encrypts) throw new Error(NOT_AUTHENTIC);
    demand(output, "Unsupported state");
    if (isAuthenticated && this.#encrypts) this.#tag = demand(openssl.getTag(handle, this.#tagSize ?? FULL_TAG_SIZE));
    return present(output);
  }
}

function getCipherInfo(nameOrNumber, options = {}) {
  if (typeof nameOrNumber === "number") checkInt32(nameOrNumber, "nameOrNid");
  else if (typeof nameOrNumber !== "string")
    throw invalidType("nameOrNid", "one of type string or number", nameOrNumber);
  const { keyLength, ivLength } = checkType(options, "options", "object");
  if (keyLength !== undefined) checkInt32(keyLength, "options.keyLength");
  if (ivLength !== undefined) checkInt32(ivLength, "options.ivLength");
  const cipher = findCipher(nameOrNumber);
  if (!cipher) return undefined;
  const handle = demand(openssl.openCipher(cipher.nid, true));
  if (keyLength !== undefined && !openssl.setKeySize(handle, keyLength)) return undefined;
  if (ivLength !== undefined && !acceptsIvSize(cipher, handle, ivLength)) return undefined;
  Object.assign(cipher, { ivLength: ivLength ?? cipher.ivLength, keyLength: keyLength ?? cipher.keyLength });
  if (cipher.mode === "stream") delete cipher.blockSize;
  if (cipher.ivLength === 0) delete cipher.ivLength;
  return cipher;
}

const getCiphers = () => {
  const names = openssl.listCiphers();
  return [...new Map(names.map(name => [name.toLowerCase(), name])).values()].sort(); // Most come in both cases.
};

module.exports = { CipherState, getCipherInfo, getCiphers };
