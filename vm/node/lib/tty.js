// Terminals. The classes are made on first use, since most programs only ask `isatty`.
const { checkInteger, checkType, coded } = require("internal/errors");
const { defineLazily } = require("internal/objects");

const isatty = fd => Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && binding.descriptorKind(fd) === "tty";

function checkTerminal(fd) {
  if (!Number.isInteger(fd) || fd < 0) {
    throw coded(RangeError, "ERR_INVALID_FD", `"fd" must be a positive integer: ${String(fd)}`);
  }
  if (!["tty", "pipe"].includes(binding.descriptorKind(fd))) {
    throw coded(Error, "ERR_TTY_INIT_FAILED", `TTY initialization failed: descriptor ${fd} is not a terminal`);
  }
  return fd;
}

function defineReadStream() {
  const { callError } = require("internal/system");
  return class ReadStream extends require("internal/net/shared_input").SharedInput {
    isRaw = false;
    isTTY = true;

    constructor(fd, options) {
      super(checkTerminal(fd), { readableHighWaterMark: 0, ...options });
    }

    setRawMode(isRaw) {
      const failure = binding.setTerminalRaw(this.fd, isRaw);
      if (failure < 0) this.emit("error", callError(failure, "setRawMode"));
      else this.isRaw = Boolean(isRaw);
      return this;
    }
  };
}

// The bits of color that each value of FORCE_COLOR asks for.
const FORCED_DEPTHS = { "__proto__": null, "": 4, "1": 4, "true": 4, "2": 8, "3": 24 };
const COLORED_SERVICES = ["APPVEYOR", "BUILDKITE", "CIRCLECI", "DRONE", "GITHUB_ACTIONS", "GITLAB_CI", "TRAVIS"];
const COLORED_TERMINALS = /ansi|color|linux|cygwin|konsole|kterm|putty|^(con\d*x\d|rxvt|screen|st$|vt100|xterm)/i;

function getColorDepth(environment = process.env) {
  const { COLORTERM, FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM = "", TMUX } = environment;
  if (FORCE_COLOR !== undefined) return FORCED_DEPTHS[FORCE_COLOR] ?? 1;
  if (NO_COLOR !== undefined || NODE_DISABLE_COLORS !== undefined || TERM === "dumb") return 1;
  if (TMUX) return 8;
  if (environment.CI) return COLORED_SERVICES.some(name => name in environment) ? 8 : 1;
  if (COLORTERM === "truecolor" || COLORTERM === "24bit") return 24;
  if (TERM.startsWith("xterm-256")) return 8;
  return COLORTERM || COLORED_TERMINALS.test(TERM) ? 4 : 1;
}

// It may also be called as `hasColors(environment)`, which asks about 16 colors.
function hasColors(count, environment) {
  if (environment === undefined && (count === undefined || (typeof count === "object" && count !== null))) {
    return hasColors(16, count ?? process.env);
  }
  return checkInteger(checkType(count, "count", "number"), "count", 2) <= 2 ** getColorDepth(environment);
}

function defineWriteStream() {
  class WriteStream extends require("internal/output").Output {
    constructor(fd) {
      super(checkTerminal(fd));
      this._refreshSize();
    }

    getWindowSize() {
      return [this.columns, this.rows];
    }

    _refreshSize() {
      const size = binding.terminalSize(this.fd);
      if (typeof size === "number" || (size[0] === this.columns && size[1] === this.rows)) return;
      [this.columns, this.rows] = size;
      this.emit("resize");
    }
  }
  for (const name of ["clearLine", "clearScreenDown", "cursorTo", "moveCursor"]) {
    WriteStream.prototype[name] = function (...values) {
      return require("readline")[name](this, ...values);
    };
  }
  Object.assign(WriteStream.prototype, { getColorDepth, hasColors, isTTY: true });
  return WriteStream;
}

module.exports = defineLazily({ isatty }, { ReadStream: defineReadStream, WriteStream: defineWriteStream });
