/** @type {Record<string, (value: any) => boolean>} */
const types = { isArrayBufferView: ArrayBuffer.isView };

/** @param {Function[]} classes */
function instanceOfAny(...classes) {
  return (/** @type {unknown} */ value) => classes.some((Type) => value instanceof Type);
}

/** @param {string[]} tags */
function taggedAs(...tags) {
  return (/** @type {unknown} */ value) =>
    tags.includes(Object.prototype.toString.call(value).slice('[object '.length, -1));
}

const TYPED_ARRAYS = [
  ...[Int8Array, Int16Array, Int32Array, Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];
const BOXES = [BigInt, Boolean, Number, String, Symbol];

for (const Type of [
  ...TYPED_ARRAYS,
  ArrayBuffer,
  SharedArrayBuffer,
  DataView,
  Date,
  Map,
  Promise,
  RegExp,
  Set,
  WeakMap,
  WeakSet,
]) {
  types[`is${Type.name}`] = instanceOfAny(Type);
}
for (const Type of BOXES) types[`is${Type.name}Object`] = instanceOfAny(Type);

module.exports = Object.assign(types, {
  isAnyArrayBuffer: instanceOfAny(ArrayBuffer, SharedArrayBuffer),
  isArgumentsObject: taggedAs('Arguments'),
  isAsyncFunction: taggedAs('AsyncFunction', 'AsyncGeneratorFunction'),
  isBoxedPrimitive: instanceOfAny(...BOXES),
  isCryptoKey: taggedAs('CryptoKey'),
  isEventTarget: (/** @type {unknown} */ value) => value instanceof EventTarget,
  // Only native addons make these, and none can be loaded.
  isExternal: () => false,
  isFloat16Array: taggedAs('Float16Array'),
  isGeneratorFunction: taggedAs('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: taggedAs('Generator', 'AsyncGenerator'),
  isKeyObject: taggedAs('KeyObject'),
  isMapIterator: taggedAs('Map Iterator'),
  isModuleNamespaceObject: taggedAs('Module'),
  isNativeError: instanceOfAny(Error),
  isProxy: require('./proxies.js').isProxy,
  isSetIterator: taggedAs('Set Iterator'),
  isTypedArray: instanceOfAny(Object.getPrototypeOf(Uint8Array)),
});
