const http = require("http");

const server = http.createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  response.setHeader("Content-Type", "text/plain");
  response.end("Hello, world\n");
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
