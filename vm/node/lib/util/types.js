const { boxedType, classOf } = binding;

const tagOf = value => (typeof value === "function" ? value[Symbol.toStringTag] : undefined) ?? "";

for (const name of `ArrayBuffer SharedArrayBuffer DataView Date Map Set WeakMap WeakSet Promise Proxy RegExp Int8Array
  Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array
  BigInt64Array BigUint64Array`.split(/\s+/)) {
  exports[`is${name}`] = value => classOf(value) === name;
}
for (const name of ["Boolean", "Number", "String", "Symbol", "BigInt"])
  exports[`is${name}Object`] = value => boxedType(value) === name.toLowerCase();

Object.assign(exports, {
  isAnyArrayBuffer: require("internal/encodings").isArrayBuffer,
  isArgumentsObject: value => classOf(value) === "Arguments",
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: value => tagOf(value).startsWith("Async"),
  isBoxedPrimitive: value => boxedType(value) !== "",
  isExternal: value => classOf(value) === "Lua",
  isGeneratorFunction: value => tagOf(value).endsWith("GeneratorFunction"),
  isGeneratorObject: value => classOf(value).endsWith("Generator"),
  isMapIterator: value => classOf(value) === "Map Iterator",
  isModuleNamespaceObject: value => classOf(value) === "Module",
  isNativeError: value => classOf(value) === "Error",
  isSetIterator: value => classOf(value) === "Set Iterator",
  isTypedArray: value => ArrayBuffer.isView(value) && classOf(value) !== "DataView",
});
