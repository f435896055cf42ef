const { once } = require("events");
const fs = require("fs");
const https = require("https");
const net = require("net");
const { buffer, text } = require("stream/consumers");
const tls = require("tls");
const { answerTo, failureOf, withServer } = require("./support/network");
const { reportAll } = require("./support/scratch");

// It signed itself, and is for localhost, *.example.test and the loopback addresses.
const cert = fs.readFileSync(`${__dirname}/support/crypto-server.pem`);
const key = fs.readFileSync(`${__dirname}/support/crypto-server-key.pem`);

function serve(options, action, listener = socket => socket.pipe(socket)) {
  const server = tls.createServer({ key, cert, ...options }, socket => listener(socket.on("error", () => {})));
  return withServer(server, place => action(more => tls.connect({ ...place, ca: cert, ...more }), server));
}

const identityFault = host =>
  tls.checkServerIdentity(host, { subjectaltname: 'DNS:*.a.test, DNS:"b.test\\u002c DNS:c.test"' });

reportAll({
  "trusted": () =>
    serve({ ALPNProtocols: ["b", "c"] }, async connect => {
      const socket = connect({ ALPNProtocols: ["a", "c"] });
      await once(socket, "secureConnect");
      const facts = [
        socket.authorized,
        socket.getProtocol(),
        socket.alpnProtocol,
        socket.getPeerCertificate().subject.CN,
      ];
      return [facts, await text(socket.end("secret"))];
    }),
  "a stranger": () => serve({}, connect => failureOf(connect({ ca: undefined }))),
  "another host": () => serve({}, connect => failureOf(connect({ servername: "other.test" }))),
  "a wildcard": () => serve({}, connect => text(connect({ servername: "www.example.test" }).end("fits"))),
  "nothing reaches a stranger": async () => {
    let heard = "";
    const listen = socket => socket.on("data", chunk => (heard += chunk));
    await serve({ maxVersion: "TLSv1.2" }, connect => failureOf(connect({ ca: undefined }).end("secret")), listen);
    return heard;
  },
  "names": () =>
    ["x.a.test", "X.A.test.", "a.test", "x.y.a.test", "c.test"].map(host => identityFault(host) === undefined),
  "names that cannot be read": () =>
    tls.checkServerIdentity("a.test", { subjectaltname: 'URI:"open, DNS:b.test', subject: { CN: "a.test" } }),
  "a client's certificate": () =>
    serve(
      { requestCert: true, ca: cert },
      connect => text(connect({ key, cert })),
      socket => socket.end(`${socket.authorized}`),
    ),
  "a client without one": () =>
    serve({ requestCert: true, ca: cert }, async (connect, server) => {
      connect().on("error", () => {});
      return (await once(server, "tlsClientError"))[0].code;
    }),
  "a certificate by name": () => {
    const SNICallback = (name, done) => setImmediate(done, null, tls.createSecureContext({ key, cert }));
    const listener = socket => socket.end(socket.servername);
    return serve(
      { key: undefined, cert: undefined, SNICallback },
      connect => text(connect({ servername: "localhost" })),
      listener,
    );
  },
  "resumed": () =>
    serve({}, async connect => {
      const first = connect();
      const [session] = await once(first, "session");
      const second = connect({ session });
      await once(second, "secureConnect");
      const isResumed = second.isSessionReused();
      await Promise.all([text(first.end()), text(second.end())]);
      return isResumed;
    }),
  "a handshake that stalls": () =>
    serve({ handshakeTimeout: 5 }, async (connect, server) => {
      const socket = net.connect(server.address().port, "127.0.0.1");
      const [error] = await once(server, "tlsClientError");
      socket.destroy();
      return error.code;
    }),
  "more than the system holds": () =>
    serve({}, async connect => {
      const sent = Buffer.alloc(6 << 20, "0123456789a");
      const socket = connect();
      socket.end(sent);
      return sent.equals(await buffer(socket));
    }),
  "many parts in one write": () =>
    serve({}, async connect => {
      const parts = [1, 300_000, 0, 7, 262_144, 90_000].map((size, index) => Buffer.alloc(size, `${index}ab`));
      const socket = connect();
      socket.cork();
      for (const part of parts) socket.write(part);
      return Buffer.concat(parts).equals(await buffer(socket.end()));
    }),
  "what got looks for": () => {
    const socket = new tls.TLSSocket(new (require("stream").PassThrough)());
    const kind = typeof socket._handle._parentWrap.constructor;
    socket.destroy();
    return kind;
  },
  "https": () =>
    withServer(
      https.createServer({ key, cert }, (request, response) => response.end(`${request.socket.encrypted}`)),
      async place => [(await answerTo(https.get({ ...place, ca: cert }))).body, await failureOf(https.get(place))],
    ),
  "a key that is none": () => tls.createSecureContext({ key: "nonsense" }),
});
