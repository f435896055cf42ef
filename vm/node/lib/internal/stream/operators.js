// The methods of a Readable that are like an Array's. They take one chunk at a time.
const { collect } = require("internal/objects");

// Each gives the chunks of a new stream.
exports.transformers = {
  async *map(convert) {
    for await (const chunk of this) yield convert(chunk);
  },
  async *flatMap(convert) {
    for await (const chunk of this) yield* await convert(chunk);
  },
  async *filter(test) {
    for await (const chunk of this) {
      if (await test(chunk)) yield chunk;
    }
  },
  async *drop(count) {
    for await (const chunk of this) {
      if (count-- <= 0) yield chunk;
    }
  },
  async *take(count) {
    for await (const chunk of this) {
      if (count-- > 0) yield chunk;
      if (count <= 0) return;
    }
  },
};

exports.consumers = {
  toArray() {
    return collect(this);
  },
  async forEach(action) {
    for await (const chunk of this) await action(chunk);
  },
  async find(test) {
    return (await this.filter(test).take(1).toArray())[0];
  },
  async some(test) {
    return (await this.filter(test).take(1).toArray()).length > 0;
  },
  async every(test) {
    return !(await this.some(async chunk => !(await test(chunk))));
  },
  async reduce(combine, ...outcome) {
    for await (const chunk of this) outcome = [outcome.length === 0 ? chunk : await combine(outcome[0], chunk)];
    if (outcome.length === 0) throw new TypeError("Reduce of an empty stream requires an initial value");
    return outcome[0];
  },
};
