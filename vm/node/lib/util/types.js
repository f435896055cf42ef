// What the engine takes a value for, whatever its prototype or tag says.
const { boxedType, classOf, functionKind } = binding;

const CLASSES = `ArrayBuffer SharedArrayBuffer DataView Date Map Set WeakMap WeakSet Promise Proxy RegExp Int8Array
  Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array
  BigInt64Array BigUint64Array`;
for (const name of CLASSES.split(/\s+/)) exports[`is${name}`] = value => classOf(value) === name;

for (const name of ["Boolean", "Number", "String", "Symbol", "BigInt"]) {
  const type = name.toLowerCase();
  exports[`is${name}Object`] = value => boxedType(value) === type;
}

Object.assign(exports, {
  isAnyArrayBuffer: value => classOf(value).endsWith("ArrayBuffer"),
  isArgumentsObject: value => classOf(value) === "Arguments",
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: value => functionKind(value).startsWith("Async"),
  isBoxedPrimitive: value => boxedType(value) !== "",
  isCryptoKey: value => require("internal/crypto/key_object").isCryptoKey(value),
  isExternal: value => classOf(value) === "Lua",
  isGeneratorFunction: value => functionKind(value).endsWith("Generator"),
  isGeneratorObject: value => classOf(value).endsWith("Generator"),
  isKeyObject: value => require("internal/crypto/key_object").isKeyObject(value),
  isMapIterator: value => classOf(value) === "Map Iterator",
  isModuleNamespaceObject: value => classOf(value) === "Module",
  isNativeError: value => classOf(value) === "Error",
  isSetIterator: value => classOf(value) === "Set Iterator",
  isTypedArray: value => ArrayBuffer.isView(value) && classOf(value) !== "DataView",
});
