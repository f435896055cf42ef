// Two streams that each give all that one does: https://streams.spec.whatwg.org/#readable-stream-tee
const { createByteSource, createSource } = require("internal/webstreams/readable");
const { Deferred } = require("internal/webstreams/shared");
const { Reader } = require("internal/webstreams/source");

// For a stream of bytes, each branch has a copy of a chunk, which a reader's own buffer is then filled from.
exports.tee = (source, isOfBytes) => {
  const reader = new Reader(source);
  const cancelled = new Deferred();
  const reasons = new Map(); // By the number of a branch that is cancelled.
  let isReading = false;
  let readsAgain = false;

  const openBranches = () => branches.filter((branch, index) => !reasons.has(index));

  // It waits for a job, so that an error that came with the chunk is seen first.
  function share(chunk) {
    readsAgain = false;
    const open = openBranches();
    const chunks = open.map((branch, index) => (isOfBytes && index > 0 ? new Uint8Array(chunk) : chunk));
    open.forEach((branch, index) => branch.controller.enqueue(chunks[index]));
    isReading = false;
    if (readsAgain) pull();
  }

  function close() {
    isReading = false;
    for (const { controller } of openBranches()) controller[isOfBytes ? "closeAndRespond" : "close"]();
    if (reasons.size < 2) cancelled.resolve();
  }

  function pull() {
    readsAgain = isReading;
    if (isReading) return;
    isReading = true;
    reader.read({ chunk: chunk => queueMicrotask(() => share(chunk)), close, error: () => (isReading = false) });
  }

  const branches = [0, 1].map(index => {
    function cancel(reason) {
      if (reasons.set(index, reason).size === 2) cancelled.resolve(source.cancel([reasons.get(0), reasons.get(1)]));
      return cancelled.promise;
    }
    return (isOfBytes ? createByteSource : createSource)({ pull, cancel });
  });

  reader.closed.promise.catch(error => {
    for (const branch of branches) branch.controller.error(error);
    if (reasons.size < 2) cancelled.resolve();
  });
  return branches.map(branch => branch.face);
};
