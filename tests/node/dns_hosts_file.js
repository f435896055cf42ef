// `reverse` looks in /etc/hosts before it asks a name server. Node does too, but leaves out the first name.
const dgram = require("dgram");
const { Resolver } = require("dns/promises");
const { once } = require("events");

const NO_SUCH_NAME = 0x8183;

(async () => {
  let questionCount = 0;
  const server = dgram.createSocket("udp4", (query, { port, address }) => {
    questionCount++;
    query.writeUInt16BE(NO_SUCH_NAME, 2);
    server.send(query, port, address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  console.log((await resolver.reverse("127.0.0.1")).includes("localhost"), questionCount);
  console.log(await resolver.reverse("127.0.0.9").catch(error => error.code), questionCount);
  server.close();
})();
