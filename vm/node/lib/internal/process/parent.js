// The channel to the parent, in a process that was forked. It keeps the process alive only while something listens to
// it, unless the script has said otherwise.
const { connect } = require("internal/child_process/channel");

const EVENTS = ["message", "disconnect"];

module.exports = process;

const socket = connect(process, ...process._parentChannel);
let isDecided = false;

function decide(keepsAlive) {
  isDecided = true;
  socket[keepsAlive ? "ref" : "unref"]();
}

function follow(addedEvent) {
  const isHeard = EVENTS.some(name => name === addedEvent || process.listenerCount(name) > 0);
  if (!isDecided) socket[isHeard ? "ref" : "unref"]();
}

Object.assign(process.channel, { ref: () => decide(true), unref: () => decide(false) });
process.on("removeListener", () => follow());
process.on("newListener", follow);
follow();
