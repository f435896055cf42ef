const { once } = require("events");
const fs = require("fs");
const show = require("./support/show.js");

const root = fs.mkdtempSync(`${require("os").tmpdir()}/weft-`);
process.on("exit", () => fs.rmSync(root, { recursive: true }));

async function firstEvent(watcher, action) {
  action();
  console.log(await once(watcher, "change"));
  watcher.close();
}

(async () => {
  show(() => fs.watch("/no/such/folder"));
  await firstEvent(fs.watch(root), () => fs.mkdirSync(`${root}/inner`));
  await firstEvent(fs.watch(root, { recursive: true }), () => fs.writeFileSync(`${root}/inner/a`, "1"));
  await firstEvent(fs.watch(`${root}/inner/a`), () => fs.appendFileSync(`${root}/inner/a`, "2"));

  const growing = setInterval(() => fs.appendFileSync(`${root}/inner/a`, "3"), 5);
  fs.watchFile(`${root}/inner/a`, { interval: 20 }, (now, before) => {
    console.log(now.size > before.size);
    clearInterval(growing);
    fs.unwatchFile(`${root}/inner/a`);
  });
})();
