const large = Buffer.alloc(8 << 20);

function crunch(request) {
  let sum = request.url.length - "/work".length;
  for (let index = 0; index < 200_000; index++) sum += index % 7;
  return sum;
}

const routes = {
  "/": (request, response) => response.end("hello"),
  "/connections": (request, response) => server.getConnections((error, count) => response.end(`${count}`)),
  "/large": (request, response) => response.end(large),
  "/never": () => {},
  "/work": (request, response) => response.end(`${crunch(request)}`),
};

const server = require("http").createServer((request, response) => routes[request.url](request, response));
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
