// fetch, against two servers of its own.
const { once } = require("events");
const http = require("http");
const { text } = require("stream/consumers");
const zlib = require("zlib");

const CONTENT = "compress me ".repeat(10);
const CODERS = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync };
let onHangUp;

async function serve(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const given = Object.fromEntries(searchParams);
  if (pathname === "/endless") return response.on("close", () => onHangUp()).write("start");
  if (pathname === "/cut")
    return response.writeHead(200, { "content-length": 9 }).write("abc", () => response.destroy());
  const body = await text(request);
  if (pathname === "/redirect") return response.writeHead(given.status, { location: given.to ?? request.url }).end();
  if (pathname === "/mirror") return response.setHeader("content-type", request.headers["content-type"]).end(body);
  if (pathname === "/packed") {
    const packed = given.codings.split(",").reduce((data, coding) => CODERS[coding](data), CONTENT);
    return response.setHeader("content-encoding", given.codings).end(given.raw ? zlib.deflateRawSync(CONTENT) : packed);
  }
  const { authorization, cookie, "content-type": type, "content-length": length, "x-own": own } = request.headers;
  response.setHeader("set-cookie", ["a=1", "b=2"]);
  return response.end(JSON.stringify({ method: request.method, body, authorization, cookie, type, length, own }));
}

const outcome = promise => promise.catch(error => `${error.name}: ${error.message}`);

async function exchanges(here, elsewhere) {
  const response = await fetch(`${here}/echo#part`, { method: "put", body: "héllo", headers: { "X-Own": " 1 " } });
  console.log(response.status, response.statusText, response.url === `${here}/echo`, response.headers.getSetCookie());
  console.log(await response.clone().json(), (await response.bytes()).length, await outcome(response.text()));

  const secrets = { authorization: "secret", cookie: "c=3", "x-own": "kept" };
  for (const [status, origin] of [
    [301, here],
    [303, here],
    [307, here],
    [307, elsewhere],
  ]) {
    const moved = await fetch(`${here}/redirect?status=${status}&to=${origin}/echo`, {
      method: "POST",
      body: "x",
      headers: secrets,
    });
    console.log(status, moved.redirected, await moved.text());
  }
  console.log((await fetch(`${here}/redirect?status=302`, { redirect: "manual" })).status);
  for (const query of ["", "&to=file:///dev/null"]) {
    console.log(await fetch(`${here}/redirect?status=302${query}`).catch(error => error.cause.message));
  }

  for (const query of ["gzip", "deflate", "deflate&raw=1", "br", "br,gzip"]) {
    console.log(query, (await (await fetch(`${here}/packed?codings=${query}`)).text()) === CONTENT);
  }

  const form = new FormData();
  form.append('na"me', "line\nline");
  form.append("file", new Blob(["--content"], { type: "text/x" }), "é.txt");
  const back = await (await fetch(`${here}/mirror`, { method: "POST", body: form })).formData();
  console.log(
    [...back.keys()],
    JSON.stringify(back.get('na"me')),
    back.get("file").name,
    await back.get("file").text(),
  );

  const body = ReadableStream.from([Buffer.from("in "), Buffer.from("parts")]);
  console.log(await (await fetch(`${here}/echo`, { method: "DELETE", body, duplex: "half" })).text());
}

async function endings(here) {
  for (const stop of [(reader, aborter) => aborter.abort(new Error("enough")), reader => reader.cancel()]) {
    const aborter = new AbortController();
    const hungUp = new Promise(resolve => (onHangUp = resolve));
    const reader = (await fetch(`${here}/endless`, { signal: aborter.signal })).body.getReader();
    await reader.read();
    stop(reader, aborter);
    console.log(await outcome(reader.read().then(({ done }) => done)));
    await hungUp;
  }
  console.log(await outcome(fetch(here, { signal: AbortSignal.abort() })));
  console.log(/TypeError/.test(await outcome(fetch(`${here}/cut`).then(response => response.text()))));
  console.log(await outcome(fetch(`${here}/echo`, { integrity: "sha256-AAAA" })));
  console.log(await fetch(here, { headers: { own: "a\r\nb: c" } }).catch(error => error.name));
  console.log(await (await fetch("data:text/plain;base64,aGk=")).text(), await outcome(fetch("/relative")));
}

async function main() {
  const servers = [0, 1].map(() => http.createServer(serve).listen(0, "127.0.0.1"));
  await Promise.all(servers.map(server => once(server, "listening")));
  const [here, elsewhere] = servers.map(server => `http://127.0.0.1:${server.address().port}`);
  await exchanges(here, elsewhere);
  await endings(here);
  for (const server of servers) server.close().closeAllConnections();

  const headers = new Headers([
    ["B", "1"],
    ["a", "2"],
    ["b", "3"],
  ]);
  const request = new Request("http://localhost/", {
    method: "POST",
    body: new URLSearchParams({ q: "a b" }),
    headers,
  });
  const heir = new Request(request);
  console.log([...heir.headers], request.bodyUsed, (await heir.formData()).get("q"));
  console.log(await Response.json({ a: 1 }, { status: 201 }).blob(), Response.error().type);
}

main();
