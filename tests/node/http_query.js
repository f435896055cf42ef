// The method QUERY, which weft's parser has to treat apart from the others.
const http = require("http");
const { Duplex } = require("stream");
const { answerTo, withServer } = require("./support/network");

const server = http.createServer(async (request, response) => {
  response.end(`[${request.method} ${request.url} ${(await request.toArray()).join("")}]`);
});

const request = (method, body = "") =>
  `${method} /a HTTP/1.1\r\nHost: a\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
const LAST = "GET /last HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n";

// What the server has answered, or its parser has reported, by the time that it closes the connection.
function answersTo(parts) {
  return new Promise(resolve => {
    let text = "";
    const socket = new Duplex({
      read() {},
      write: (chunk, encoding, done) => done(void (text += chunk)),
      final: () => resolve(text.match(/\[.*?\]/g).join(" ")),
    });
    server.removeAllListeners("clientError").once("clientError", error => socket.end(`[${error.code}]`));
    server.emit("connection", socket);
    for (const part of parts) socket.push(part);
  });
}

const INPUTS = [
  request("QUERY", "QUERY"),
  `${request("MERGE")}\r\n\r\n${request("QUERY")}${request("QUERY", "b")}${request("PUT", "Q")}`,
  ...["Q", "QUER", "QUERYS", "QERGE", "QUERE", "MUERY", "query", "QU\r\nERY"].map(method => request(method)),
];

(async () => {
  console.log(http.METHODS.includes("QUERY"));
  for (const input of INPUTS) {
    const text = input + LAST;
    const answers = new Set();
    for (const parts of [[text], [...text], text.match(/[^]{1,3}/g)]) answers.add(await answersTo(parts));
    console.log(...answers);
  }
  await withServer(server, async place => {
    console.log((await answerTo(http.request({ ...place, method: "QUERY" }).end("words"))).body);
  });
})();
