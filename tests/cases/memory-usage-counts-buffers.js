// modes: on
// process.memoryUsage() reports the bytes of Buffers under arrayBuffers and external.
const kept = Buffer.alloc(50e6, 1);
const { arrayBuffers, external } = process.memoryUsage();
console.log(arrayBuffers >= kept.length, external >= kept.length);
