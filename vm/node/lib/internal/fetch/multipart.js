// A form as multipart/form-data: RFC 7578, with names escaped as browsers do it.
const { Blob, File } = require("internal/blob");
const { toBuffer } = require("internal/buffer/class");
const { entriesOf, FormData } = require("internal/fetch/form_data");

const withReturns = text => text.replace(/\r\n?|\n/g, "\r\n");
const escape = name => name.replace(/["\r\n]/g, encodeURIComponent);
const unescape = name => name.replace(/%(22|0D|0A)/gi, decodeURIComponent);

// Gives a Blob, which shares the form's files, and the content's type.
exports.writeMultipart = form => {
  const boundary = `----formdata-${require("internal/crypto/random").randomBytes(16).toString("hex")}`;
  const parts = entriesOf(form).flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name="${escape(withReturns(name))}"`;
    if (typeof value === "string") return [`${head}\r\n\r\n${withReturns(value)}\r\n`];
    const type = value.type || "application/octet-stream";
    return [`${head}; filename="${escape(value.name)}"\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n"];
  });
  return [new Blob([...parts, `--${boundary}--\r\n`]), `multipart/form-data; boundary=${boundary}`];
};

const malformed = reason => new TypeError(`Failed to parse body as FormData: ${reason}`);

function addPart(form, part) {
  const headSize = part.indexOf("\r\n\r\n");
  const head = part.toString("utf8", 0, Math.max(headSize, 0));
  const fieldOf = name => new RegExp(`\r\n${name}:[\t ]*([^\r\n]*)`, "i").exec(head)?.[1];
  const parameters = new Map();
  for (const [, key, quoted, plain] of (fieldOf("content-disposition") ?? "").matchAll(
    /;[\t ]*([\w*]+)=(?:"([^"]*)"|([^;]*))/g,
  )) {
    parameters.set(key.toLowerCase(), unescape(quoted ?? plain));
  }
  if (!parameters.has("name")) throw malformed("a part has no name");
  let content = part.subarray(headSize + 4);
  if (fieldOf("content-transfer-encoding") === "base64") content = Buffer.from(content.toString("latin1"), "base64");
  const fileName = parameters.get("filename");
  const type = fieldOf("content-type") ?? "text/plain";
  form.append(
    parameters.get("name"),
    fileName === undefined ? content.toString() : new File([content], fileName, { type }),
  );
}

exports.readMultipart = (bytes, boundary) => {
  if (!boundary) throw malformed("its type names no boundary");
  const data = toBuffer(bytes);
  const divider = Buffer.from(`\r\n--${boundary}`);
  const form = new FormData();
  const first = data.indexOf(divider.subarray(2));
  if (first < 0) throw malformed("the boundary is not there");
  for (let start = first + divider.length - 2; data.toString("latin1", start, start + 2) !== "--";) {
    const end = data.indexOf(divider, start);
    if (end < 0) throw malformed("the last part does not end");
    addPart(form, data.subarray(start, end));
    start = end + divider.length;
  }
  return form;
};
