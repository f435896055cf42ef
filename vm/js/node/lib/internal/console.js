// A console that writes to streams.
exports.Console = class Console {
  constructor(output, errors) {
    const { stdout, stderr = stdout } = output.write ? { stdout: output, stderr: errors } : output;
    const printer =
      stream =>
      (...values) =>
        void stream.write(`${binding.format(...values)}\n`);
    for (const name of ["log", "info", "debug"]) this[name] = printer(stdout);
    for (const name of ["warn", "error"]) this[name] = printer(stderr);
  }
};
