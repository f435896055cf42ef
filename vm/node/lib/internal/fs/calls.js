// How one definition of an operation serves `fs.xSync`, `fs.x` and `fs.promises.x`.
//
// An operation checks its arguments and then only describes its work: as a Call, or as a generator that yields Calls
// and gets their results back. `runNow` does that work at once, and `runLater` does it on the thread pool.
const { decode } = require("internal/encodings");
const { AbortError, systemError } = require("internal/errors");

const natives = binding.createFileCalls();

const showPath = path => (path === undefined || typeof path === "string" ? path : decode(path));

class Call {
  // `values` are the native's arguments. The paths are for an error to name.
  constructor(syscall, values, path = undefined, destination = undefined) {
    this.syscall = syscall;
    this.native = natives[syscall];
    this.values = values;
    this.path = path;
    this.destination = destination;
    this.convert = nothing;
    this.mayFail = false;
  }

  // Without this, the result is undefined.
  giving(convert = same) {
    this.convert = convert;
    return this;
  }

  // A failure is then no error: its result is the negative of errno.
  tolerant() {
    this.mayFail = true;
    return this;
  }

  named(syscall) {
    this.syscall = syscall;
    return this;
  }

  now() {
    return this.native(...this.values);
  }

  later(callback) {
    this.native(...this.values, callback);
  }

  error(errno) {
    return systemError(errno, this.syscall, showPath(this.path), showPath(this.destination));
  }

  // Turns what the native gave into the result.
  settle(outcome) {
    if (!hasFailed(outcome)) return this.convert(outcome, this);
    if (this.mayFail) return outcome;
    throw this.error(outcome);
  }
}

const nothing = () => undefined;
const same = value => value;
const hasFailed = outcome => typeof outcome === "number" && outcome < 0;

// A call whose first argument is a path.
const onPath = (syscall, path, ...rest) => new Call(syscall, [path, ...rest], path);

// Like a generator that only returns.
const withoutWork = value => ({ next: () => ({ done: true, value }) });

// A generator may yield these too.

const pause = milliseconds => ({
  now() {
    const end = performance.now() + milliseconds;
    for (let rest = milliseconds; rest > 0; rest = end - performance.now()) natives.sleep(rest);
  },
  later: callback => setTimeout(callback, milliseconds),
  settle: nothing,
});

// For the answer of a function of the script's. Only `runLater` can wait for a promise, so `runNow` calls `refuse`.
const awaiting = (answer, refuse) => ({
  now: () => (binding.classOf(answer) === "Promise" ? refuse(answer) : { value: answer }),
  later(callback) {
    const pass = outcome => process.nextTick(callback, outcome);
    Promise.resolve(answer).then(
      value => pass({ value }),
      reason => pass({ reason }),
    );
  },
  settle(outcome) {
    if ("reason" in outcome) throw outcome.reason;
    return outcome.value;
  },
});

function resume(steps, call, outcome) {
  let result;
  try {
    result = call.settle(outcome);
  } catch (error) {
    return steps.throw(error);
  }
  return steps.next(result);
}

function runNow(work) {
  if (work instanceof Call) return work.settle(work.now());
  let step = work.next();
  while (!step.done) step = resume(work, step.value, step.value.now());
  return step.value;
}

function* stepsOf(call) {
  return yield call;
}

// Runs a generator as far as its first call. That throws if an argument is wrong, and has no effect yet. The function
// that it gives starts the work, and later calls one of its two arguments.
function prepare(work) {
  const steps = work instanceof Call ? stepsOf(work) : work;
  let first;
  try {
    first = steps.next();
  } catch (error) {
    if (!(error instanceof AbortError)) throw error;
    return (succeed, fail) => process.nextTick(fail, error);
  }
  return (succeed, fail) => {
    function advance(call, outcome) {
      let step;
      try {
        step = resume(steps, call, outcome);
      } catch (error) {
        return fail(error);
      }
      return step.done ? succeed(step.value) : start(step.value);
    }
    const start = call => call.later(outcome => advance(call, outcome));
    if (first.done) process.nextTick(succeed, first.value);
    else start(first.value);
  };
}

const runLater = work => new Promise(prepare(work));

module.exports = {
  awaiting,
  Call,
  hasFailed,
  natives,
  onPath,
  pause,
  prepare,
  runLater,
  runNow,
  showPath,
  withoutWork,
};
