// Each child that runs beside the event loop is published as it is made.
const { spawn } = require("child_process");

const published = [];
require("diagnostics_channel").subscribe("child_process", message => published.push(message.process));
const child = spawn("true");
console.log(published.length, published[0] === child);
