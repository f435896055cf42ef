// From the arguments of `new Worker` to what worker_functions.cpp starts one with.
const {
  checkArray,
  checkNumber,
  checkType,
  coded,
  invalidType,
  invalidValue,
  unsupported,
} = require("internal/errors");
const { DESCRIPTORS, SHARE_ENV } = require("internal/threads/state");

const ENTRY = { file: 0, text: 1, url: 2 }; // As Worker::Entry.
const MEGABYTE = 2 ** 20;

const STACK_MEGABYTES = 96; // What every thread has.

// What `resourceLimits` shows for the figures that a script has not given. They are Node's, and limit nothing.
const DEFAULT_LIMITS = {
  maxYoungGenerationSizeMb: 48,
  maxOldGenerationSizeMb: 4096,
  codeRangeSizeMb: 0,
  stackSizeMb: 4,
};

function badPath(path) {
  const scheme = ["file://", "data:"].find(prefix => path.startsWith(prefix));
  const advice = scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : "";
  const rule = "The worker script or module filename must be an absolute path or a relative path starting with";
  return coded(TypeError, "ERR_WORKER_PATH", `${rule} './' or '../'.${advice} Received "${path}"`);
}

function entryOf(filename, isText) {
  if (isText) {
    if (typeof filename === "string") return { entry: ENTRY.text, text: filename };
    throw invalidValue("options.eval", isText, "must be false when 'filename' is not a string");
  }
  if (typeof filename === "string") {
    if (!/^\.{0,2}\//.test(filename)) throw badPath(filename);
    return { entry: ENTRY.file, text: require("path").resolve(filename) };
  }
  if (!filename?.href || !filename.protocol) {
    throw invalidType("filename", "of type string or an instance of URL", filename);
  }
  if (filename.protocol !== "data:") return { entry: ENTRY.file, text: require("url").fileURLToPath(filename) };
  return { entry: ENTRY.url, text: filename.href };
}

// Names and values in turn. Undefined to share the parent's.
function variablesOf(env) {
  if (env === SHARE_ENV) return undefined;
  if (typeof env !== "object" && env !== undefined) {
    throw invalidType("options.env", "of type object or one of undefined, null, or worker_threads.SHARE_ENV", env);
  }
  return Object.entries(env ?? process.env).flatMap(([name, value]) => [name, `${value}`]);
}

// A worker has its parent's options, unless it is given either these or an environment.
function optionWordsOf(execArgv, env) {
  const isOwn = typeof env === "object" && env !== null;
  const text = isOwn || execArgv ? `${(isOwn ? env : process.env).NODE_OPTIONS ?? ""}` : "";
  const words = (text.match(/(?:"(?:\\.|[^"])*"|[^ ])+/g) ?? []).map(word => word.replace(/\\(["\\])|"/g, "$1"));
  return [...words.filter(word => !word.startsWith("--inspect")), ...(execArgv ?? [])];
}

function limitsOf(given) {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits)) {
    if (given?.[name] !== undefined) limits[name] = checkNumber(given[name], `options.resourceLimits.${name}`, 0);
  }
  // As for --stack-size, the figure is a promise of at least so much. A small one could only be meant as a limit.
  if (limits.stackSizeMb < 1 || limits.stackSizeMb > STACK_MEGABYTES) {
    throw unsupported(`A stackSizeMb below 1 or above ${STACK_MEGABYTES}`);
  }
  return limits;
}

// weft has one limit for objects of all ages and for code, so the three figures are added up.
function maxHeapOf(given) {
  const { maxOldGenerationSizeMb: old, maxYoungGenerationSizeMb: young = 0, codeRangeSizeMb: code = 0 } = given ?? {};
  if (old === undefined && young + code > 0) {
    throw unsupported("A limit for young objects or for code, without maxOldGenerationSizeMb,");
  }
  const megabytes = old + young + code;
  return megabytes < 2 ** 32 ? Math.ceil(megabytes * MEGABYTE) : undefined;
}

exports.makePlan = (filename, options) => {
  const { argv = [], name = "", resourceLimits, trackUnmanagedFds = true } = options;
  const start = entryOf(filename, options.eval);
  const execArgv = options.execArgv ? checkArray(options.execArgv, "options.execArgv").map(String) : undefined;
  if (execArgv?.at(-1) === "--") execArgv.pop();
  const scriptName = start.entry === ENTRY.file ? start.text : "[worker eval]";
  return {
    ...start,
    argv: [process.execPath, scriptName, ...checkArray(argv, "options.argv").map(String)],
    execArgv,
    optionWords: optionWordsOf(execArgv, options.env),
    piped: Object.entries(DESCRIPTORS).flatMap(([stream, descriptor]) => (options[stream] ? [descriptor] : [])),
    variables: variablesOf(options.env),
    closesFiles: Boolean(trackUnmanagedFds),
    name: checkType(name, "options.name", "string").trim(),
    limits: limitsOf(resourceLimits),
    maxHeap: maxHeapOf(resourceLimits),
  };
};
