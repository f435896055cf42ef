// churn.js LIVE SECONDS: keeps LIVE objects in a tree with parent links, and makes cyclic garbage that points into it.
// It times its own turns, so that any engine's pauses show alike, and prints its figures as JSON.
const [live, seconds] = process.argv.slice(2).map(Number);

function grow(parent, size) {
  if (size < 1) return null;
  const node = { parent, left: null, right: null };
  node.left = grow(node, (size - 1) >> 1);
  node.right = grow(node, size >> 1);
  return node;
}

function churn(tree, recent) {
  for (let i = 0; i < 1000; i++) {
    const first = { other: null, owner: tree.left }, second = { other: first, owner: tree.right };
    first.other = second;
    recent[recent.next++ % recent.length] = first;
  }
}

const weft = process.versions.weft ? require("weft") : null;
const tree = grow(null, live), recent = Object.assign(Array(20000).fill(null), { next: 0 });
if (weft) weft.collect();
else gc();
console.error("steady");
let turns = 0, longest = 0;
for (let now = performance.now(), end = now + 1000 * seconds; now < end; turns++) {
  churn(tree, recent);
  const before = now;
  longest = Math.max(longest, (now = performance.now()) - before);
}
console.error("done");
weft?.collect();
console.log(JSON.stringify({ turns, longest, isWhole: tree.left.parent === tree }));
