// postcss parses a style sheet, changes it and writes it out.
const postcss = require("postcss");

const rule = user => `.a${user.id} > b:hover { color: #${user.address.zip}; margin: ${user.age}px auto }`;
const sheet = require("./support/users")(2000).map(rule).join("\n");
let length = 0;
for (let round = 0; round < 40; round++) {
  const root = postcss.parse(sheet);
  root.walkDecls("color", declaration => declaration.cloneAfter({ prop: "fill" }));
  length += root.toString().length;
}
console.log(length);
