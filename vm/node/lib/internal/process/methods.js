// The methods of `process` that few programs call, or none often.
const {
  checkType,
  checkUint32,
  coded,
  invalidType,
  invalidValue,
  systemError,
  unsupported,
} = require("internal/errors");

const USAGE_FIELDS = `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize
  minorPageFault majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches
  involuntaryContextSwitches`.split(/\s+/);

function kill(pid, signal) {
  const { callError, signalNumber } = require("internal/system");
  // A string of digits passes, as in Node.
  if (pid === null || pid === "" || Number(pid) !== (pid | 0)) throw invalidType("pid", "of type number", pid);
  const failure = process._kill(pid, Number.isInteger(signal) ? signal : signalNumber(signal || "SIGTERM"));
  if (failure) throw callError(failure, "kill");
  return true;
}

function chdir(directory) {
  if (checkType(directory, "directory", "string").includes("\0")) {
    throw invalidValue("directory", directory, "must be a string without null bytes");
  }
  const failure = binding.chdir(directory);
  if (failure === 0) return;
  let current = "";
  try {
    current = process.cwd();
  } catch {
    // It is only for the message.
  }
  throw systemError(failure, "chdir", current, directory);
}

function cpuUsage(before) {
  const [user, system] = binding.resourceUsage();
  if (before === undefined || before === null) return { user, system };
  checkType(before, "prevValue", "object");
  for (const name of ["user", "system"]) {
    const time = checkType(before[name], `prevValue.${name}`, "number");
    const isPossible = time >= 0 && time <= Number.MAX_SAFE_INTEGER;
    if (!isPossible) throw invalidValue(`prevValue.${name}`, time, "is invalid", RangeError);
  }
  return { user: user - before.user, system: system - before.system };
}

function umask(mask) {
  if (mask === undefined) {
    const current = binding.umask(0o777);
    binding.umask(current);
    return current;
  }
  if (typeof mask === "string" && !/^[0-7]+$/.test(mask)) {
    throw invalidValue("mask", mask, "must be a 32-bit unsigned integer or an octal string");
  }
  return binding.umask(checkUint32(typeof mask === "string" ? parseInt(mask, 8) : mask, "mask"));
}

// Old packages ask for these three.
function oldBinding(name) {
  if (name === "constants") return { fs: require("fs").constants, os: require("os").constants };
  if (name === "spawn_sync") return require("internal/child_process/synchronous").spawner;
  if (name !== "natives") throw unsupported(`process.binding("${name}")`);
  return Object.fromEntries(require("module").builtinModules.map(known => [known, ""]));
}

// The objects behind these names are not for scripts, so each is given as a record of its kind.
const listActive = isWanted =>
  binding
    .activeResources()
    .filter(isWanted)
    .map(type => ({ type }));

module.exports = {
  abort: binding.abort,
  availableMemory: binding.availableMemory,
  binding: oldBinding,
  chdir,
  constrainedMemory: binding.constrainedMemory,
  cpuUsage,
  kill,
  umask,
  _getActiveHandles: () => listActive(type => type.endsWith("Wrap")),
  _getActiveRequests: () => listActive(type => type.includes("Req")),
  _kill: (pid, signal) => binding.kill(Number(pid), signal),
  _rawDebug: (...values) => void binding.writeFully(2, `${binding.format(...values)}\n`),
  getActiveResourcesInfo: () => binding.activeResources(),
  getBuiltinModule: id => (require("module").isBuiltin(checkType(id, "id", "string")) ? require(id) : undefined),
  loadEnvFile: (path = ".env") => binding.loadEnvironment(require("fs").readFileSync(path, "utf8")),

  dlopen(module, path) {
    throw coded(Error, "ERR_DLOPEN_FAILED", `Cannot load ${path}: weft has no native add-ons`);
  },

  resourceUsage() {
    const figures = binding.resourceUsage();
    return Object.fromEntries(USAGE_FIELDS.map((name, index) => [name, figures[index]]));
  },

  setSourceMapsEnabled(isEnabled) {
    binding.mapStacks(checkType(isEnabled, "val", "boolean"));
    process.sourceMapsEnabled = isEnabled;
  },
};
