const { randomUUID } = require("crypto");

let fours = 0;
for (let round = 0; round < 2_000_000; round++) if (randomUUID()[14] === "4") fours++;
console.log(fours);
