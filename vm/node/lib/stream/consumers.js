const { collect } = require("internal/objects");

exports.buffer = async stream => Buffer.concat(await collect(stream, chunk => Buffer.from(chunk)));
exports.arrayBuffer = async stream => (await exports.buffer(stream)).buffer;
exports.text = async stream => new TextDecoder().decode(await exports.buffer(stream));
exports.json = async stream => JSON.parse(await exports.text(stream));
