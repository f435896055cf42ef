const { once } = require("events");
const http = require("http");
const net = require("net");
const { text } = require("stream/consumers");
const { answerTo, failureOf, withServer } = require("./support/network");
const { reportAll } = require("./support/scratch");

function serve(listener, action, options = {}) {
  const server = http.createServer(options, (request, response) => {
    response.sendDate = false;
    listener(request, response);
  });
  return withServer(server, place => action({ ...place, agent: false }, server));
}

function exchange(place, bytes) {
  const socket = net.connect(place);
  socket.write(bytes);
  return text(socket);
}

const LAST = "GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n";
const onTheWire = listener => () => serve(listener, place => exchange(place, LAST));
const fakeServer = reply => net.createServer(socket => socket.once("data", () => socket.end(reply)));
const detached = () => new http.ServerResponse({ method: "GET", httpVersionMajor: 1, httpVersionMinor: 1 });

reportAll({
  "a length": onTheWire((request, response) => response.setHeader("A", [1, 2]).end("d\u00e9j\u00e0")),
  "chunks and a trailer": onTheWire((request, response) => {
    response.write("one");
    response.write(Buffer.from("two"));
    response.addTrailers({ Sum: 6 });
    response.end();
  }),
  "no body": onTheWire((request, response) => response.writeHead(204).end("dropped")),
  "answers keep their order": () =>
    serve(
      (request, response) => setTimeout(() => response.end(request.url), request.url === "/" ? 0 : 10),
      place => exchange(place, `GET /first HTTP/1.1\r\nHost: a\r\n\r\n${LAST}`),
    ),
  "an upload": () =>
    serve(
      async (request, response) => response.end(JSON.stringify([(await text(request)).length, request.trailers])),
      async place => {
        const request = http.request({ ...place, method: "POST", headers: { Expect: "100-continue" } });
        await once(request, "continue");
        request.write("x".repeat(1 << 20));
        request.addTrailers({ Done: "yes" });
        return (await answerTo(request.end())).body;
      },
    ),
  "an agent keeps its socket": () =>
    serve(
      (request, response) => response.end(`${request.socket.remotePort}`),
      async place => {
        const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
        const answers = await Promise.all([1, 2, 3].map(() => answerTo(http.get({ ...place, agent }))));
        agent.destroy();
        return new Set(answers.map(({ body }) => body)).size;
      },
    ),
  "an upgrade": () =>
    serve(null, async (place, server) => {
      server.on("upgrade", (request, socket) => {
        socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n");
        socket.pipe(socket);
      });
      const [, socket] = await once(
        http.get({ ...place, headers: { Connection: "upgrade", Upgrade: "echo" } }),
        "upgrade",
      );
      return text(socket.end("raw"));
    }),
  "pipelines from iterables, on both sides": () => {
    const { pipeline } = require("stream/promises");
    let served;
    const echo = async function* (chunks) {
      yield (await text(chunks)).repeat(1 << 20);
    };
    return serve(
      (request, response) => (served = pipeline(request, echo, response)),
      async place => {
        const request = http.request({ ...place, method: "POST" });
        const [{ body }] = await Promise.all([answerTo(request), pipeline(new Blob(["01234567"]).stream(), request)]);
        await served;
        return body.length;
      },
    );
  },
  "too long a head": () => serve(null, place => exchange(place, `GET / HTTP/1.1\r\nA: ${"a".repeat(16400)}`)),
  "a head that stalls": () =>
    serve(null, place => exchange(place, "GET / HTTP/1.1\r\n"), { headersTimeout: 5, connectionsCheckingInterval: 5 }),
  "a response with two lengths": () =>
    withServer(fakeServer("HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab"), place =>
      failureOf(http.get(place)),
    ),
  "a response that is cut short": () =>
    withServer(fakeServer("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nab"), place => answerTo(http.get(place))),
  "a response that ends with its connection": () =>
    withServer(fakeServer("HTTP/1.0 200 OK\r\n\r\nall"), async place => (await answerTo(http.get(place))).body),
  "a line break in a value": () => detached().setHeader("A", "b\r\nC: d"),
  "in a name": () => detached().writeHead(200, { "A\nB": "c" }),
  "in a reason": () => detached().writeHead(200, "OK\r\nA: b"),
  "in a trailer": () => detached().addTrailers({ A: "b\nc" }),
  "in a path": () => http.request({ path: "/ HTTP/1.1\r\nA: b" }),
});
