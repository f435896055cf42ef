// A reactive store wraps whatever it holds in a Proxy. The host's objects go on working.
const { spawn } = require("child_process");
const { once } = require("events");
const fs = require("fs");

const wrap = value => new Proxy(value, {});

function testTimers() {
  const cleared = wrap(setTimeout(() => console.log("a cleared timeout ran"), 1));
  console.log(cleared.unref().hasRef(), cleared.ref().hasRef());
  clearTimeout(wrap(cleared));
  clearImmediate(wrap(setImmediate(() => console.log("a cleared immediate ran"))));
  return new Promise(resolve => setTimeout(resolve, 5));
}

function testEvents() {
  const controller = new AbortController();
  const signal = wrap(controller.signal);
  signal.addEventListener("abort", event => console.log(wrap(event).type, signal.aborted, signal.reason));
  signal.onabort = () => console.log("handler");
  signal.throwIfAborted();
  controller.abort("enough");
  console.log(AbortSignal.any([signal]).reason);
}

async function testBytes() {
  const blob = wrap(new Blob(["warp"], { type: "a/b" }));
  console.log(blob.size, blob.type, await blob.slice(1).text());
  console.log(wrap(new TextDecoder()).decode(wrap(new TextEncoder()).encode("weft")));
}

async function testSystem() {
  const handle = wrap(await fs.promises.open(__filename));
  console.log((await handle.readFile("utf8")).slice(0, 4));
  await handle.close();
  console.log(handle.fd);
  const child = wrap(spawn("sleep", ["5"]));
  console.log(child.kill(), await once(child, "exit"), child.kill());
  wrap(fs.watch(__filename)).unref().close();
}

testTimers().then(testEvents).then(testBytes).then(testSystem);
