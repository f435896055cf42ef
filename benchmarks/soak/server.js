// A server whose requests pass through JavaScript, Lua, WebAssembly and workers.
// Its argument is a module that exports `escape`.
const { once } = require("events");
const { Worker } = require("worker_threads");
const { render } = require("./page.lua");

const JOBS_FOR_A_WORKER = 200;
const compiled = new WebAssembly.Module(require("fs").readFileSync(process.argv[2]));
let worker, jobs = 0;

const routes = {
  page: number => render(Array.from({ length: 20 }, (_, index) => ({ name: `item ${number}`, price: index }))),
  // Instances and workers come and go, so that one which is never freed would show.
  fractal: number => new WebAssembly.Instance(compiled).exports.escape(-0.75, 1 / (1 + (number % 500)), 2000),
  async words(number) {
    if (jobs++ % JOBS_FOR_A_WORKER === 0) {
      await worker?.terminate();
      worker = new Worker(`${__dirname}/counter.lua`);
    }
    worker.postMessage("warp and weft ".repeat(number % 100));
    return (await once(worker, "message"))[0];
  },
};

const server = require("http").createServer(async (request, response) => {
  const [, route, number] = request.url.split("/");
  if (route === "stop") response.on("close", () => process.exit());
  response.end(JSON.stringify((await routes[route]?.(Number(number))) ?? null));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
