// The standard streams of `process`. Each is made on first use.
const { defineLazily } = require("internal/objects");

function openInput() {
  switch (binding.descriptorKind(0)) {
    case "tty":
      return new (require("tty").ReadStream)(0);
    case "pipe":
      return new (require("internal/net/shared_input").SharedInput)(0);
    case "file":
      return require("fs").createReadStream(null, { fd: 0, autoClose: false });
    default:
      return Object.assign(require("stream").Readable.from([], { objectMode: false }), { fd: 0 });
  }
}

function openOutput(fd) {
  if (binding.descriptorKind(fd) !== "tty") return new (require("internal/output").Output)(fd);
  const terminal = new (require("tty").WriteStream)(fd);
  if (binding.isGuest()) return terminal;
  require("internal/process/events").keepWatching("SIGWINCH", () => terminal._refreshSize());
  return terminal;
}

defineLazily(exports, { stdin: openInput, stdout: () => openOutput(1), stderr: () => openOutput(2) });

exports.openStdin = () => process.stdin.resume();

// `console` writes to the descriptors by itself, and comes here only when that fails.
exports.reportConsoleFailure = (fd, failure) => exports[fd === 1 ? "stdout" : "stderr"]._reportConsoleFailure(failure);
