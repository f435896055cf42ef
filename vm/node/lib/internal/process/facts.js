// The properties of `process` that only describe it.
const { defineLazily } = require("internal/objects");

// It cannot be changed. `has` knows an option however it is spelled, and with its value.
function listAllowedOptions() {
  const names = new Set(binding.optionNames());
  const bareNames = new Set(binding.optionNames().map(name => name.replace(/^-+/, "")));
  class OptionSet extends Set {
    has(word) {
      if (typeof word !== "string") return false;
      const name = word.replaceAll("_", "-");
      return name.startsWith("-") ? names.has(name.replace(/=.*/s, "")) : bareNames.has(name);
    }
    add() {
      return this;
    }
    delete() {
      return false;
    }
    clear() {}
  }
  const set = new OptionSet();
  for (const name of names) Set.prototype.add.call(set, name);
  return Object.freeze(set);
}

exports.config = Object.freeze({
  target_defaults: Object.freeze({}),
  variables: Object.freeze({
    host_arch: process.arch,
    node_module_version: Number(process.versions.modules),
    target_arch: process.arch,
    v8_enable_i18n_support: 1,
  }),
});

exports.features = {
  inspector: false,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: true,
  tls_sni: true,
  tls_ocsp: true,
  tls: true,
  cached_builtins: false,
  require_module: true,
  typescript: "strip",
};

defineLazily(exports, { allowedNodeEnvironmentFlags: listAllowedOptions });
