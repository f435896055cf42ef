// records.js COUNT: builds COUNT records that are each a cycle, and then replaces every one of them, twice over.
// It times its own turns, so that any engine's stalls show alike, and prints its figures as JSON.
const count = Number(process.argv[2]);
const weft = process.versions.weft ? require("weft") : null;

function makeRecord(id) {
  const record = { id, name: `record ${id}`, tags: [id, id + 1], detail: null };
  record.detail = { owner: record, weight: id / 3 };
  return record;
}

const records = [];
let longest = 0, peak = 0, now = performance.now();
for (let i = 0; i < 3 * count; i++) {
  records[i % count] = makeRecord(i);
  if (i % 1000 !== 0) continue;
  if (weft) peak = Math.max(peak, process.memoryUsage().heapUsed);
  const before = now;
  longest = Math.max(longest, (now = performance.now()) - before);
}
weft?.collect();
const live = process.memoryUsage().heapUsed;
// This also counts an estimate for the table of strings, which `live` and `peak` leave out.
const charged = weft?.stats().gc.peak_bytes;
console.log(JSON.stringify({ longest, live, peak, charged, count: records.length }));
