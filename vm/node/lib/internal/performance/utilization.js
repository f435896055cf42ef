// How busy an event loop is. `times` has the milliseconds for which it has waited and has lived, if it is running.
// With one earlier result, this tells of the time since. With two, of the time between them.
exports.utilizationOf = (times, first, second) => {
  if (times === undefined) return { idle: 0, active: 0, utilization: 0 };
  const [waited, lived] = times;
  const [later, earlier] = second ? [first, second] : [{ idle: waited, active: lived - waited }, first];
  const idle = later.idle - (earlier?.idle ?? 0);
  const active = later.active - (earlier?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
};
