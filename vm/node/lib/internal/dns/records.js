// The kinds of record, and how a script sees each.
const { statusOf } = require("internal/dns/errors");
const network = require("internal/net/binding");

const named = (...names) => rows => rows.map(row => Object.fromEntries(names.map((name, index) => [name, row[index]])));
const firsts = rows => rows.map(row => row[0]);
const addresses = (rows, options) => (options?.ttl ? named("address", "ttl") : firsts)(rows);

// A record may have several strings.
function texts(rows) {
  const records = [];
  for (const [text, isFirst] of rows) {
    if (isFirst) records.push([]);
    records.at(-1).push(text);
  }
  return records;
}

const startOfAuthority = rows => named("nsname", "hostmaster", "serial", "refresh", "retry", "expire", "minttl")(rows)[0];

// `suffix` completes the name of the method, as in "resolveMx".
const KINDS = {
  __proto__: null,
  A: { number: 1, suffix: "4", shape: addresses },
  AAAA: { number: 28, suffix: "6", shape: addresses },
  ANY: { number: 255, suffix: "Any" },
  CNAME: { number: 5, suffix: "Cname", shape: firsts },
  MX: { number: 15, suffix: "Mx", shape: named("exchange", "priority") },
  NS: { number: 2, suffix: "Ns", shape: firsts },
  TXT: { number: 16, suffix: "Txt", shape: texts },
  SRV: { number: 33, suffix: "Srv", shape: named("name", "port", "priority", "weight") },
  NAPTR: { number: 35, suffix: "Naptr", shape: named("flags", "service", "regexp", "replacement", "order", "preference") },
  PTR: { number: 12, suffix: "Ptr", shape: firsts },
  SOA: { number: 6, suffix: "Soa", shape: startOfAuthority },
  CAA: { number: 257, suffix: "Caa", shape: rows => rows.map(([critical, tag, value]) => ({ critical, [tag]: value })) },
};

function readAll(answer) {
  const records = [];
  for (const type of Object.keys(KINDS).filter(name => name !== "ANY")) {
    const found = readAnswer(answer, type, { ttl: true });
    if (found === statusOf("NODATA") || (type === "SOA" && typeof found === "number")) continue;
    if (typeof found === "number") return found;
    for (const record of type === "SOA" ? [found] : found) {
      if (typeof record === "string") records.push({ value: record, type });
      else records.push(Array.isArray(record) ? { entries: record, type } : { ...record, type });
    }
  }
  return records;
}

// The records, or else a status.
function readAnswer(answer, type, options) {
  if (type === "ANY") return readAll(answer);
  const rows = network.readRecords(answer, KINDS[type].number);
  return typeof rows === "number" ? rows : KINDS[type].shape(rows, options);
}

module.exports = { KINDS, readAnswer };
