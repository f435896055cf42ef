// The thread pool may be using a buffer that the script detaches. It must then touch no memory that has a new owner.
const { execFileSync } = require("child_process");
const fs = require("fs");
const { promisify } = require("util");
const { reportAll } = require("./support/scratch.js");

const SIZE = 4096;
const detach = bytes => bytes.buffer.transfer(0);

execFileSync("/bin/sh", ["-c", "mkfifo pipe"]);
const pipe = fs.openSync("pipe", "r+");

// The read waits until its buffer is gone, and others have had the chance to get that memory.
async function readIntoDetached(read) {
  const target = new Uint8Array(SIZE);
  const reading = read(target);
  detach(target);
  const others = Array.from({ length: 50 }, () => new Uint8Array(SIZE));
  fs.writeSync(pipe, Buffer.alloc(SIZE, 1));
  const { bytesRead } = await reading;
  return [bytesRead, target.length, others.every(bytes => !bytes.includes(1))];
}

reportAll({
  read: () => readIntoDetached(target => promisify(fs.read)(pipe, target, 0, SIZE, null)),
  readv: () => readIntoDetached(target => promisify(fs.readv)(pipe, [target])),
  async write() {
    const source = new Uint8Array(100 * SIZE).fill(2); // More than a pipe holds.
    const { length } = source;
    const writing = promisify(fs.write)(pipe, source);
    detach(source);
    const received = new Uint8Array(length).fill(3);
    for (let count = 0; count < length;) count += fs.readSync(pipe, received, count, length - count);
    return [(await writing).bytesWritten, received.every(byte => byte === 2)];
  },
});
