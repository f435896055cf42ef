// Objects whose state is private either arrive whole or are refused.
const assert = require("assert");
const { BlockList, SocketAddress } = require("net");
const { MessageChannel, receiveMessageOnPort } = require("worker_threads");

function send(value) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(value);
  return receiveMessageOnPort(port2).message;
}

for (const clone of [structuredClone, send]) {
  const address = clone(new SocketAddress({ address: "::1", family: "ipv6", port: 80 }));
  assert.deepEqual([SocketAddress.isSocketAddress(address), address.address, address.port], [true, "::1", 80]);
  for (const shared of [new BlockList(), require("perf_hooks").createHistogram()]) {
    assert.throws(() => clone({ shared }), { name: "DataCloneError" });
  }
}
