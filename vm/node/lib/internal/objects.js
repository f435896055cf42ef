// What the modules share in laying out their exports.

exports.customInspect = Symbol.for("nodejs.util.inspect.custom");
// Names a class that has no Symbol.toStringTag, for internal/clone/host_objects.js.
exports.cloneTag = Symbol("cloneTag");
exports.customPromisify = Symbol.for("nodejs.util.promisify.custom");

const PLAIN = { writable: true, enumerable: true, configurable: true };

exports.named = (name, action) => Object.defineProperty(action, "name", { value: name });

// Each property is made on first use, so that one module need not load another.
exports.defineLazily = (target, makers) => {
  for (const [name, make] of Object.entries(makers)) {
    const settle = (holder, value) => Reflect.defineProperty(holder, name, { ...PLAIN, value });
    const get = () => {
      const value = make();
      settle(target, value);
      return value;
    };
    // An assignment through an object that inherits from the target, such as a subclass, must change only that object.
    function set(value) {
      settle(this, value);
    }
    Object.defineProperty(target, name, { get, set, enumerable: true, configurable: true });
  }
  return target;
};

// Like `Object.assign`, but it copies accessors as they are, and can define a name such as `toString` even after a
// program has frozen the built-in prototypes.
exports.defineMembers = (target, ...sources) => {
  for (const source of sources) Object.defineProperties(target, Object.getOwnPropertyDescriptors(source));
  return target;
};

// Old code calls Node's constructors without `new`, or on an object of its own, so they cannot be classes. This gives
// such a function a parent, and the members of an object literal.
exports.extend = (constructor, parent, members = {}) => {
  Object.setPrototypeOf(constructor, parent);
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
  exports.defineMembers(constructor.prototype, members);
};

// An Array of what an asynchronous iterable gives.
exports.collect = async (iterable, convert = item => item) => {
  const items = [];
  for await (const item of iterable) items.push(convert(item));
  return items;
};

exports.once = action => {
  let isDone = false;
  return function (...values) {
    if (isDone) return;
    isDone = true;
    action.apply(this, values);
  };
};
