const { finishedAsPromise } = require("internal/stream/finished");
const { pipelineAsPromise } = require("internal/stream/pipeline");

module.exports = {
  finished: (stream, options) => finishedAsPromise(stream, options),
  pipeline: (...stages) => pipelineAsPromise(...stages),
};
