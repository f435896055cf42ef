const path = require("path");

let length = 0;
for (let round = 0; round < 1_000_000; round++) {
  length += path.resolve("/home/user/project", "src/../lib", `./module${round % 100}.js`).length;
}
console.log(length);
