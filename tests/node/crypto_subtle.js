// crypto.subtle.
const { fixture } = require("./support/crypto");

const { subtle } = crypto;
const data = new TextEncoder().encode("some data, longer than a block");
const hex = bytes => Buffer.from(bytes).toString("hex");
const refusal = promise =>
  promise.then(
    () => "accepted",
    error => error.name,
  );

async function symmetric() {
  const password = await subtle.importKey("raw", data, "PBKDF2", false, ["deriveKey"]);
  const derivation = { name: "PBKDF2", hash: "SHA-256", salt: data, iterations: 2 };
  const algorithms = [
    { name: "AES-GCM", iv: new Uint8Array(12), additionalData: data, tagLength: 96 },
    { name: "AES-CBC", iv: new Uint8Array(16) },
    { name: "AES-CTR", counter: new Uint8Array(16).fill(255), length: 4 }, // It wraps round.
  ];
  for (const algorithm of algorithms) {
    const key = await subtle.deriveKey(derivation, password, { ...algorithm, length: 128 }, true, [
      "encrypt",
      "decrypt",
    ]);
    const hidden = await subtle.encrypt(algorithm, key, data);
    console.log(hex(hidden), hex(await subtle.decrypt(algorithm, key, hidden)) === hex(data));
    console.log((await subtle.exportKey("jwk", key)).alg, await refusal(subtle.decrypt(algorithm, key, data)));
  }
  const mac = await subtle.importKey("raw", data.subarray(0, 16), { name: "hmac", hash: "SHA-1" }, true, ["sign"]);
  console.log(hex(await subtle.sign("HMAC", mac, data)), mac.algorithm.length);
  const wrapper = await subtle.importKey("raw", new Uint8Array(16), "AES-KW", false, ["wrapKey", "unwrapKey"]);
  const wrapped = await subtle.wrapKey("raw", mac, wrapper, "AES-KW");
  const unwrapped = await subtle.unwrapKey("raw", wrapped, wrapper, "AES-KW", mac.algorithm, true, ["sign"]);
  console.log(hex(wrapped), hex(await subtle.exportKey("raw", unwrapped)));
  console.log(
    await refusal(subtle.exportKey("raw", wrapper)),
    await refusal(subtle.verify("HMAC", unwrapped, data, data)),
  );
}

async function asymmetric() {
  for (const algorithm of [{ name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" }, { name: "Ed25519" }]) {
    const { privateKey, publicKey } = await subtle.generateKey(algorithm, false, ["sign", "verify"]);
    const signature = await subtle.sign(algorithm, privateKey, data);
    for (const format of ["raw", "spki", "jwk"]) {
      const copy = await subtle.importKey(format, await subtle.exportKey(format, publicKey), algorithm, true, [
        "verify",
      ]);
      console.log(algorithm.name, format, signature.byteLength, await subtle.verify(algorithm, copy, signature, data));
    }
  }
  const der = require("crypto").createPrivateKey(fixture("server-key.pem")).export({ type: "pkcs8", format: "der" });
  const rsa = await subtle.importKey("pkcs8", der, { name: "RSASSA-PKCS1-v1_5", hash: "SHA-384" }, false, ["sign"]);
  console.log(rsa.algorithm, hex(await subtle.digest("SHA-1", await subtle.sign(rsa.algorithm, rsa, data))));
  const curve = { name: "ECDH", namedCurve: "P-256" };
  const [ann, bob] = await Promise.all([0, 1].map(() => subtle.generateKey(curve, false, ["deriveBits"])));
  const agree = async (own, peer) =>
    hex(await subtle.deriveBits({ ...curve, public: peer.publicKey }, own.privateKey, 128));
  console.log((await agree(ann, bob)) === (await agree(bob, ann)));
  console.log(await refusal(subtle.importKey("raw", new Uint8Array(65).fill(4), curve, true, [])));
  console.log(await refusal(subtle.generateKey(curve, false, ["sign"])), await refusal(subtle.digest("MD5", data)));
}

symmetric().then(asymmetric);
