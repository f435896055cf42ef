// The HTTPParser that packages such as nock and msw drive themselves.
const { _checkIsHttpToken, HTTPParser, methods } = require("_http_common");

function parse(type, parts, answer) {
  const parser = new HTTPParser();
  const seen = [];
  parser.initialize(type, {});
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, headers = [], method, url, status, reason, ...flags) => {
    seen.push([major, minor, ...headers, methods[method] ?? status, url ?? reason, ...flags].join(" "));
    return answer;
  };
  parser[HTTPParser.kOnHeaders] = trailers => seen.push(trailers.join(" "));
  parser[HTTPParser.kOnBody] = chunk => seen.push(`${chunk}`);
  parser[HTTPParser.kOnMessageComplete] = () => seen.push("complete");
  const outcomes = parts.map(part => (part === null ? parser.finish() : parser.execute(Buffer.from(part))));
  console.log(JSON.stringify([seen, outcomes.map(outcome => outcome?.code ?? outcome)]));
}

const { REQUEST, RESPONSE } = HTTPParser;
parse(REQUEST, ["GET /a HTTP/1.1\r\nA: b\r\n\r\nPUT /c HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi"]);
parse(REQUEST, ["POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r", "\n0\r\nSum: 1\r\n\r\n"]);
parse(REQUEST, ["GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\nrest"]);
parse(REQUEST, ["POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab"]);
parse(REQUEST, ["GET / HT", null]);
parse(RESPONSE, ["HTTP/1.0 404 Gone fishing\r\nA: b\r\n\r\nall", null]);
parse(RESPONSE, ["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n"], 1);

console.log(_checkIsHttpToken("a-b"), _checkIsHttpToken("a b"), require("_http_agent").Agent === require("http").Agent);
