// The responses that need no network: those for `data:` and `blob:` URLs.
const { resolveObjectURL } = require("internal/blob");
const { extractBody } = require("internal/fetch/body");
const { readHeaders } = require("internal/fetch/headers");
const { MIMEType } = require("internal/util/mime");

const BASE64 = /; *base64$/i;

const respond = (content, headers) => ({
  status: 200,
  statusText: "OK",
  headers: readHeaders(headers),
  body: extractBody(content)[0],
});

function typeOfData(text) {
  try {
    return `${new MIMEType(text.startsWith(";") ? `text/plain${text}` : text)}`;
  } catch {
    return "text/plain;charset=US-ASCII";
  }
}

// https://fetch.spec.whatwg.org/#data-urls
exports["data:"] = ({ url }) => {
  const [, label, escaped] = /^data:([^,#]*),([^#]*)/.exec(url.href) ?? [];
  if (label === undefined) throw new Error("the data URL has no comma");
  const text = escaped.replace(/%([\da-f]{2})/gi, (escape, digits) => String.fromCharCode(parseInt(digits, 16)));
  const content = Buffer.from(BASE64.test(label.trim()) ? atob(text) : text, "latin1");
  return respond(content, { "content-type": typeOfData(label.trim().replace(BASE64, "")) });
};

exports["blob:"] = ({ url, method }) => {
  const blob = resolveObjectURL(url);
  if (!blob || method !== "GET") throw new Error(blob ? "a blob URL takes only GET" : "no blob has that URL");
  return respond(blob, { "content-length": blob.size, "content-type": blob.type });
};
