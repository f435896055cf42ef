// fetch hands its requests to a dispatcher of undici's, if it is given one. This one answers by itself.
const { text } = require("stream/consumers");
const zlib = require("zlib");
const { reportAll } = require("./support/scratch");

const ORIGIN = "http://127.0.0.1:8"; // No socket is opened.
const aborts = [];

async function answer({ path, method, headers, body }, handler) {
  const begin = (status, name, value) =>
    handler.onHeaders(status, [Buffer.from(name), Buffer.from(value)], () => {}, "Fine");
  handler.onConnect(reason => aborts.push(reason.name));
  if (path === "/never") return;
  if (path === "/broken") return void handler.onError(new Error("no route"));
  if (path === "/moved") begin(307, "Location", "/echo?a=1");
  else begin(200, "Content-Encoding", path === "/cut" ? "identity" : "gzip");
  const content = body && (await text(body));
  handler.onData(zlib.gzipSync(`${method} ${path} ${headers.own} ${content}`));
  if (path === "/cut") setTimeout(() => handler.onError(new Error("cut")), 10);
  else handler.onComplete([]);
}

const dispatcher = { dispatch: (options, handler) => void answer(options, handler) };
const get = async (path, options) => (await fetch(ORIGIN + path, { dispatcher, ...options })).text();

reportAll({
  "a body": () => get("/echo", { method: "POST", body: "hello", headers: { own: "yes" } }),
  "a stream": () => get("/echo", { method: "PUT", body: new Blob(["flow"]).stream(), duplex: "half" }),
  "a failure": () => get("/broken").catch(error => [error.message, error.cause.message]),
  "an abort": async () => {
    const controller = new AbortController();
    aborts.length = 0;
    setTimeout(() => controller.abort(), 20);
    return [await get("/never", { signal: controller.signal }).catch(error => error.name), aborts[0]];
  },
  "a redirect": () => get("/moved", { method: "POST", body: "again" }),
  "a body that is cut short": () => get("/cut").catch(error => error.name),
  "a request's own": async () => (await fetch(new Request(`${ORIGIN}/echo`, { dispatcher }))).text(),
  "the global one": () => {
    globalThis[Symbol.for("undici.globalDispatcher.1")] = dispatcher;
    return get("/echo", { dispatcher: undefined });
  },
});
