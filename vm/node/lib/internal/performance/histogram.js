// Histograms that keep so many significant figures of each value, as HdrHistogram does.
const {
  checkInteger,
  checkNumber,
  checkType,
  illegalConstructor,
  invalidType,
  outOfRange,
} = require("internal/errors");
const { cloneTag, customInspect } = require("internal/objects");
const { now, permit } = require("internal/performance/entries");

const LARGEST_INT64 = 2n ** 63n - 1n;
const NANOSECONDS_PER_MILLISECOND = 1e6;

// Values are counted in buckets, whose width is a power of two that grows with them.
class Counts {
  buckets = new Map(); // From the lowest value of each to its count.
  total = 0;
  exceeds = 0;
  lastTime; // For `recordDelta`.

  constructor(lowest, highest, figures) {
    this.highest = highest;
    this.unitBits = Math.floor(Math.log2(lowest));
    this.significantBits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  widthAt(value) {
    return 2 ** Math.max(this.unitBits, value.toString(2).length - this.significantBits);
  }

  add(value, count = 1) {
    if (value > this.highest) return void (this.exceeds += count);
    const start = value - (value % this.widthAt(value));
    this.buckets.set(start, (this.buckets.get(start) ?? 0) + count);
    this.total += count;
  }

  addDelta() {
    const [before, time] = [this.lastTime, now()];
    this.lastTime = time;
    if (before !== undefined) this.add(Math.max(1, Math.round((time - before) * NANOSECONDS_PER_MILLISECOND)));
  }

  // The mean of a function of the values, each of which is taken to lie in the middle of its bucket.
  average(measure) {
    let sum = 0;
    for (const [start, count] of this.buckets) sum += count * measure(start + Math.floor(this.widthAt(start) / 2));
    return sum / this.total;
  }

  percentile(share) {
    let wanted = Math.max(1, Math.round((share / 100) * this.total));
    for (const start of Float64Array.from(this.buckets.keys()).sort()) {
      wanted -= this.buckets.get(start);
      if (wanted <= 0) return share === 0 ? start : start + this.widthAt(start) - 1;
    }
    return 0;
  }
}

let countsOf;

function checkShare(share) {
  if (!(checkNumber(share, "percentile") > 0 && share <= 100)) throw outOfRange("percentile", "> 0 && <= 100", share);
  return share;
}

class Histogram {
  #counts;

  constructor(key = undefined, counts = undefined) {
    if (key !== permit) throw illegalConstructor();
    this.#counts = counts;
  }

  static {
    countsOf = histogram => histogram.#counts;
  }

  get count() {
    return this.#counts.total;
  }
  get min() {
    return Number(this.minBigInt);
  }
  get max() {
    return this.#counts.percentile(100);
  }
  get exceeds() {
    return this.#counts.exceeds;
  }
  get mean() {
    return this.#counts.average(value => value);
  }
  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#counts.average(value => (value - mean) ** 2));
  }
  percentile(share) {
    return this.#counts.percentile(checkShare(share));
  }
  // Each step halves what is left, until that is less than one value.
  get percentiles() {
    const values = new Map();
    for (let rest = 100; rest * this.count >= 50; rest /= 2) {
      values.set(100 - rest, this.#counts.percentile(100 - rest));
      if (values.get(100 - rest) === this.max) break;
    }
    return values.set(100, this.max);
  }

  get countBigInt() {
    return BigInt(this.count);
  }
  get minBigInt() {
    return this.count === 0 ? LARGEST_INT64 : BigInt(this.#counts.percentile(0));
  }
  get maxBigInt() {
    return BigInt(this.max);
  }
  get exceedsBigInt() {
    return BigInt(this.exceeds);
  }
  percentileBigInt(share) {
    return BigInt(this.percentile(share));
  }
  get percentilesBigInt() {
    return new Map(Array.from(this.percentiles, ([share, value]) => [share, BigInt(value)]));
  }

  get [cloneTag]() {
    return "Histogram";
  }
  reset() {
    Object.assign(this.#counts, { buckets: new Map(), total: 0, exceeds: 0, lastTime: undefined });
  }
  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }
  [customInspect](depth, options, inspect) {
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, count, percentiles };
    return depth < 0 ? `[${this.constructor.name}]` : `Histogram ${inspect(fields, { ...options, depth })}`;
  }
}

const toCount = (value, name, lowest) => checkInteger(typeof value === "bigint" ? Number(value) : value, name, lowest);

class RecordableHistogram extends Histogram {
  record(value) {
    countsOf(this).add(toCount(value, "val", 1));
  }
  recordDelta() {
    countsOf(this).addDelta();
  }
  add(other) {
    if (!(other instanceof RecordableHistogram))
      throw invalidType("other", "an instance of RecordableHistogram", other);
    for (const [start, count] of [...countsOf(other).buckets]) countsOf(this).add(start, count);
    countsOf(this).exceeds += other.exceeds;
  }
}

// Records the time between the turns of a timer.
class ELDHistogram extends Histogram {
  #resolution;
  #timer = null;

  constructor(key = undefined, counts = undefined, resolution = undefined) {
    super(key, counts);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    countsOf(this).lastTime = undefined;
    this.#timer = setInterval(() => countsOf(this).addDelta(), this.#resolution).unref();
    return true;
  }
  disable() {
    if (!this.#timer) return false;
    clearInterval(this.#timer);
    this.#timer = null;
    return true;
  }
}

function createHistogram(options = {}) {
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = checkType(options, "options", "object");
  const low = toCount(lowest, "options.lowest", 1);
  const high = toCount(highest, "options.highest", 2 * low);
  return new RecordableHistogram(permit, new Counts(low, high, checkInteger(figures, "options.figures", 1, 5)));
}

function monitorEventLoopDelay(options = {}) {
  const { resolution = 10 } = checkType(options, "options", "object");
  const counts = new Counts(1000, Number.MAX_SAFE_INTEGER, 3);
  return new ELDHistogram(permit, counts, checkInteger(resolution, "options.resolution", 1));
}

module.exports = { createHistogram, monitorEventLoopDelay, RecordableHistogram };
