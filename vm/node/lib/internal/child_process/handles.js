// Sockets and servers that go with a message to another process, in Node's protocol.
const { coded } = require("internal/errors");
const { checkedCall } = require("internal/net/addresses");
const { StreamHandle } = require("internal/net/handle");
const { Server } = require("internal/net/server");
const { Socket } = require("internal/net/socket");

const sockets = new WeakMap(); // For a process's end of a channel: by a server's key, its connections that came that way.
let lastQuestion = 0;

// A server's view of a child that has some of its connections.
class Holder {
  constructor(child, key) {
    this.child = child;
    this.key = key;
  }

  // The answer is undefined if the child is gone.
  ask(question, expected, callback) {
    const { child } = this;
    const seq = ++lastQuestion;
    const finish = answer => {
      child.off("disconnect", finish).off("internalMessage", listen);
      callback(answer);
    };
    const listen = message => message.cmd === expected && message.seq === seq && finish(message);
    if (!child.connected) return process.nextTick(callback);
    child.on("disconnect", finish).on("internalMessage", listen);
    return child.send({ cmd: question, key: this.key, seq }, () => {});
  }
}

function noteHolder(server, child) {
  if (server._workers.some(holder => holder.child === child)) return;
  const holder = new Holder(child, server._connectionKey);
  server._workers.push(holder);
  child.once("exit", () => forgetHolder(server, holder));
}

function forgetHolder(server, holder) {
  server._workers = server._workers.filter(other => other !== holder);
}

exports.countConnections = (server, callback) => {
  const counts = server._workers.map(holder => new Promise(resolve => holder.ask("NODE_SOCKET_GET_COUNT", "NODE_SOCKET_COUNT", resolve)));
  Promise.all(counts).then(answers => {
    process.nextTick(callback, null, answers.reduce((total, answer) => total + (answer?.count ?? 0), server._connections));
  });
};

exports.awaitWorkers = (server, callback) => {
  let left = server._workers.length;
  for (const holder of server._workers) {
    holder.ask("NODE_SOCKET_NOTIFY_CLOSE", "NODE_SOCKET_ALL_CLOSED", () => {
      forgetHolder(server, holder);
      if (--left === 0) callback();
    });
  }
};

// The other side of a Holder.
function keepCount(target, key, socket) {
  if (!sockets.has(target)) {
    sockets.set(target, new Map());
    target.on("internalMessage", ({ cmd, key: asked, seq }) => {
      const open = sockets.get(target).get(asked) ?? new Set();
      const answer = fields => target.connected && target.send({ ...fields, key: asked, seq }, () => {});
      const answerIfEmpty = () => open.size === 0 && answer({ cmd: "NODE_SOCKET_ALL_CLOSED" });
      if (cmd === "NODE_SOCKET_GET_COUNT") answer({ cmd: "NODE_SOCKET_COUNT", count: open.size });
      if (cmd !== "NODE_SOCKET_NOTIFY_CLOSE") return;
      answerIfEmpty();
      for (const each of open) each.once("close", answerIfEmpty);
    });
  }
  const byKey = sockets.get(target);
  const open = byKey.get(key) ?? byKey.set(key, new Set()).get(key);
  open.add(socket);
  socket.once("close", () => open.delete(socket));
}

// What to send: `fields` for the message, and the handle whose `fd` goes with it. `release` is for when it has gone.
exports.pack = (target, given, options) => {
  if (given instanceof Server) return { fields: { type: "net.Server" }, handle: given._handle };
  if (given instanceof require("dgram").Socket) return { fields: { type: "dgram.Socket", dgramType: given.type }, handle: given._handle };
  if (!(given instanceof Socket) || given.encrypted) throw coded(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
  const { server, _handle: handle } = given;
  const fields = { type: "net.Socket", key: server?._connectionKey };
  if (handle && server) noteHolder(server, target);
  if (!handle || options?.keepOpen) return { fields, handle };
  if (given._server) server._connections--;
  given._handle = given._server = null;
  given.setTimeout(0);
  given.parser?.stop();
  handle.readStop();
  handle.onread = () => {};
  return { fields, handle, release: () => handle.close() };
};

exports.unpack = (target, { type, key, dgramType }, fd) => {
  if (type === "dgram.Socket") return require("dgram").createSocket(dgramType).bind({ fd });
  const handle = StreamHandle.ofSocket(fd);
  checkedCall(handle, "open");
  if (type === "net.Server") return new Server().listen(handle);
  const socket = new Socket({ handle });
  if (key) keepCount(target, key, socket);
  return socket;
};
