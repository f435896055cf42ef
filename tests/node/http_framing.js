// Requests whose end two programs might see in different places. Each is read whole, and then a byte at a time.
const http = require("http");
const { Duplex } = require("stream");

const post = (fields, body) => `POST / HTTP/1.1\r\nHost: a\r\n${fields}\r\n\r\n${body}`;
const chunked = body => post("Transfer-Encoding: chunked", body);
const ONE_CHUNK = "1\r\na\r\n0\r\n\r\n";

const REQUESTS = {
  "a sound length": post("Content-Length:  2 \r\nEmpty:", "ab"),
  "sound chunks": post("Transfer-Encoding: gzip, Chunked", '1;x="y"\r\na\r\nA\r\n0123456789\r\n0\r\nT: v\r\n\r\n'),
  "two lengths": post("Content-Length: 1\r\nContent-Length: 2", "ab"),
  "two equal lengths": post("Content-Length: 1\r\nContent-Length: 1", "a"),
  "a list of lengths": post("Content-Length: 1, 1", "a"),
  "a space in a length": post("Content-Length: 1 0", "a"),
  "a signed length": post("Content-Length: +1", "a"),
  "an empty length": post("Content-Length:", "a"),
  "a huge length": post("Content-Length: 18446744073709551617", "a"),
  "a length and then chunks": post("Content-Length: 1\r\nTransfer-Encoding: chunked", ONE_CHUNK),
  "chunks and then a length": post("Transfer-Encoding: chunked\r\nContent-Length: 1", ONE_CHUNK),
  "a length and another coding": post("Transfer-Encoding: identity\r\nContent-Length: 1", "a"),
  "chunks that are not last": post("Transfer-Encoding: chunked, gzip", ONE_CHUNK),
  "chunks twice": post("Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked", ONE_CHUNK),
  "a near miss of chunked": post("Transfer-Encoding: xchunked", ONE_CHUNK),
  "a space before the colon": post("Transfer-Encoding : chunked", ONE_CHUNK),
  "a space before the name": post(" Transfer-Encoding: chunked", ONE_CHUNK),
  "a folded line": post("Transfer-Encoding:\r\n chunked", ONE_CHUNK),
  "a line with no colon": post("Nonsense\r\nContent-Length: 1", "a"),
  "a bare LF in the head": post("A: b\nContent-Length: 1", "a"),
  "a bare CR in the head": post("A: b\rContent-Length: 1", "a"),
  "a bare LF ends the head": "GET / HTTP/1.1\r\nHost: a\r\n\n",
  "another byte ends the head": "GET / HTTP/1.1\r\nHost: a\r\n\rx",
  "a zero byte in a value": post("A: \0b\r\nContent-Length: 1", "a"),
  "a tab in the path": "GET /a\tb HTTP/1.1\r\nHost: a\r\n\r\n",
  "an unknown version": "GET / HTTP/1.7\r\nHost: a\r\n\r\n",
  "a size that is no number": chunked("x\r\na\r\n0\r\n\r\n"),
  "a size with a prefix": chunked("0x1\r\na\r\n0\r\n\r\n"),
  "a negative size": chunked("-1\r\na\r\n0\r\n\r\n"),
  "a huge size": chunked("10000000000000001\r\na\r\n0\r\n\r\n"),
  "words after a size": chunked("1 more\r\na\r\n0\r\n\r\n"),
  "a bare LF after a size": chunked("1\na\r\n0\r\n\r\n"),
  "a bare LF in an extension": chunked("1;x\ny\r\na\r\n0\r\n\r\n"),
  "an endless extension": chunked(`1;${"x".repeat(17000)}`),
  "a chunk that is too long": chunked("1\r\nabc0\r\n\r\n"),
  "a bare LF after a chunk": chunked("1\r\na\n0\r\n\r\n"),
  "a bare LF ends the trailers": chunked("0\r\n\n"),
  "a length in a trailer": chunked("0\r\nContent-Length: 1\r\n\r\na"),
};

const server = http.createServer((request, response) => {
  let body = "";
  request.on("data", chunk => (body += chunk));
  request.on("end", () => response.writeHead(200, `read ${body}`).end());
});

// The first line of the answer, and whether the connection was closed.
function outcomeOf(parts) {
  return new Promise(resolve => {
    const socket = new Duplex({
      read() {},
      write(chunk, encoding, done) {
        setImmediate(() => resolve(`${`${chunk}`.split("\r\n")[0]}${socket.destroyed ? ", closed" : ""}`));
        done();
      },
    });
    server.emit("connection", socket);
    for (const part of parts) socket.push(part, "latin1");
  });
}

(async () => {
  for (const [name, request] of Object.entries(REQUESTS)) {
    const inParts = request.match(request.length > 1000 ? /[^]{1,1000}/g : /[^]/g);
    console.log(`${name}:`, ...new Set([await outcomeOf([request]), await outcomeOf(inParts)]));
  }
})();
