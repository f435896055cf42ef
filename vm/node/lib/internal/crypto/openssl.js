// OpenSSL's natives, their failures as errors, and the ways in which bytes go in and come out.
const { toBuffer } = require("internal/buffer/class");
const { find, holdsBytes, toBytes } = require("internal/encodings");
const { coded, invalidType, outOfRange } = require("internal/errors");

const openssl = binding.createOpenSslNatives();

const MAX_SIZE = 2 ** 31 - 1;
const NO_BYTES = new Uint8Array(0);
const BYTE_TYPES = "an instance of ArrayBuffer, Buffer, TypedArray, or DataView";

// How an error's code names the part of OpenSSL that it came from. It does not name the others.
const LIBRARIES = {
  __proto__: null,
  "asn1 encoding routines": "ASN1_",
  "bignum routines": "BN_",
  "common libcrypto routines": "CRYPTO_",
  "Diffie-Hellman routines": "DH_",
  "digital envelope routines": "EVP_",
  "dsa routines": "DSA_",
  "elliptic curve routines": "EC_",
  "PEM routines": "PEM_",
  "PKCS12 routines": "PKCS12_",
  "rsa routines": "RSA_",
  "x509 certificate routines": "X509_",
};

const hasFailed = result => result?.openSslErrors !== undefined;
const operationFailed = message => Object.assign(new Error(message), { code: "ERR_CRYPTO_OPERATION_FAILED" });
const invalidState = message => coded(Error, "ERR_CRYPTO_INVALID_STATE", message);

// The oldest complaint is the cause. The fallback is for when OpenSSL has made none.
function toError({ openSslErrors: [first, ...later] }, fallback = "The operation failed") {
  if (!first) return operationFailed(fallback);
  const [message, library, reason] = first;
  const prefix = library === "SSL routines" ? "SSL_" : `OSSL_${LIBRARIES[library] ?? ""}`;
  const code = `ERR_${prefix}${reason.toUpperCase().replaceAll(" ", "_")}`;
  const stack = later.length > 0 && { opensslErrorStack: later.map(([text]) => text).reverse() };
  return Object.assign(new Error(message), stack, { library, reason, code });
}

function demand(result, fallback) {
  if (hasFailed(result)) throw toError(result, fallback);
  return result;
}

const unlessFailed = result => (hasFailed(result) ? undefined : result);

// A call of a native that may take long, and what is to be made of its result.
class Job {
  constructor(native, inputs, finish = result => result) {
    this.native = native;
    this.inputs = inputs;
    this.finish = finish;
  }

  map(convert) {
    return new Job(this.native, this.inputs, result => convert(this.finish(result)));
  }

  runNow() {
    return this.finish(demand(this.native(...this.inputs)));
  }

  // On the thread pool.
  runLater(callback) {
    this.native(...this.inputs, result => {
      try {
        result = this.finish(demand(result));
      } catch (error) {
        return callback(error);
      }
      return callback(null, result);
    });
  }

  promise() {
    return new Promise((resolve, reject) => this.runLater((error, value) => (error ? reject(error) : resolve(value))));
  }
}

// A Uint8Array, from a string or any kind of buffer.
function readBytes(value, name, encoding) {
  if (typeof value !== "string" && !holdsBytes(value))
    throw invalidType(name, `of type string or ${BYTE_TYPES}`, value);
  const bytes = toBytes(value, encoding === "buffer" ? undefined : encoding);
  if (bytes.length > MAX_SIZE) throw outOfRange(`${name}.byteLength`, `<= ${MAX_SIZE}`, bytes.length);
  return bytes;
}

// A Buffer, or text if there is an encoding.
function present(bytes, encoding) {
  const buffer = toBuffer(toBytes(bytes));
  return encoding && find(encoding) ? buffer.toString(encoding) : buffer;
}

const toBigInt = bytes => BigInt(`0x0${present(bytes, "hex")}`);

function fromBigInt(number) {
  const digits = number.toString(16);
  return toBytes(digits.length % 2 === 0 ? digits : `0${digits}`, "hex");
}

function padStart(bytes, size) {
  const padded = new Uint8Array(Math.max(size, bytes.byteLength));
  padded.set(toBytes(bytes), padded.length - bytes.byteLength);
  return padded;
}

// For natives that take named parameters. Those that are undefined are left out.
const parameters = record => Object.entries(record).filter(([, value]) => value !== undefined);
const bigNumber = bytes => [bytes];

module.exports = {
  bigNumber,
  BYTE_TYPES,
  demand,
  fromBigInt,
  hasFailed,
  invalidState,
  Job,
  MAX_SIZE,
  NO_BYTES,
  openssl,
  operationFailed,
  padStart,
  parameters,
  present,
  readBytes,
  toBigInt,
  toError,
  unlessFailed,
};
