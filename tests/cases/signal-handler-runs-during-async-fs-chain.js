// modes: on gc
// A signal's handler runs while a chain of asynchronous fs calls is under way.
const fs = require("fs");
let handled = false;
process.on("SIGUSR2", () => (handled = true));
process.kill(process.pid, "SIGUSR2");
(async () => {
  for (const end = Date.now() + 1000; !handled && Date.now() < end;) await fs.promises.stat(__filename);
  console.log("handled:", handled);
})();
