const { abortError } = require("internal/errors");

class Interface extends require("readline").Interface {
  question(query, { signal } = {}) {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      signal?.addEventListener("abort", () => reject(abortError(signal)));
      super.question(query, { signal }, resolve);
    });
  }
}

module.exports = { Interface, createInterface: (...values) => new Interface(...values) };
