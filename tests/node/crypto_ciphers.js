// Symmetric ciphers, key derivation and primes.
const crypto = require("crypto");
const { attempt } = require("./support/crypto");

const key = Buffer.alloc(32, 7);
const text = "Grüße, in more than one block.";

for (const [name, ivSize] of [
  ["aes-256-cbc", 16],
  ["aes-256-ctr", 16],
  ["aes-256-ecb", 0],
  ["chacha20", 16],
]) {
  const iv = Buffer.alloc(ivSize, 1);
  const cipher = crypto.createCipheriv(name, key, iv);
  const hidden = cipher.update(text, "utf8", "base64") + cipher.final("base64");
  const decipher = crypto.createDecipheriv(name, crypto.createSecretKey(key), iv);
  console.log(name, hidden, decipher.update(hidden, "base64", "utf8") + decipher.final("utf8"));
}

for (const name of ["aes-256-gcm", "aes-256-ccm", "aes-256-ocb", "chacha20-poly1305"]) {
  const start = (create, header) =>
    create(name, key, Buffer.alloc(12), { authTagLength: 16 }).setAAD(Buffer.from(header), { plaintextLength: 5 });
  const cipher = start(crypto.createCipheriv, "header");
  const hidden = Buffer.concat([cipher.update("hello"), cipher.final()]);
  console.log(name, hidden.toString("hex"), cipher.getAuthTag().toString("hex"));
  for (const header of ["header", "forged"]) {
    const decipher = start(crypto.createDecipheriv, header).setAuthTag(cipher.getAuthTag());
    attempt(() => `${decipher.update(hidden)}${decipher.final()}`);
  }
}

attempt(() => crypto.createDecipheriv("aes-256-gcm", key, Buffer.alloc(12)).final());
attempt(() => crypto.createDecipheriv("aes-256-gcm", key, Buffer.alloc(12)).setAuthTag(Buffer.alloc(1)));
attempt(() => crypto.createDecipheriv("aes-256-cbc", key, Buffer.alloc(16)).final());
attempt(() => crypto.createCipheriv("aes-128-cbc", key, Buffer.alloc(16)));
attempt(() => crypto.createCipheriv("aes-256-cbc", key, Buffer.alloc(15)));
attempt(() => crypto.createCipheriv("rot13", key, null));
console.log(crypto.getCipherInfo("aes-256-gcm"), crypto.getCiphers().includes("aes-128-cbc"));

console.log(crypto.pbkdf2Sync("password", "salt", 3, 20, "sha1").toString("hex"));
console.log(crypto.scryptSync("password", "salt", 20, { N: 16, r: 2, p: 3 }).toString("hex"));
console.log(Buffer.from(crypto.hkdfSync("sha256", "", "salt", "info", 40)).toString("hex"));
attempt(() => crypto.scryptSync("password", "salt", 20, { N: 2 ** 20 }));
console.log(crypto.checkPrimeSync(2n ** 61n - 1n), crypto.checkPrimeSync(561n));
console.log(crypto.generatePrimeSync(40, { add: 12n, rem: 11n, bigint: true }) % 12n);

const stream = crypto.createCipheriv("aes-256-cbc", key, Buffer.alloc(16)).setEncoding("hex");
stream.end(text);
stream.toArray().then(parts => {
  console.log(parts.join(""));
  const password = Buffer.from("password");
  crypto.pbkdf2(password, "salt", 3, 20, "sha1", (error, derived) => console.log(error, derived.toString("hex")));
  password.fill(0); // Too late to matter.
});
