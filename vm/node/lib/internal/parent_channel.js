// For a process that was forked. It waits for messages only while something listens for them.
require("internal/process");

const self = binding.process();
const serialization = self.env.NODE_CHANNEL_SERIALIZATION_MODE;
delete self.env.NODE_CHANNEL_SERIALIZATION_MODE;
module.exports = self;

const { channel } = require("internal/channel").connect(self, self._channelDescriptor, serialization);
const EVENTS = ["message", "disconnect"];
channel.unref();
self.on("newListener", name => EVENTS.includes(name) && channel.ref());
self.on("removeListener", () => EVENTS.every(name => self.listenerCount(name) === 0) && channel.unref());
if (EVENTS.some(name => self.listenerCount(name) > 0)) channel.ref();
