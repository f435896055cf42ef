// The WebSocket client, against a server that plays fixed frames.
const { createHash } = require("crypto");
const { once } = require("events");
const http = require("http");

const frame = (first, content = "") =>
  Buffer.concat([Buffer.of(first, Buffer.from(content).length), Buffer.from(content)]);

const SCRIPTS = {
  "/talk": [frame(0x01, "hél"), frame(0x89, "ping"), frame(0x80, "lo"), frame(0x82, [1, 2])],
  "/farewell": [frame(0x88, [0x0f, 0xa1, ...Buffer.from("bye")])],
  "/not-text": [frame(0x81, [0xff])],
  "/reserved": [frame(0x83)],
  "/huge": [Buffer.of(0x82, 127, 0x7f, 0, 0, 0, 0, 0, 0, 0)],
};

// Notes each of the client's frames, which are all short, and answers a close.
function listen(socket, heard) {
  let rest = Buffer.alloc(0);
  socket.on("data", bytes => {
    for (
      rest = Buffer.concat([rest, bytes]);
      rest.length >= 6 + (rest[1] & 127);
      rest = rest.subarray(6 + (rest[1] & 127))
    ) {
      const content = rest.subarray(6, 6 + (rest[1] & 127)).map((byte, index) => byte ^ rest[2 + (index % 4)]);
      heard.push(`${rest[0] & 15}:${content.toString("hex")}`);
      if (rest[0] === 0x88) socket.end(frame(0x88, content));
    }
  });
  socket.on("error", () => {}).on("end", () => socket.end());
}

async function main() {
  let heard;
  const server = http.createServer().listen(0, "127.0.0.1");
  server.on("upgrade", ({ url, headers }, socket) => {
    const key = `${url === "/wrong-key" ? "" : headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    const protocol = url === "/wrong-protocol" ? "other" : "two";
    listen(socket, heard);
    socket.write(`HTTP/1.1 ${url === "/refuse" ? 403 : 101} Whatever\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n`);
    socket.write(`Content-Length: 0\r\nSec-WebSocket-Protocol: ${protocol}\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    for (const bytes of SCRIPTS[url] ?? []) socket.write(bytes);
  });
  await once(server, "listening");

  for (const path of [...Object.keys(SCRIPTS), "/refuse", "/wrong-key", "/wrong-protocol"]) {
    heard = [];
    const seen = [];
    const client = new WebSocket(`ws://127.0.0.1:${server.address().port}${path}`, ["one", "two"]);
    client.binaryType = "arraybuffer";
    client.onopen = () => seen.push(`open ${client.protocol}`);
    client.onerror = () => seen.push("error");
    client.onmessage = ({ data }) => {
      if (typeof data === "string") return seen.push(data);
      client.send(new Blob([data]));
      client.send("after");
      return client.close(3000, "done");
    };
    const { code, reason, wasClean } = await new Promise(resolve => (client.onclose = resolve));
    console.log(path, seen, code, reason, wasClean, path === "/talk" ? heard.sort().join() : "");
  }
  server.close();
}

main();
