// modes: on
// A timeout that is set and cleared for each request must leave nothing behind, also when no other timer is waiting.
let done = 0;
(function batch() {
  for (let i = 0; i < 1000; i++) clearTimeout(setTimeout(() => {}, 3600e3));
  if ((done += 1000) < 2e6) setImmediate(batch);
  else console.log("served", done, process.memoryUsage().rss < 150e6);
})();
