// All that a stream or an asynchronous iterable gives, as one value.
const { collect } = require("internal/objects");

async function blob(stream) {
  return new Blob(await collect(stream));
}

async function arrayBuffer(stream) {
  return (await blob(stream)).arrayBuffer();
}

async function buffer(stream) {
  return Buffer.from(await arrayBuffer(stream));
}

async function text(stream) {
  const decoder = new TextDecoder();
  const parts = await collect(stream, chunk =>
    typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }),
  );
  return parts.join("") + decoder.decode();
}

async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, json, text };
