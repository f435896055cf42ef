// What `tls` uses unless options say otherwise. A program may change these through that module.
const VERSIONS = { "__proto__": null, "TLSv1": 0x301, "TLSv1.1": 0x302, "TLSv1.2": 0x303, "TLSv1.3": 0x304 };

const isSet = option => binding.option(option).length > 0;

// Of several options, the most permissive counts.
const lowest = ["1.0", "1.1", "1.2", "1.3"].find(number => isSet(`--tls-min-v${number}`)) ?? "1.2";

const defaults = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: require("internal/crypto/constants").defaultCipherList,
  DEFAULT_ECDH_CURVE: "auto",
  DEFAULT_MIN_VERSION: `TLSv${lowest.replace(".0", "")}`,
  DEFAULT_MAX_VERSION: isSet("--tls-max-v1.2") && !isSet("--tls-max-v1.3") ? "TLSv1.2" : "TLSv1.3",
};

module.exports = { defaults, VERSIONS };
