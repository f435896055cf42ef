// WASI for an instance that a program makes. The functions themselves are in vm/wasm/wasi.
const { checkArray, checkInteger, checkType, coded, invalidValue } = require("internal/errors");

const { createSystem, setMemory } = binding.webAssemblyNatives();
const EXITED = Symbol("kExitCode");
const MODULE_NAMES = { __proto__: null, preview1: "wasi_snapshot_preview1" };

class WASI {
  #system;
  #moduleName;
  #hasStarted = false;
  #status = 0;

  constructor(options = {}) {
    checkType(options, "options", "object");
    const { version, args = [], env = {}, preopens = {}, returnOnExit = true } = options;
    const { stdin = 0, stdout = 1, stderr = 2 } = options;
    checkType(version, "options.version", "string");
    this.#moduleName = MODULE_NAMES[version];
    if (!this.#moduleName) throw invalidValue("options.version", version, "unsupported WASI version");
    checkArray(args, "options.args");
    checkType(env, "options.env", "object");
    checkType(preopens, "options.preopens", "object");
    checkType(returnOnExit, "options.returnOnExit", "boolean");
    for (const [name, stream] of Object.entries({ stdin, stdout, stderr })) {
      checkInteger(stream, `options.${name}`, 0, 2 ** 31 - 1);
    }

    const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    const folders = Object.entries(preopens).flat().map(String);
    const [system, functions] = createSystem(args.map(String), variables, folders, stdin, stdout, stderr);
    this.#system = system;
    this.wasiImport = functions;
    functions.proc_exit = status => {
      if (!returnOnExit) process.exit(status);
      this.#status = status;
      throw EXITED;
    };
  }

  getImportObject() {
    return { [this.#moduleName]: this.wasiImport };
  }

  start(instance) {
    this.finalizeBindings(instance);
    const { _start, _initialize } = instance.exports;
    checkType(_start, "instance.exports._start", "function");
    checkType(_initialize, "instance.exports._initialize", "undefined");
    try {
      _start();
    } catch (error) {
      if (error !== EXITED) throw error;
    }
    return this.#status;
  }

  initialize(instance) {
    this.finalizeBindings(instance);
    const { _start, _initialize } = instance.exports;
    checkType(_start, "instance.exports._start", "undefined");
    if (_initialize === undefined) return;
    checkType(_initialize, "instance.exports._initialize", "function");
    _initialize();
  }

  finalizeBindings(instance, { memory = instance?.exports?.memory } = {}) {
    if (this.#hasStarted) throw coded(Error, "ERR_WASI_ALREADY_STARTED", "WASI instance has already started");
    this.#hasStarted = true;
    checkType(instance, "instance", "object");
    checkType(instance.exports, "instance.exports", "object");
    if (!setMemory(this.#system, memory)) {
      const message = '"instance.exports.memory" property must be a WebAssembly.Memory object';
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
    }
  }
}

module.exports = { WASI };
