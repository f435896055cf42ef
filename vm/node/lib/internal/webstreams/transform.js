// TransformStream: a sink and a source, joined by a transformer's `start`, `transform`, `flush` and `cancel`.
const { illegalConstructor, invalidValue } = require("internal/errors");
const { createSource } = require("internal/webstreams/readable");
const shared = require("internal/webstreams/shared");
const { createSink } = require("internal/webstreams/writable");

const { createBrand, Deferred, defineStreamInterface, invalidState, promiseOf } = shared;
const { readDictionary, readMethods, readStrategy } = shared;

const Transforms = createBrand("TransformStream");
const Controllers = createBrand("TransformStreamDefaultController");

class Transform {
  #methods;
  #blockage = new Deferred(); // While the reader wants no more.
  #pulled; // Until then, the source need not ask again.
  #finishing; // Once either side has begun to end.
  controller = { transform: this, face: undefined };
  face = undefined;

  constructor(methods, writableStrategy, readableStrategy) {
    const started = new Deferred();
    const start = () => started.promise;
    this.#methods = methods;
    Controllers.mark(Object.create(TransformStreamDefaultController.prototype), this.controller);
    this.sink = createSink(
      { start, write: chunk => this.#write(chunk), close: () => this.#close(), abort: reason => this.#abort(reason) },
      writableStrategy,
    );
    this.source = createSource(
      { start, pull: () => this.#pull(), cancel: reason => this.#cancel(reason) },
      readableStrategy,
    );
    started.resolve(methods.start?.(this.controller.face));
  }

  get hasBackpressure() {
    return this.#blockage !== undefined;
  }

  #unblock() {
    this.#blockage?.resolve();
    this.#blockage = undefined;
  }

  #pull() {
    this.#unblock();
    return (this.#pulled = new Deferred()).promise;
  }

  async #write(chunk) {
    if (this.#blockage) {
      await this.#blockage.promise;
      if (this.sink.state === "erroring") throw this.sink.storedError;
    }
    try {
      const { transform } = this.#methods;
      await (transform ? transform(chunk, this.controller.face) : this.enqueue(chunk));
    } catch (error) {
      this.error(error);
      throw error;
    }
  }

  // The transformer hears of only one ending.
  #finish(name, argument, onSuccess, onFailure) {
    if (this.#finishing) return this.#finishing.promise;
    const finishing = (this.#finishing = new Deferred());
    const result = promiseOf(this.#methods[name], argument);
    this.#methods = {};
    const fail = error => {
      onFailure(error);
      throw error;
    };
    return finishing.resolve(result.then(onSuccess, fail)).promise;
  }

  #endSource(name, argument, end) {
    const { source } = this;
    const onSuccess = () => {
      if (source.state === "errored") throw source.storedError;
      end(source.controller);
    };
    return this.#finish(name, argument, onSuccess, error => source.controller.error(error));
  }

  #close() {
    return this.#endSource("flush", this.controller.face, controller => controller.close());
  }

  #abort(reason) {
    return this.#endSource("cancel", reason, controller => controller.error(reason));
  }

  #cancel(reason) {
    const onSuccess = () => {
      if (this.sink.state === "errored") throw this.sink.storedError;
      this.#failSink(reason);
    };
    return this.#finish("cancel", reason, onSuccess, error => this.#failSink(error));
  }

  #failSink(error) {
    this.#methods = {};
    this.sink.fail(error);
    this.#unblock();
  }

  enqueue(chunk) {
    const { controller } = this.source;
    if (!controller.isOpen) throw invalidState("Unable to enqueue");
    try {
      controller.enqueue(chunk);
    } catch (error) {
      this.#failSink(error);
      throw this.source.storedError;
    }
    if (controller.wantsMore || this.#blockage) return;
    this.#blockage = new Deferred();
    this.#pulled?.resolve();
  }

  error(error) {
    this.source.controller.error(error);
    this.#failSink(error);
  }

  terminate() {
    this.source.controller.close();
    this.#failSink(invalidState("TransformStream has been terminated"));
  }
}

class TransformStream {
  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    transformer = readDictionary(transformer, "transformer");
    const methods = readMethods(transformer, "transformer", "cancel", "flush", "start", "transform");
    for (const name of ["readableType", "writableType"]) {
      if (transformer[name] !== undefined)
        throw invalidValue(`transformer.${name}`, transformer[name], undefined, RangeError);
    }
    Transforms.mark(this, new Transform(methods, readStrategy(writableStrategy, 1), readStrategy(readableStrategy, 0)));
  }

  get readable() {
    return Transforms.of(this).source.face;
  }
  get writable() {
    return Transforms.of(this).sink.face;
  }
}

class TransformStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return Controllers.of(this).transform.source.controller.desiredSize;
  }
  enqueue(chunk = undefined) {
    Controllers.of(this).transform.enqueue(chunk);
  }
  error(reason = undefined) {
    Controllers.of(this).transform.error(reason);
  }
  terminate() {
    Controllers.of(this).transform.terminate();
  }
}

defineStreamInterface(TransformStream, Transforms, ({ source, sink, hasBackpressure }) => ({
  readable: source.face,
  writable: sink.face,
  backpressure: hasBackpressure,
}));
defineStreamInterface(TransformStreamDefaultController, Controllers, ({ transform }) => ({ stream: transform.face }));

// One whose transformer is on another thread.
function joinSides(readable, writable) {
  const sides = { source: { face: readable }, sink: { face: writable }, hasBackpressure: false };
  return Transforms.mark(Object.create(TransformStream.prototype), sides);
}

module.exports = { joinSides, Transforms, TransformStream, TransformStreamDefaultController };
