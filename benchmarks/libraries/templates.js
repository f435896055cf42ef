// nunjucks fills a table, with filters and escaping.
const nunjucks = require("nunjucks");

const template = nunjucks.compile(`{% for row in rows %}<tr class="{{ 'odd' if loop.index is odd else 'even' }}">
  <td>{{ row.name | title }}<td>{{ (row.price * 1.2) | round(2) }}<td>{{ row.tags | join(", ") }}{% endfor %}`);
const rows = Array.from({ length: 500 }, (_, n) => ({ name: `<item> no ${n}`, price: n / 7, tags: ["a&b", n % 9] }));
let length = 0;
for (let round = 0; round < 500; round++) length += template.render({ rows }).length;
console.log(length);
