// The machine and its system.
const { errno, signals } = require("internal/constants");
const { checkInt32, checkInteger, showCode } = require("internal/errors");
const { defineMembers } = require("internal/objects");

const priority = {
  PRIORITY_LOW: 19,
  PRIORITY_BELOW_NORMAL: 10,
  PRIORITY_NORMAL: 0,
  PRIORITY_ABOVE_NORMAL: -7,
  PRIORITY_HIGH: -14,
  PRIORITY_HIGHEST: -20,
};
const dlopen = { RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 };

// The binding reports a failure as a negative errno. This module's errors have a form of their own.
function checked(result, syscall) {
  if (typeof result !== "number" || result >= 0) return result;
  const info = { errno: result, code: binding.errorName(result), message: binding.errorText(result), syscall };
  const error = new Error(`A system error occurred: ${syscall} returned ${info.code} (${info.message})`);
  showCode(error, "ERR_SYSTEM_ERROR", checked);
  throw defineMembers(error, { name: "SystemError", code: "ERR_SYSTEM_ERROR", info, errno: result, syscall });
}

function cpus() {
  return binding.processors().map(([model, speed, user, nice, sys, idle, irq]) => {
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

function networkInterfaces() {
  const interfaces = {};
  for (const entry of checked(binding.networkAddresses(), "uv_interface_addresses")) {
    const [name, address, netmask, isVersion6, mac, internal, prefixLength, scopeid] = entry;
    const family = isVersion6 ? "IPv6" : "IPv4";
    const record = { address, netmask, family, mac, internal, cidr: `${address}/${prefixLength}` };
    (interfaces[name] ??= []).push(isVersion6 ? { ...record, scopeid } : record);
  }
  return interfaces;
}

function userInfo(options) {
  const encoding = options?.encoding;
  const [uid, gid, ...texts] = checked(binding.userAccount(), "uv_os_get_passwd");
  const [username, homedir, shell] = texts.map(text => {
    const bytes = Buffer.from(text);
    return encoding === "buffer" ? bytes : bytes.toString(Buffer.isEncoding(encoding) ? encoding : "utf8");
  });
  return { uid, gid, username, homedir, shell };
}

function getPriority(pid = 0) {
  return checked(binding.getPriority(checkInt32(pid, "pid")), "uv_os_getpriority")[0];
}

// With one argument, it sets the priority of this process.
function setPriority(pid, value) {
  if (value === undefined) [pid, value] = [0, pid];
  checkInt32(pid, "pid");
  checkInteger(value, "priority", priority.PRIORITY_HIGHEST, priority.PRIORITY_LOW);
  checked(binding.setPriority(pid, value), "uv_os_setpriority");
}

// Each of these also converts to its own result, for code that forgets to call it.
const facts = {
  arch: () => process.arch,
  availableParallelism: () => binding.availableParallelism(),
  endianness: () => "LE",
  freemem: () => binding.availableMemory(),
  homedir: () => process.env.HOME ?? userInfo().homedir,
  hostname: () => binding.uname()[1],
  machine: () => binding.uname()[4],
  platform: () => process.platform,
  release: () => binding.uname()[2],
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || "/tmp").replace(/(?<=.)\/$/, ""),
  totalmem: () => binding.totalMemory(),
  type: () => binding.uname()[0],
  uptime: () => binding.secondsSinceBoot(),
  version: () => binding.uname()[3],
};
for (const fact of Object.values(facts)) fact[Symbol.toPrimitive] = () => fact();

module.exports = {
  ...facts,
  cpus,
  getPriority,
  loadavg: () => binding.loadAverages(),
  networkInterfaces,
  setPriority,
  userInfo,
};

const constants = { UV_UDP_REUSEADDR: 4, dlopen, errno, signals, priority };
for (const [name, value] of Object.entries({ constants, EOL: "\n", devNull: "/dev/null" })) {
  Object.defineProperty(module.exports, name, { value, enumerable: true, configurable: true });
}
