const { createPromiseTimers } = require("internal/promise_timers");

const promises = createPromiseTimers({ setTimeout, setImmediate, setInterval, clearInterval });

module.exports = {
  ...promises,
  scheduler: {
    wait: (delay, options) => promises.setTimeout(delay, undefined, options),
    yield: () => promises.setImmediate(),
  },
};
