// modes: on gc
// In a callback of fs, an immediate runs before a timer, even one that is already due.
require("fs").stat(__filename, () => {
  setTimeout(() => console.log("timeout"), 1);
  setImmediate(() => console.log("immediate"));
  for (const end = Date.now() + 20; Date.now() < end;);
});
