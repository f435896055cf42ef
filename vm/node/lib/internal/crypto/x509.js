// X509Certificate, and Certificate, which reads the SPKACs of the old `keygen` element.
const { Hash } = require("internal/crypto/digests");
const { isKeyObject, materialOf, PublicKeyObject } = require("internal/crypto/key_object");
const { demand, hasFailed, openssl, present, readBytes, toBigInt, unlessFailed } = require("internal/crypto/openssl");
const { checkType, coded, invalidType, invalidValue } = require("internal/errors");
const { customInspect } = require("internal/objects");

// OpenSSL's X509_CHECK_FLAG_*: by the choice of `subject`, and by each option that differs from its default.
const SUBJECT_FLAGS = { __proto__: null, default: 0, always: 0x1, never: 0x20 };
const OPTION_FLAGS = [
  ["wildcards", true, 0x2],
  ["partialWildcards", true, 0x4],
  ["multiLabelWildcards", false, 0x8],
  ["singleLabelSubdomains", false, 0x10],
];

function readFlags(options = {}) {
  const { subject = "default" } = checkType(options, "options", "object");
  let flags = SUBJECT_FLAGS[checkType(subject, "options.subject", "string")];
  if (flags === undefined) throw invalidValue("options.subject", subject);
  for (const [name, usual, flag] of OPTION_FLAGS) {
    if (options[name] !== undefined && checkType(options[name], `options.${name}`, "boolean") !== usual) flags |= flag;
  }
  return flags;
}

function formatAddress(text) {
  const bytes = Buffer.from(text, "latin1");
  if (bytes.length === 4) return bytes.join(".");
  if (bytes.length !== 16) return `<invalid length=${bytes.length}>`;
  return Array.from({ length: 8 }, (_, index) =>
    bytes
      .readUInt16BE(2 * index)
      .toString(16)
      .toUpperCase(),
  ).join(":");
}

// A name that could pass for several, or for the end of the list, is quoted as in JSON.
function formatName([kind, value]) {
  if (kind === "IP Address") return `${kind}:${formatAddress(value)}`;
  const unsafe = kind === "DirName" || kind === "othername" ? /[^ -~\x80-\uffff]|[",\\']/g : /[^ -~]|[",\\']/g;
  if (value.search(unsafe) < 0) return `${kind}:${value}`;
  const escape = character => {
    if (character === "'") return character;
    return `"\\`.includes(character) ? `\\${character}` : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  };
  return `${kind}:"${value.replace(unsafe, escape)}"`;
}

// A key that comes again has a list, unless all are to.
function groupPairs(pairs, isAlwaysList) {
  const groups = Object.create(null);
  for (const [key, value] of pairs)
    groups[key] = key in groups ? [groups[key], value].flat() : isAlwaysList ? [value] : value;
  return groups;
}

function describeKey(key) {
  const handle = materialOf(key);
  const bits = openssl.bitsOfKey(handle);
  if (key.asymmetricKeyType === "rsa") {
    const hex = name =>
      toBigInt(demand(openssl.numberInKey(handle, name)))
        .toString(16)
        .toUpperCase();
    return { modulus: hex("n"), bits, exponent: `0x${hex("e")}`, pubkey: key.export({ type: "spki", format: "der" }) };
  }
  if (key.asymmetricKeyType !== "ec") return {};
  const asn1Curve = key.asymmetricKeyDetails.namedCurve;
  const nistCurve = asn1Curve && openssl.nistNameOf(asn1Curve);
  const pubkey = present(demand(openssl.bytesInKey(handle, "pub")));
  return { bits, pubkey, ...(asn1Curve && { asn1Curve }), ...(nistCurve && { nistCurve }) };
}

function checkKey(key, type) {
  if (!isKeyObject(key)) throw invalidType("pkey", "an instance of KeyObject", key);
  if (key.type !== type) throw invalidValue("pkey", key);
  return materialOf(key);
}

const SHOWN = `subject subjectAltName issuer infoAccess validFrom validTo fingerprint fingerprint256 fingerprint512
  keyUsage serialNumber`.split(/\s+/);

let setIssuerCertificate;

class X509Certificate {
  #handle;
  #facts;
  #publicKey;
  #issuerCertificate;

  static {
    // For `tls`, which alone knows a certificate's chain.
    setIssuerCertificate = (certificate, issuer) => (certificate.#issuerCertificate = issuer);
  }

  constructor(data) {
    if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
      throw invalidType("buffer", "of type string or an instance of Buffer, TypedArray, or DataView", data);
    }
    this.#handle = demand(openssl.readCertificate(readBytes(data, "buffer")));
    this.#facts = openssl.describeCertificate(this.#handle);
  }

  #fingerprint(algorithm) {
    return new Hash(algorithm)
      .update(this.raw)
      .digest("hex")
      .toUpperCase()
      .replace(/..(?!$)/g, "$&:");
  }

  #match(native, name, label, options, complaint) {
    const matched = native(this.#handle, checkType(name, label, "string"), readFlags(options));
    if (hasFailed(matched)) throw coded(TypeError, "ERR_INVALID_ARG_VALUE", complaint);
    return matched || undefined;
  }

  get subject() {
    return this.#facts.subject[0] || undefined;
  }
  get subjectAltName() {
    return this.#facts.alternativeNames?.map(formatName).join(", ");
  }
  get issuer() {
    return this.#facts.issuer[0] || undefined;
  }
  get issuerCertificate() {
    return this.#issuerCertificate;
  }
  get infoAccess() {
    return this.#facts.accesses?.map(access => `${access[2]} - ${formatName(access)}`).join("\n");
  }
  get validFrom() {
    return this.#facts.validFrom;
  }
  get validTo() {
    return this.#facts.validTo;
  }
  get fingerprint() {
    return this.#fingerprint("sha1");
  }
  get fingerprint256() {
    return this.#fingerprint("sha256");
  }
  get fingerprint512() {
    return this.#fingerprint("sha512");
  }
  get keyUsage() {
    return this.#facts.usages?.flat();
  }
  get serialNumber() {
    return this.#facts.serialNumber;
  }
  get raw() {
    return present(demand(openssl.certificateDer(this.#handle)));
  }
  get publicKey() {
    return (this.#publicKey ??= new PublicKeyObject(demand(openssl.certificateKey(this.#handle))));
  }
  get ca() {
    return this.#facts.isAuthority;
  }

  checkHost(name, options) {
    return this.#match(openssl.matchHost, name, "name", options, "Invalid name");
  }
  checkEmail(email, options) {
    return this.#match(openssl.matchEmail, email, "email", options, "Invalid name");
  }
  checkIP(address, options) {
    return this.#match(openssl.matchAddress, address, "ip", options, "Invalid IP");
  }
  checkIssued(issuer) {
    if (!(#handle in Object(issuer))) throw invalidType("otherCert", "an instance of X509Certificate", issuer);
    return openssl.isIssuedBy(this.#handle, issuer.#handle);
  }
  checkPrivateKey(key) {
    return openssl.areKeysEqual(checkKey(key, "private"), materialOf(this.publicKey));
  }
  verify(key) {
    return openssl.isSignedBy(this.#handle, checkKey(key, "public"));
  }

  toString() {
    const lines = this.raw.toString("base64").replace(/.{1,64}/g, "$&\n");
    return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  }
  toJSON() {
    return this.toString();
  }

  toLegacyObject() {
    const { subject, issuer, accesses, usages } = this.#facts;
    const accessPairs = accesses?.map(([kind, value, method]) => [
      `${method} - ${kind}`,
      kind === "IP Address" ? formatAddress(value) : value,
    ]);
    const handle = unlessFailed(openssl.certificateKey(this.#handle));
    return {
      subject: groupPairs(subject[1], false),
      issuer: groupPairs(issuer[1], false),
      ...(this.#facts.alternativeNames && { subjectaltname: this.subjectAltName }),
      ...(accesses && { infoAccess: groupPairs(accessPairs, true) }),
      ca: this.ca,
      ...(handle && describeKey(new PublicKeyObject(handle))),
      valid_from: this.validFrom,
      valid_to: this.validTo,
      fingerprint: this.fingerprint,
      fingerprint256: this.fingerprint256,
      fingerprint512: this.fingerprint512,
      ...(usages && { ext_key_usage: this.keyUsage }),
      serialNumber: this.serialNumber,
      raw: this.raw,
    };
  }

  [customInspect](depth, options, inspect) {
    if (depth < 0) return this;
    const fields = Object.fromEntries(SHOWN.map(name => [name, this[name]]));
    return `X509Certificate ${inspect(fields, { ...options, depth })}`;
  }
}

function readSpkac(spkac, encoding) {
  const bytes = readBytes(spkac, "spkac", encoding);
  return bytes.length > 0 ? openssl.readSpkac(bytes) : undefined;
}

function Certificate() {
  if (!(this instanceof Certificate)) return new Certificate();
}

for (const holder of [Certificate, Certificate.prototype]) {
  Object.assign(holder, {
    verifySpkac: (spkac, encoding) => readSpkac(spkac, encoding)?.[2] ?? false,
    exportPublicKey(spkac, encoding) {
      const parts = readSpkac(spkac, encoding);
      return parts ? present(demand(openssl.writePublicKey(parts[0], true, false))) : "";
    },
    exportChallenge(spkac, encoding) {
      const parts = readSpkac(spkac, encoding);
      return parts ? Buffer.from(parts[1]) : "";
    },
  });
}

module.exports = { Certificate, setIssuerCertificate, X509Certificate };
