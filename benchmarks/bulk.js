// bulk.js write FILE | parse FILE | integers | strings: makes or holds a great deal of data.
const fs = require("fs");
const [task, file] = process.argv.slice(2);
const KEYS = 10_000_000, JSON_BYTES = 100e6;

function makeOrder(id) {
  return {
    id,
    customer: { name: `Customer ${id}`, email: `customer${id}@example.com`, active: id % 3 === 0 },
    position: [id / 7, -id / 11],
    lines: Array.from({ length: 1 + (id % 3) }, (_, line) => ({
      item: `item-${(id + line) % 5000}`,
      quantity: line + 1,
      price: id / 100,
    })),
    note: id % 5 === 0 ? `Leave the parcel at the back door of number ${id}, please.` : null,
  };
}

if (task === "write") {
  const parts = [];
  for (let bytes = 0; bytes < JSON_BYTES; bytes += parts.at(-1).length) {
    parts.push(JSON.stringify(makeOrder(parts.length)));
  }
  fs.writeFileSync(file, `[${parts.join(",")}]`);
} else if (task === "parse") {
  console.log(JSON.parse(fs.readFileSync(file, "utf8")).length);
} else {
  const map = new Map();
  for (let i = 0; i < KEYS; i++) map.set(task === "strings" ? `key${i}` : i * 7919, i);
  console.log(map.size);
}
