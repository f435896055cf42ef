// ByteLengthQueuingStrategy and CountQueuingStrategy.
const { checkType, coded } = require("internal/errors");
const { createBrand, defineStreamInterface } = require("internal/webstreams/shared");

function defineStrategy(name, size) {
  const Brand = createBrand(name);
  const { [name]: Class } = {
    [name]: class {
      constructor(init) {
        const { highWaterMark } = checkType(init, "init", "object");
        if (highWaterMark === undefined) throw coded(TypeError, "ERR_MISSING_OPTION", "init.highWaterMark is required");
        Brand.mark(this, { highWaterMark: +highWaterMark });
      }

      get highWaterMark() {
        return Brand.of(this).highWaterMark;
      }
      get size() {
        return Brand.of(this) && size;
      }
    },
  };
  Object.defineProperty(size, "name", { value: "size" });
  defineStreamInterface(Class, Brand, ({ highWaterMark }) => ({ highWaterMark }));
  exports[name] = Class;
}

defineStrategy("ByteLengthQueuingStrategy", chunk => chunk.byteLength);
defineStrategy("CountQueuingStrategy", () => 1);
