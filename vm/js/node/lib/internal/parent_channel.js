// For a process that was forked. It waits for messages only while something listens for them.
require("internal/process");

const self = binding.process();
const fd = Number(self.env.NODE_CHANNEL_FD);
delete self.env.NODE_CHANNEL_FD;
module.exports = self;

const { channel } = require("internal/channel").connect(self, fd);
const EVENTS = ["message", "disconnect"];
channel.unref();
self.on("newListener", name => EVENTS.includes(name) && channel.ref());
self.on("removeListener", () => EVENTS.every(name => self.listenerCount(name) === 0) && channel.unref());
if (EVENTS.some(name => self.listenerCount(name) > 0)) channel.ref();
