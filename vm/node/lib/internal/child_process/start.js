// Starts a command with the descriptors that its `stdio` asks for. A pipe is a pair of sockets, as in Node.
const { coded, invalidValue } = require("internal/errors");
const { callError, signalName } = require("internal/system");

const NONE = -1;
const DEFAULT_PATH = "/usr/local/bin:/bin:/usr/bin";
const executable = process.execPath;

function readWish(wish, index) {
  if (wish === undefined || wish === null) return readWish(index < 3 ? "pipe" : "ignore", index);
  if (wish === "pipe" || wish === "overlapped" || wish < 0) return { isPipe: true };
  if (wish === "ipc") return { isPipe: true, isChannel: true };
  if (wish === "ignore") return { fd: NONE };
  if (wish === "inherit") return { fd: index };
  if (Number.isInteger(wish)) return { fd: wish };
  if (Number.isInteger(wish._handle?.fd) && wish.fd === undefined) return { fd: wish._handle.fd, stream: wish };
  if (Number.isInteger(wish.fd)) return { fd: wish.fd };
  throw invalidValue("stdio", wish);
}

// A place for each of the child's descriptors: a pipe that is to be made, or the parent's `fd` that it is to share.
function readStdio(stdio = "pipe") {
  if (stdio === null) return readStdio();
  const isName = ["pipe", "overlapped", "ignore", "inherit"].includes(stdio);
  if (!isName && !Array.isArray(stdio)) throw invalidValue("stdio", stdio);
  const wishes = isName ? [stdio, stdio, stdio] : stdio;
  const places = Array.from({ length: Math.max(wishes.length, 3) }, (_, index) => readWish(wishes[index], index));
  if (places.filter(place => place.isChannel).length > 1) {
    throw coded(Error, "ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe");
  }
  return places;
}

// The child's own PATH is the one that is searched.
function listCandidates(file, variables) {
  if (file.includes("/")) return [file];
  const folders = variables.find(pair => pair.startsWith("PATH="))?.slice("PATH=".length) ?? DEFAULT_PATH;
  return folders.split(":").map(folder => `${folder || "."}/${file}`);
}

function listVariables({ file, args, envPairs, serialization = "json" }, places) {
  const variables = [...(envPairs ?? Object.entries(process.env).map(entry => entry.join("=")))];
  const channel = places.findIndex(place => place.isChannel);
  if (channel >= 0) variables.unshift(`NODE_CHANNEL_FD=${channel}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`);
  // Whoever names process.execPath means Node, even in a command for the shell. Otherwise `-e` would take Lua.
  // The value tells a bundle whether it is the one that was meant.
  if ([file, ...args].some(word => word.includes(executable))) variables.push(`WEFT_AS_NODE=${executable}`);
  // A child that is given an environment of its own still counts for --coverage.
  const { WEFT_COVERAGE: folder } = process.env;
  if (folder && !variables.some(pair => pair.startsWith("WEFT_COVERAGE="))) variables.push(`WEFT_COVERAGE=${folder}`);
  return variables;
}

// Gives 0 or a negative errno.
function openPipes(places) {
  for (const place of places.filter(({ isPipe }) => isPipe)) {
    const ends = binding.createSocketPair();
    if (typeof ends === "number") return ends;
    [place.fd, place.parentEnd] = ends;
  }
  return 0;
}

// Gives `pid` and `watchable`, a descriptor that can be read once the child has ended, or else `failure`. Either way,
// the caller must close the `parentEnd` of each place that has one.
function start(command, places) {
  const { file, args, cwd, uid, gid, detached } = command;
  const variables = listVariables(command, places);
  try {
    const failure = openPipes(places);
    if (failure < 0) return { failure };
    const descriptors = places.map(({ fd }) => fd);
    const candidates = listCandidates(file, variables);
    const child = binding.startChild(
      candidates,
      args,
      variables,
      cwd ?? "",
      descriptors,
      uid ?? -1,
      gid ?? -1,
      detached,
    );
    return typeof child === "number" ? { failure: child } : { pid: child[0], watchable: child[1] };
  } finally {
    for (const { fd, parentEnd } of places) {
      if (parentEnd !== undefined) binding.closeDescriptor(fd);
    }
  }
}

// For a child that has ended: its exit code and the name of its signal, of which one is null. A negative code is an
// errno.
function outcomeOf(pid) {
  const status = binding.reapChild(pid);
  if (typeof status === "number") return [status, null];
  return status[1] === 0 ? [status[0], null] : [null, signalName(status[1])];
}

function spawnError(errno, syscall, file, args) {
  return Object.assign(callError(errno, `${syscall} ${file}`), { path: file, spawnargs: args.slice(1) });
}

module.exports = { outcomeOf, readStdio, spawnError, start };
