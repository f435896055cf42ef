const { toBytes } = require("internal/encodings");
const types = require("util/types");

const isObject = value => typeof value === "object" && value !== null;
const tagOf = value => Object.prototype.toString.call(value);
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);

class Comparison {
  #open = new Map(); // The pairs that are being compared, which a cycle may take for equal.

  constructor(isStrict) {
    this.isStrict = isStrict;
  }

  equal(left, right) {
    if (!isObject(left) || !isObject(right))
      return Object.is(left, right) || (!this.isStrict && !isObject(left) && !isObject(right) && left == right);
    if (left === right || this.#open.get(left)?.has(right)) return true;
    if (tagOf(left) !== tagOf(right) || Array.isArray(left) !== Array.isArray(right)) return false;
    if (this.isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    const partners = this.#open.get(left) ?? new Set();
    this.#open.set(left, partners.add(right));
    const isEqual = this.#haveEqualContents(left, right) && this.#haveEqualProperties(left, right);
    partners.delete(right);
    return isEqual;
  }

  #haveEqualContents(left, right) {
    const agreeIn = (...keys) => keys.every(key => this.equal(left[key], right[key]));
    if (Array.isArray(left)) return agreeIn("length");
    if (types.isRegExp(left)) return agreeIn("source", "flags", "lastIndex");
    if (left instanceof Error) return agreeIn("name", "message", "cause", "errors");
    if (types.isDate(left) || types.isBoxedPrimitive(left)) return Object.is(left.valueOf(), right.valueOf());
    if (types.isMap(left) || types.isSet(left)) return left.size === right.size && this.#haveEqualMembers(left, right);
    if (tagOf(left) === "[object URL]") return agreeIn("href");
    const holdsBytes = ArrayBuffer.isView(left) || types.isAnyArrayBuffer(left);
    return !holdsBytes || binding.compareBytes(toBytes(left), toBytes(right)) === 0;
  }

  // Members with the same key are paired at once; the rest are tried against each other.
  #haveEqualMembers(left, right) {
    const isPaired = key => left.has(key) && right.has(key) && this.equal(left.get?.(key), right.get?.(key));
    const unpaired = collection => [...collection.entries()].filter(([key]) => !isPaired(key));
    const candidates = unpaired(right);
    return unpaired(left).every(entry => {
      const index = candidates.findIndex(candidate => this.equal(entry, candidate));
      return index >= 0 && candidates.splice(index, 1);
    });
  }

  #haveEqualProperties(left, right) {
    const keysOf = object =>
      Reflect.ownKeys(object)
        .slice(types.isTypedArray(object) ? object.length : 0)
        .filter(key => isEnumerable(object, key) && (this.isStrict || typeof key === "string"));
    const keys = keysOf(left);
    return (
      keys.length === keysOf(right).length &&
      keys.every(key => isEnumerable(right, key) && this.equal(left[key], right[key]))
    );
  }
}

exports.isDeepEqual = (left, right) => new Comparison(false).equal(left, right);
exports.isDeepStrictEqual = (left, right) => new Comparison(true).equal(left, right);
