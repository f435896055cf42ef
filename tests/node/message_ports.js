// Channels within one thread: what is copied, what is moved, and when a port closes.
const { once } = require("events");
const { markAsUntransferable, receiveMessageOnPort } = require("worker_threads");

function refusal(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

async function main() {
  const { port1, port2 } = new MessageChannel();
  const echo = (value, transfers) => {
    port1.postMessage(value, transfers);
    return receiveMessageOnPort(port2).message;
  };
  const circle = { list: [1n, "é€", new Date(0)], map: new Map([[/a/g, new Set([null])]]) };
  circle.self = circle;
  console.log(echo(circle), await echo(new Blob(["text"])).text());

  const bytes = Uint8Array.of(1, 2, 3, 4);
  const [view, date] = [new Uint16Array(bytes.buffer, 2, 1), new Date(NaN)];
  const collection = new Map([[view, new Set([date, "é€", -0])]]);
  const instance = Object.assign(Object.create({ inherited: 1 }), { own: 2 });
  const copy = echo([bytes, collection.set(collection, instance), view, date, bytes.buffer, new Float64Array(0)]);
  console.log(copy, copy[0].buffer === copy[2].buffer, copy[1].get(copy[2]).has(copy[3]), copy[0].buffer === copy[4]);

  const file = await require("fs/promises").open(__filename);
  console.log([file, port2, new ReadableStream()].map(value => refusal(() => echo([value]))));
  await file.close();

  const { publicKey } = require("crypto").generateKeyPairSync("ed25519");
  const secret = await crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  console.log(echo(publicKey).equals(publicKey), echo(secret).algorithm.name);

  const [moved, kept] = [Uint8Array.of(1, 2), Uint8Array.of(3)];
  markAsUntransferable(kept.buffer);
  console.log(echo(moved, [moved.buffer]), moved.length, echo(kept, [kept.buffer]), kept.length);

  const shared = new SharedArrayBuffer(1, { maxByteLength: 4 });
  const [near, far] = [new Uint8Array(shared), new Uint8Array(echo(shared))];
  shared.grow(3);
  Atomics.store(near, 2, 9);
  console.log(Atomics.load(far, 2), far.length);

  const spared = new ArrayBuffer(1);
  const refusals = [
    [() => {}, [spared]],
    [spared, [spared, spared]],
    [port1, [port1]],
  ];
  console.log(
    refusals.map(values => refusal(() => echo(...values))),
    spared.byteLength,
  );

  const other = new MessageChannel();
  other.port1.postMessage("sent before the move");
  const arrived = echo(other.port2, [other.port2]);
  console.log(await once(arrived, "message"));

  const order = [];
  port2.on("message", value => order.push(value) && queueMicrotask(() => order.push("job")));
  for (const value of [1, 2]) port1.postMessage(value);
  port1.close();
  await once(port2, "close");
  console.log(order);

  const channels = ["news", "news", "other"].map(name => new BroadcastChannel(name));
  channels[0].postMessage("to all but the sender");
  console.log(channels.map(receiveMessageOnPort));
  for (const channel of channels) channel.close();
}
main();
