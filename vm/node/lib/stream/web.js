// The streams of the web, which are globals too. lib/internal/webstreams has a file for each part.
const { defineLazily } = require("internal/objects");

const CLASSES = {
  readable: `ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
    ReadableByteStreamController ReadableStreamDefaultController`,
  transform: "TransformStream TransformStreamDefaultController",
  writable: "WritableStream WritableStreamDefaultWriter WritableStreamDefaultController",
  strategies: "ByteLengthQueuingStrategy CountQueuingStrategy",
  codecs: "TextEncoderStream TextDecoderStream CompressionStream DecompressionStream",
};

for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of names.split(/\s+/))
    defineLazily(exports, { [name]: () => require(`internal/webstreams/${file}`)[name] });
}
