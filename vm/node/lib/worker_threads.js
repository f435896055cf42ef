// Many packages only ask whether they are on the main thread, so the rest loads on first use.
const { defineLazily } = require("internal/objects");
const { environmentData, SHARE_ENV, state } = require("internal/threads/state");

const threadId = binding.threadId();
const ports = () => require("internal/threads/port");
const messages = () => require("internal/threads/messages");

Object.assign(exports, { isMainThread: threadId === 0, threadId, SHARE_ENV }, state);

exports.getEnvironmentData = key => environmentData.get(key);
exports.setEnvironmentData = (key, value) => {
  if (value === undefined) environmentData.delete(key);
  else environmentData.set(key, value);
};

exports.markAsUntransferable = value => messages().markAsUntransferable(value);
exports.isMarkedAsUntransferable = value => messages().isMarkedAsUntransferable(value);
exports.receiveMessageOnPort = port => ports().receiveMessageOnPort(port);
exports.moveMessagePortToContext = port => ports().moveMessagePortToContext(port);

defineLazily(exports, {
  BroadcastChannel: () => require("internal/threads/broadcast").BroadcastChannel,
  MessageChannel: () => ports().MessageChannel,
  MessagePort: () => ports().MessagePort,
  Worker: () => require("internal/threads/worker").Worker,
});
