// The pairs of streams that encode and decode text, and that compress and decompress.
const { holdsBytes, toBytes } = require("internal/encodings");
const { invalidType, invalidValue } = require("internal/errors");
const { defineMembers } = require("internal/objects");
const { createBrand, defineStreamInterface } = require("internal/webstreams/shared");
const { TransformStream } = require("internal/webstreams/transform");

// The inside of an instance has a property for each of those names, and for the two streams.
function definePair(Class, Brand, ...names) {
  const shown = [...names, "readable", "writable"];
  for (const name of shown) {
    defineMembers(Class.prototype, {
      get [name]() {
        return Brand.of(this)[name];
      },
    });
  }
  defineStreamInterface(Class, Brand, inner => Object.fromEntries(shown.map(name => [name, inner[name]])));
}

// `convert` is told whether more may come. What is empty is left out.
function pairFor(convert) {
  const pass = (output, controller) => output.length > 0 && controller.enqueue(output);
  const { readable, writable } = new TransformStream({
    transform: (chunk, controller) => pass(convert(chunk, true), controller),
    flush: controller => pass(convert(undefined, false), controller),
  });
  return { readable, writable };
}

const Encoders = createBrand("TextEncoderStream");

class TextEncoderStream {
  constructor() {
    let held = ""; // The first half of a pair of surrogates.
    const pair = pairFor((chunk, hasMore) => {
      const text = hasMore ? `${held}${chunk}` : held;
      held = hasMore && /[\ud800-\udbff]/.test(text.at(-1)) ? text.at(-1) : "";
      return toBytes(text.slice(0, text.length - held.length));
    });
    Encoders.mark(this, { encoding: "utf-8", ...pair });
  }
}
definePair(TextEncoderStream, Encoders, "encoding");

function checkChunk(chunk) {
  if (!holdsBytes(chunk)) throw invalidType("chunk", "an instance of ArrayBuffer or ArrayBufferView", chunk);
  return chunk;
}

const Decoders = createBrand("TextDecoderStream");

class TextDecoderStream {
  constructor(label = "utf-8", options = undefined) {
    const decoder = new TextDecoder(label, options);
    const { encoding, fatal, ignoreBOM } = decoder;
    const pair = pairFor((chunk, stream) => decoder.decode(stream ? checkChunk(chunk) : undefined, { stream }));
    Decoders.mark(this, { encoding, fatal, ignoreBOM, ...pair });
  }
}
definePair(TextDecoderStream, Decoders, "encoding", "fatal", "ignoreBOM");

const FORMATS = {
  __proto__: null,
  deflate: ["Deflate", "Inflate"],
  "deflate-raw": ["DeflateRaw", "InflateRaw"],
  gzip: ["Gzip", "Gunzip"],
};

// As in Node, a chunk may be a string too.
function zlibPair(format, decompresses) {
  if (!(`${format}` in FORMATS)) throw invalidValue("format", format);
  const { readableToWeb, writableToWeb } = require("internal/webstreams/to_web");
  const engine = new (require("zlib")[FORMATS[format][Number(decompresses)]])();
  // The standard has bad data be a TypeError. This listener comes before those that pass the error on.
  engine.on("error", error => error.errno !== undefined && Object.setPrototypeOf(error, TypeError.prototype));
  return { readable: readableToWeb(engine), writable: writableToWeb(engine, chunk => toBytes(chunk, "utf8", "chunk")) };
}

const Compressors = createBrand("CompressionStream");

class CompressionStream {
  constructor(format) {
    Compressors.mark(this, zlibPair(format, false));
  }
}
definePair(CompressionStream, Compressors);

const Decompressors = createBrand("DecompressionStream");

class DecompressionStream {
  constructor(format) {
    Decompressors.mark(this, zlibPair(format, true));
  }
}
definePair(DecompressionStream, Decompressors);

module.exports = { CompressionStream, DecompressionStream, TextDecoderStream, TextEncoderStream };
