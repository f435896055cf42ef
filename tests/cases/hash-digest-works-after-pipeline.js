// modes: on gc
// After a pipeline into a hash has ended, digest() gives the hash.
const { createHash } = require("crypto");
const {
  Readable,
  promises: { pipeline },
} = require("stream");
const hash = createHash("md5");
pipeline(Readable.from(["a", "b", "c"]), hash)
  .then(() => hash.digest("hex"))
  .then(console.log, error => console.log(error.code));
