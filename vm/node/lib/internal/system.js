// What the modules about processes share: the names of signals, and the short form of a system's error.
const { signals } = require("internal/constants");
const { coded } = require("internal/errors");

const FIRST_REAL_TIME_SIGNAL = 34;
const LAST_SIGNAL = 64;

const unknownSignal = signal => coded(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${String(signal)}`);

// A real-time signal is named as the shell names it.
function signalName(number) {
  const name = Object.keys(signals).find(known => signals[known] === number);
  if (name !== undefined) return name;
  if (number < FIRST_REAL_TIME_SIGNAL) return `SIG${number}`;
  return number === FIRST_REAL_TIME_SIGNAL ? "SIGRTMIN" : `SIGRTMIN+${number - FIRST_REAL_TIME_SIGNAL}`;
}

// From a number, or from a name in either case.
function signalNumber(signal) {
  let number = signal;
  if (typeof signal === "string") {
    const name = signal.toUpperCase();
    const realTime = /^SIGRTMIN(\+\d+)?$/.exec(name);
    if (realTime) number = FIRST_REAL_TIME_SIGNAL + Number(realTime[1] ?? 0);
    else if (Object.hasOwn(signals, name)) number = signals[name];
  }
  if (!Number.isInteger(number) || number < 1 || number > LAST_SIGNAL) throw unknownSignal(signal);
  return number;
}

// Such as "write EPIPE".
function callError(errno, syscall) {
  const code = binding.errorName(errno);
  const error = new Error(`${syscall} ${code}`);
  Error.captureStackTrace(error, callError);
  return Object.assign(error, { errno, code, syscall });
}

module.exports = { callError, signalName, signalNumber };
