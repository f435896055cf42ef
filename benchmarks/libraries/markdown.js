// markdown-it renders a library's README.
const markdown = require("markdown-it")({ linkify: true, typographer: true });

const text = require("fs").readFileSync(`${__dirname}/node_modules/markdown-it/README.md`, "utf8");
let length = 0;
for (let round = 0; round < 400; round++) length += markdown.render(text).length;
console.log(length);
