const { fork } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const net = require("net");
const { buffer, text } = require("stream/consumers");
const { failureOf, withServer } = require("./support/network");
const { reportAll } = require("./support/scratch");

const echo = () => net.createServer({ allowHalfOpen: true }, socket => socket.pipe(socket));

reportAll({
  "echo": () =>
    withServer(echo(), async place => {
      const socket = net.connect(place);
      socket.write("d\u00e9j\u00e0 ");
      socket.end("7675", "hex");
      return [await text(socket), socket.bytesWritten, socket.bytesRead];
    }),
  "more than the system holds": () =>
    withServer(echo(), async place => {
      const sent = Buffer.alloc(12 << 20, "0123456789a");
      const socket = net.connect(place);
      socket.cork();
      const hasRoom = socket.write(sent.subarray(0, 5));
      socket.end(sent.subarray(5));
      return [hasRoom, sent.equals(await buffer(socket))];
    }),
  "by name": () => withServer(echo(), ({ port }) => text(net.connect(port, "localhost").end("found"))),
  "the second address": () =>
    withServer(echo(), async ({ port }) => {
      const places = ["::1", "127.0.0.1"].map(address => ({ address, family: net.isIP(address) }));
      const socket = net.connect({ port, lookup: (host, options, done) => setImmediate(done, null, places) });
      await once(socket, "connect");
      return [await text(socket.end("there")), socket.autoSelectFamilyAttemptedAddresses.length];
    }),
  "a Unix socket": async () => {
    const server = echo().listen("a s\u00f6cket");
    const answer = await text(net.connect("a s\u00f6cket").end("local"));
    await once(server.close(), "close");
    return [answer, fs.readdirSync(".")];
  },
  "a missing path": () => failureOf(net.connect("absent")),
  "a port that is taken": () => withServer(echo(), place => failureOf(echo().listen(place))),
  "a bad port": () => net.connect(65536),
  "reset": () =>
    withServer(
      net.createServer(socket => socket.on("data", () => socket.resetAndDestroy())),
      place =>
        failureOf(
          net
            .connect(place)
            .resume()
            .on("connect", function () {
              this.write("x");
            }),
        ),
    ),
  "timeout": () =>
    withServer(echo(), async place => {
      const socket = net.connect(place).setTimeout(60_000).setTimeout(5);
      await once(socket, "timeout");
      return text(socket.end("still open"));
    }),
  "a connection goes to a child": async () => {
    const child = fork(`${__dirname}/support/takes_socket.js`);
    const server = net.createServer({ pauseOnConnect: true }, socket => child.send("yours", socket));
    const answer = await withServer(server, place => text(net.connect(place)));
    child.disconnect();
    return answer;
  },
  "addresses": () => ["1.2.3.4", "1.2.3.04", "1.2.3.", "::1%lo", "1::2::3", "::ffff:1.2.3.4"].map(net.isIP),
  "a block list": () => {
    const list = new net.BlockList();
    list.addSubnet("10.1.0.0", 16);
    list.addRange("::5", "::9", "ipv6");
    return [list.rules, list.check("10.1.2.3"), list.check("::ffff:10.1.2.3", "ipv6"), list.check("::a", "ipv6")];
  },
});
