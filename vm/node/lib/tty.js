const { checked } = require("internal/errors");
const { defineLazily } = require("internal/objects");

function defineReadStream() {
  return class ReadStream extends require("internal/descriptor_streams").DescriptorReader {
    isTTY = true;
    isRaw = false;

    setRawMode(isRaw) {
      checked(binding.setRawMode(this.fd, Boolean(isRaw)), "setRawMode");
      if (isRaw && !this.isRaw) process.once("exit", () => binding.setRawMode(this.fd, false));
      this.isRaw = Boolean(isRaw);
      return this;
    }
  };
}

function getColorDepth({ FORCE_COLOR, NO_COLOR, TERM = "", COLORTERM } = process.env) {
  if (FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
  if (NO_COLOR !== undefined || TERM === "dumb" || TERM === "") return 1;
  return /^(truecolor|24bit)$/.test(COLORTERM) ? 24 : TERM.includes("256") ? 8 : 4;
}

function defineWriteStream() {
  class WriteStream extends require("internal/descriptor_streams").OutputWriter {
    isTTY = true;

    constructor(fd) {
      super(fd);
      [this.columns, this.rows] = binding.windowSize(fd);
    }

    getWindowSize() {
      return [this.columns, this.rows];
    }
    getColorDepth(environment) {
      return getColorDepth(environment);
    }

    hasColors(count, environment) {
      if (typeof count !== "number") [count, environment] = [16, count];
      return count <= 2 ** getColorDepth(environment);
    }
  }
  for (const [name, command] of Object.entries(require("internal/cursor")))
    WriteStream.prototype[name] = function (...values) {
      return command(this, ...values);
    };
  return WriteStream;
}

module.exports = defineLazily(
  { isatty: fd => Number.isInteger(fd) && binding.isatty(fd) },
  { ReadStream: defineReadStream, WriteStream: defineWriteStream },
);
