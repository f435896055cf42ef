// Calls back when nothing has happened for a while. A busy socket changes its deadline many times in a millisecond, so
// that only stores a number: the real timer finds out when it fires.
const { checkType, outOfRange } = require("internal/errors");

const LONGEST = 2 ** 31 - 1;
const { loopTime } = binding;

function checkDuration(milliseconds, name) {
  if (checkType(milliseconds, name, "number") < 0 || !Number.isFinite(milliseconds)) {
    throw outOfRange(name, "a non-negative finite number", milliseconds);
  }
  if (milliseconds <= LONGEST) return milliseconds;
  const message = `${milliseconds} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST}.`;
  process.emitWarning(message, "TimeoutOverflowWarning");
  return LONGEST;
}

class IdleTimer {
  #owner;
  #duration = 0; // 0 is for ever.
  #deadline = 0;
  #timer = null;
  #firesAt = 0;

  constructor(owner) {
    this.#owner = owner;
  }

  set(duration) {
    this.#duration = duration;
    this.refresh();
  }

  refresh() {
    if (this.#duration === 0) return;
    this.#deadline = loopTime() + this.#duration;
    if (this.#timer === null || this.#deadline < this.#firesAt) this.#start(this.#duration);
  }

  stop() {
    this.#duration = 0;
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #start(delay) {
    clearTimeout(this.#timer);
    this.#firesAt = this.#deadline;
    this.#timer = setTimeout(IdleTimer.#fire, delay, this).unref();
  }

  static #fire(self) {
    self.#timer = null;
    if (self.#duration === 0) return;
    const left = self.#deadline - loopTime();
    if (left > 0) self.#start(left);
    else self.#owner._onTimeout();
  }
}

module.exports = { checkDuration, IdleTimer };
