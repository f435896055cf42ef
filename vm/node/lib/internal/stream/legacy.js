// Stream, the base of them all, which by itself only emits events.
const EventEmitter = require("events");
const { extend } = require("internal/objects");

function Stream(options) {
  EventEmitter.call(this, options);
}

// Also for the emitter of an old package, which may lack prependListener.
function listenFirst(emitter, type, listener) {
  if (typeof emitter.prependListener === "function") emitter.prependListener(type, listener);
  else if (emitter._events?.[type]) emitter._events[type] = [listener, emitter._events[type]].flat();
  else emitter.on(type, listener);
}

extend(Stream, EventEmitter, {
  pipe(target, options) {
    const links = [
      [this, "data", chunk => target.writable && target.write(chunk) === false && this.pause?.()],
      [target, "drain", () => this.readable && this.resume?.()],
    ];
    if (options?.end !== false && !target._isStdio) {
      links.push([this, "end", () => target.end()], [this, "close", () => target.destroy?.()]);
    }
    function unlink() {
      for (const [emitter, type, listener] of links) emitter.removeListener(type, listener);
    }
    function onError(error) {
      unlink();
      if (EventEmitter.listenerCount(this, "error") === 0) this.emit("error", error);
    }
    links.push([this, "end", unlink], [this, "close", unlink], [target, "close", unlink]);
    for (const [emitter, type, listener] of links) emitter.on(type, listener);
    for (const emitter of [this, target]) {
      listenFirst(emitter, "error", onError);
      links.push([emitter, "error", onError]);
    }
    target.emit("pipe", this);
    return target;
  },
});

module.exports = { listenFirst, Stream };
