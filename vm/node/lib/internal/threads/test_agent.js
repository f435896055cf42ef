// With --test-hooks: the `$262.agent` of test262, whose agents are workers. Its calls block, so it needs no events.
const { MessageChannel, receiveMessageOnPort, Worker, workerData } = require("worker_threads");

const sleep = milliseconds => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
const monotonicNow = () => Number(process.hrtime.bigint()) / 1e6;

function receive(port) {
  for (; ; sleep(1)) {
    const received = receiveMessageOnPort(port);
    if (received) return received.message;
  }
}

function forMainThread() {
  const agents = [];
  return {
    start(source) {
      const channels = [new MessageChannel(), new MessageChannel()];
      const ports = channels.map(channel => channel.port2);
      const options = { eval: true, workerData: ports, transferList: ports };
      new Worker(`$262.agent;${source}`, options).unref();
      agents.push(channels.map(channel => channel.port1));
      receive(channels[0].port1);
    },
    broadcast(buffer, id) {
      for (const [commands] of agents) commands.postMessage([buffer, id]);
      for (const [commands] of agents) receive(commands);
    },
    getReport() {
      for (const [, reports] of agents) {
        const received = receiveMessageOnPort(reports);
        if (received) return received.message;
      }
      return null;
    },
  };
}

function forAgent([commands, reports]) {
  commands.postMessage("started");
  commands.ref();
  return {
    receiveBroadcast(callback) {
      commands.once("message", values => {
        commands.postMessage("received");
        reports.ref();
        callback(...values);
      });
    },
    report: text => reports.postMessage(`${text}`),
    leaving() {
      for (const port of [commands, reports]) port.unref();
    },
  };
}

exports.agent = { ...(workerData ? forAgent(workerData) : forMainThread()), monotonicNow, sleep };
