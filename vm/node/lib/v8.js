// Serializing in V8's format, and what weft's heap can say in V8's terms.
const { withMissing } = require("internal/errors");
const { defineLazily } = require("internal/objects");

const serializers = () => require("internal/clone/serializer");
const snapshots = () => require("internal/heap_snapshots");
const deserializers = () => require("internal/clone/deserializer");

exports.serialize = value => {
  const serializer = new (serializers().DefaultSerializer)();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
};

exports.deserialize = buffer => {
  const deserializer = new (deserializers().DefaultDeserializer)(buffer);
  const bytes = Buffer.from(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  // V8's format begins with 0xff.
  if (bytes[0] === "w".charCodeAt(0)) return require("internal/clone/weft_format").read(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
};

exports.getHeapStatistics = () => {
  const { external, heapTotal, heapUsed } = process.memoryUsage();
  const limit = Math.min(binding.heapLimit(), require("os").totalmem());
  return {
    total_heap_size: heapTotal,
    total_physical_size: heapTotal,
    total_available_size: limit - heapUsed,
    used_heap_size: heapUsed,
    heap_size_limit: limit,
    external_memory: external,
  };
};

exports.writeHeapSnapshot = (file, options) => snapshots().write(file, options);
exports.getHeapSnapshot = options => snapshots().streamOf(snapshots().take(options));

// In Node these do nothing unless NODE_V8_COVERAGE is set. weft cannot write that format, so then they are errors.
for (const name of ["stopCoverage", "takeCoverage"]) {
  exports[name] = () => {
    if (process.env.NODE_V8_COVERAGE) throw require("internal/errors").unsupported(`v8.${name}`);
  };
}

defineLazily(exports, {
  Serializer: () => serializers().Serializer,
  DefaultSerializer: () => serializers().DefaultSerializer,
  Deserializer: () => deserializers().Deserializer,
  DefaultDeserializer: () => deserializers().DefaultDeserializer,
});

withMissing(
  "v8",
  `cachedDataVersionTag GCProfiler getHeapCodeStatistics getHeapSpaceStatistics queryObjects
  setFlagsFromString setHeapSnapshotNearHeapLimit`,
  exports,
);
