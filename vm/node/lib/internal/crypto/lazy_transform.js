// Few digests and ciphers are used as streams, and making a stream takes longer than a short message. So an object
// becomes a Transform only when it is first used as one.
const { extend } = require("internal/objects");
const { Transform } = require("stream");

const STREAM_STATES = ["_readableState", "_writableState"];
const deferred = Symbol("deferred");

// In place of Transform's constructor.
exports.deferStream = (stream, options) => {
  stream[deferred] = options ?? null;
  return stream;
};

exports.extendLazyTransform = (constructor, members) => {
  extend(constructor, Transform, members);
  for (const name of STREAM_STATES) {
    const set = function (value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    };
    const get = function () {
      if (this[deferred] === undefined) return undefined;
      for (const each of STREAM_STATES) this[each] = undefined;
      Transform.call(this, this[deferred] ?? undefined);
      return this[name];
    };
    Object.defineProperty(constructor.prototype, name, { get, set, configurable: true });
  }
};
