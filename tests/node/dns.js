// Every query goes to the name server below, which tests `dgram` too.
const dgram = require("dgram");
const dns = require("dns");
const { once } = require("events");
const { reportAll } = require("./support/scratch");

const short = number => [number >> 8, number & 0xff];
const long = number => [...short(number >>> 16), ...short(number & 0xffff)];
const string = text => [text.length, ...Buffer.from(text)];
const name = text => [...text.split(".").flatMap(string), 0];

const RECORDS = {
  1: [[127, 0, 0, 9]],
  2: [name("ns.test")],
  6: [[...name("ns.test"), ...name("admin.test"), ...[2 ** 31 + 1, 2, 3, 4, 5].flatMap(long)]],
  12: [name("back.test")],
  15: [[...short(10), ...name("mail.test")]],
  16: [[...string("a"), ...string("b")], string("c")],
  28: [[...Array(15).fill(0), 1]],
  33: [[...[1, 2, 3].flatMap(short), ...name("service.test")]],
  35: [[...short(1), ...short(2), ...["s", "SIP", "!.*!"].flatMap(string), ...name("next.test")]],
  257: [[0, ...string("issue"), ...Buffer.from("ca.test")]],
};

function answer(query) {
  const end = query.indexOf(0, 12) + 5;
  const type = query.readUInt16BE(end - 4);
  const status = query.includes("absent") ? 3 : 0;
  const records = status === 0 ? (RECORDS[type] ?? []) : [];
  const head = [query[0], query[1], 0x81, 0x80 | status, ...[1, records.length, 0, 0].flatMap(short)];
  const tail = records.flatMap(data => [0xc0, 12, ...short(type), 0, 1, ...long(60), ...short(data.length), ...data]);
  return [Buffer.from(head), query.subarray(12, end), Buffer.from(tail)];
}

(async () => {
  const server = dgram.createSocket("udp4", (query, { port, address }) => {
    if (!query.includes("silent")) server.send(answer(query), port, address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const create = options => {
    const made = new dns.promises.Resolver(options);
    made.setServers([`127.0.0.1:${server.address().port}`]);
    return made;
  };
  const resolver = create();
  const types = ["A", "AAAA", "NS", "SOA", "MX", "TXT", "SRV", "NAPTR", "CAA", "CNAME"];
  await reportAll({
    ...Object.fromEntries(types.map(type => [type, () => resolver.resolve("host.test", type)])),
    "ttl": () => resolver.resolve4("host.test", { ttl: true }),
    "reverse": () => resolver.reverse("127.0.0.9"),
    "absent": () => resolver.resolve4("absent.test"),
    "silent": () => create({ timeout: 1, tries: 1 }).resolve4("silent.test"),
    "cancelled": () => {
      const waiting = resolver.resolve4("silent.test");
      resolver.cancel();
      return waiting;
    },
    "servers": () => {
      const unused = new dns.Resolver();
      unused.setServers(["127.0.0.1:53", "[::1]:5353"]);
      return unused.getServers();
    },
    "a bad server": () => resolver.setServers(["nonsense"]),
    "lookup": () => dns.promises.lookup("localhost", 4),
    "too long a datagram": () =>
      new Promise(resolve => server.send(Buffer.alloc(70_000), server.address().port, error => resolve(error.code))),
  });
  server.close();
})();
