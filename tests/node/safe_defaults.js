// What protects a program that sets no option. http_framing.js, tls.js and tools/server_test.py have the rest.
// To record: node --use-openssl-ca, in version 24 or later.
const { fork } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const http = require("http");
const https = require("https");
const net = require("net");
const { text } = require("stream/consumers");
const tls = require("tls");
const { answerTo, failureOf, withServer } = require("./support/network");
const { reportAll } = require("./support/scratch");

const CERTIFICATE = `${__dirname}/support/crypto-server.pem`;
const NAME_IN_STORE = "ea446ea4.0"; // From `openssl x509 -hash`.
const cert = fs.readFileSync(CERTIFICATE);
const key = fs.readFileSync(`${__dirname}/support/crypto-server-key.pem`);
const weakCert = fs.readFileSync(`${__dirname}/support/crypto-weak.pem`); // Its RSA key has 1,024 bits.

const urlOf = ({ host, port }, scheme = "http") => `${scheme}://${host}:${port}/`;
const greet = (request, response) => response.end("hello");
const serveSecurely = action => withServer(https.createServer({ key, cert }, greet), action);
const answerWith = (reply, action) =>
  withServer(
    net.createServer(socket => socket.on("error", () => {}).once("data", () => socket.end(reply))),
    action,
  );
const whyNotFetched = place =>
  fetch(urlOf(place))
    .then(response => response.text())
    .catch(error => error.name);

const fetchInChild = variables =>
  serveSecurely(async place => {
    const env = { ...process.env, ...variables };
    const child = fork(`${__dirname}/support/fetches.js`, [urlOf(place, "https")], { env, silent: true });
    return (await text(child.stdout)).trim();
  });

const LONG_HEAD = `HTTP/1.1 200 OK\r\nA: ${"a".repeat(16400)}\r\n\r\n`;

reportAll({
  "an authority that is not in the store": () => fetchInChild({}),
  "one in the store's file": () => fetchInChild({ SSL_CERT_FILE: CERTIFICATE }),
  "one in the store's folder": () => {
    fs.copyFileSync(CERTIFICATE, NAME_IN_STORE);
    return fetchInChild({ SSL_CERT_DIR: process.cwd() });
  },
  "an extra one": () => fetchInChild({ NODE_EXTRA_CA_CERTS: CERTIFICATE }),
  "https checks the name": () =>
    serveSecurely(place => failureOf(https.get({ ...place, ca: cert, headers: { Host: "other.test" } }))),
  "an agent lends no unchecked socket": () =>
    serveSecurely(async place => {
      const { body } = await answerTo(https.get({ ...place, rejectUnauthorized: false }));
      return [body, await failureOf(https.get(place))];
    }),
  "WebSocket checks the certificate": () =>
    serveSecurely(async place => (await once(new WebSocket(urlOf(place, "wss")), "close"))[0].code),
  "a weak key": () => {
    try {
      return Boolean(tls.createSecureContext({ cert: weakCert }));
    } catch (error) {
      return error.code;
    }
  },
  "one that is allowed": () => Boolean(tls.createSecureContext({ cert: weakCert, ciphers: "DEFAULT@SECLEVEL=1" })),
  "a client that renegotiates again and again": () => {
    const server = tls.createServer({ key, cert, maxVersion: "TLSv1.2" });
    return withServer(server, async place => {
      const client = tls.connect({ ...place, ca: cert }).on("error", () => {});
      const renegotiate = left => left > 0 && client.renegotiate({}, () => setImmediate(renegotiate, left - 1));
      client.once("secureConnect", () => setImmediate(renegotiate, 10));
      const [socket] = await once(server, "secureConnection");
      return failureOf(socket.resume()).finally(() => [client, socket].forEach(each => each.destroy()));
    });
  },

  "limits": () =>
    [http, https].map(({ createServer }) => {
      const server = createServer();
      return [http.maxHeaderSize, server.headersTimeout, server.requestTimeout, server.connectionsCheckingInterval];
    }),
  "a body that stalls": () =>
    withServer(http.createServer({ requestTimeout: 20, connectionsCheckingInterval: 5 }), place => {
      const socket = net.connect(place);
      socket.write("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\na");
      return text(socket);
    }),
  "a connection that falls idle": () =>
    withServer(http.createServer({ keepAliveTimeout: 1 }, greet), async place => {
      const socket = net.connect(place);
      socket.write("GET / HTTP/1.1\r\nHost: a\r\n\r\n");
      return (await text(socket)).endsWith("hello");
    }),
  "too long a head in a response": () =>
    answerWith(LONG_HEAD, async place => [await failureOf(http.get(place)), await whyNotFetched(place)]),
  "fetch meets a length with chunks": () =>
    answerWith("HTTP/1.1 200 OK\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", whyNotFetched),

  "a line break from a client": () =>
    withServer(http.createServer(greet), async place => {
      const headers = { A: "b\r\nC: d" };
      const attempts = [
        async () => answerTo(http.get({ ...place, headers })),
        async () => answerTo(http.get({ ...place, headers: Object.entries(headers).flat() })),
        async () => answerTo(http.get({ ...place, method: "GET / HTTP/1.1\r\nA:" })),
        () => fetch(urlOf(place), { headers }),
      ];
      return Promise.all(attempts.map(attempt => attempt().catch(error => error.code ?? error.name)));
    }),
  "credentials stay behind, even on the way back": () => {
    const redirect = (request, response) => {
      const location = new URLSearchParams(request.url.slice(1)).get("to");
      if (location) response.writeHead(307, { location }).end();
      else response.end(`${request.rawHeaders.filter((_, index, all) => all[index + 1] === "secret")}`);
    };
    const headers = { "authorization": "secret", "proxy-authorization": "secret", "cookie": "secret", "own": "secret" };
    return withServer(http.createServer(redirect), here =>
      withServer(http.createServer(redirect), async elsewhere => {
        const response = await fetch(`${urlOf(here)}?to=${urlOf(elsewhere)}?to=${urlOf(here)}`, { headers });
        return response.text();
      }),
    );
  },
});
