// What a connection does unless its options say otherwise.
const { checkInt32 } = require("internal/errors");

const SHORTEST_ATTEMPT = 10;

exports.autoSelectFamily = true;
exports.attemptTimeout = 250;
exports.readAttemptTimeout = (value, name) => Math.max(checkInt32(value, name, 1), SHORTEST_ATTEMPT);
