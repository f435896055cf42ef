// js-yaml writes records and reads them back.
const yaml = require("js-yaml");

const services = Array.from({ length: 1500 }, (_, n) =>
  ({ name: `app ${n}`, ports: [80, 8000 + n], limits: { cpu: n / 8, isStrict: n % 3 === 0 }, note: "one\ntwo: 2" }));
let ports = 0;
for (let round = 0; round < 30; round++) ports += yaml.load(yaml.dump(services))[round].ports[1];
console.log(ports);
