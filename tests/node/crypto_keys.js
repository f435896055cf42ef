// Key objects and their formats, signatures, RSA's encryption, and agreeing on a secret.
const crypto = require("crypto");
const { attempt, fixture } = require("./support/crypto");

const rsa = crypto.createPrivateKey(fixture("server-key.pem"));
const rsaPublic = crypto.createPublicKey(rsa);
console.log(rsa.type, rsaPublic.type, rsa.asymmetricKeyType, rsa.asymmetricKeyDetails);
console.log(Object.keys(rsa.export({ format: "jwk" })).join(), rsaPublic.export({ format: "jwk" }).e);
console.log(crypto.hash("sha1", rsaPublic.export({ type: "pkcs1", format: "pem" })));

const pairs = {
  rsa: { privateKey: rsa, publicKey: rsaPublic },
  ec: crypto.generateKeyPairSync("ec", { namedCurve: "P-384" }),
  ed25519: crypto.generateKeyPairSync("ed25519"),
};
const message = Buffer.from("a message");
for (const [type, { privateKey, publicKey }] of Object.entries(pairs)) {
  const forms = [{ format: "jwk" }, { format: "der", type: "pkcs8" }, { format: "pem", type: "pkcs8" }];
  forms.push({ format: "der", type: "pkcs8", cipher: "aes-128-cbc", passphrase: "sésame" });
  const returns = forms.map(form =>
    crypto.createPrivateKey({ ...form, key: privateKey.export(form) }).equals(privateKey),
  );
  const digest = type === "ed25519" ? null : "sha256";
  const signature = crypto.sign(digest, message, privateKey);
  const verdicts = [message, Buffer.from("another")].map(data => crypto.verify(digest, data, publicKey, signature));
  console.log(type, returns.join(), verdicts.join(), structuredClone(publicKey).equals(publicKey));
}

// Each setting must reach OpenSSL.
console.log(
  crypto.generateKeyPairSync("rsa", { modulusLength: 520, publicExponent: 3 }).publicKey.asymmetricKeyDetails,
);
console.log(crypto.hash("sha1", crypto.createSign("RSA-SHA256").update(message).sign(rsa)));
const pss = { padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength: 7 };
const salted = crypto.sign("sha256", message, { key: rsa, ...pss });
for (const options of [pss, { ...pss, saltLength: 8 }, {}]) {
  console.log(
    crypto
      .createVerify("sha256")
      .update(message)
      .verify({ key: rsaPublic, ...options }, salted),
  );
}
const flat = { key: pairs.ec.privateKey, dsaEncoding: "ieee-p1363" };
console.log(
  crypto.sign("sha1", message, flat).length,
  crypto.verify("sha1", message, flat, crypto.sign("sha1", message, flat)),
);

const oaep = { key: rsa, oaepHash: "sha256", oaepLabel: Buffer.from("label") };
const hidden = crypto.publicEncrypt(oaep, message);
console.log(
  `${crypto.privateDecrypt(oaep, hidden)}`,
  `${crypto.publicDecrypt(rsa, crypto.privateEncrypt(rsa, message))}`,
);
attempt(() => crypto.privateDecrypt(rsa, hidden));
attempt(() => crypto.privateDecrypt({ key: rsa, padding: crypto.constants.RSA_PKCS1_PADDING }, hidden));
attempt(() => crypto.createPrivateKey("not a key"));
attempt(() => crypto.sign("sha256", message, rsaPublic));
attempt(() =>
  crypto.createPrivateKey(rsa.export({ format: "pem", type: "pkcs8", cipher: "aes-128-cbc", passphrase: "x" })),
);

for (const create of [() => crypto.createECDH("secp256k1"), () => crypto.getDiffieHellman("modp5")]) {
  const [ann, bob] = [create(), create()];
  const [annPublic, bobPublic] = [ann.generateKeys(), bob.generateKeys()];
  console.log(ann.computeSecret(bobPublic).equals(bob.computeSecret(annPublic)), ann.computeSecret(bobPublic).length);
  attempt(() => ann.computeSecret(Buffer.of(1)));
}

const certificate = new crypto.X509Certificate(fixture("server.pem"));
console.log(certificate.subject, certificate.subjectAltName, certificate.validTo, certificate.fingerprint);
console.log(
  certificate.checkHost("a.example.test"),
  certificate.checkHost("evil.test"),
  certificate.checkIP("127.0.0.1"),
);
console.log(certificate.checkPrivateKey(rsa), certificate.verify(rsaPublic), certificate.verify(pairs.ec.publicKey));
console.log(Object.keys(certificate.toLegacyObject()).join(), `${certificate}` === fixture("server.pem"));

crypto.generateKeyPair("x25519", (error, publicKey, privateKey) => {
  console.log(error, crypto.diffieHellman({ publicKey, privateKey }).length);
  console.log(require("util").isDeepStrictEqual(publicKey, pairs.ec.publicKey));
});
