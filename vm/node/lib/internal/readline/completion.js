// What Tab does.

function commonStart(texts) {
  const sorted = texts.toSorted();
  const [first, last] = [sorted[0] ?? "", sorted.at(-1)];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

// An empty candidate separates two groups.
function layOut(candidates, columns) {
  const pitch = candidates.reduce((widest, text) => Math.max(widest, binding.displayWidth(text)), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.floor(columns / pitch) || 1 : 1;
  const rows = [];
  let row = [];
  for (const text of candidates) {
    if (text === "" || row.length === perRow) {
      rows.push(row);
      row = [];
    }
    if (text === "") rows.push([]);
    else row.push(text);
  }
  if (row.length > 0) rows.push(row);
  const pad = (text, index, all) => text + " ".repeat(index + 1 < all.length ? pitch - binding.displayWidth(text) : 0);
  return `\r\n${rows.map(texts => `${texts.map(pad).join("")}\r\n`).join("")}\r\n`;
}

// Types as much as all the candidates share. If that adds nothing, a second Tab lists them.
function apply(owner, [candidates, stem], isRepeated) {
  if (!candidates || candidates.length === 0) return;
  const shared = commonStart(candidates.filter(text => text !== ""));
  if (shared.length > stem.length && shared.startsWith(stem)) {
    owner._insertString(shared.slice(stem.length));
  } else if (!stem.startsWith(shared)) {
    const start = owner.cursor - stem.length;
    owner.line = owner.line.slice(0, start) + shared + owner.line.slice(owner.cursor);
    owner.cursor = start + shared.length;
    owner._refreshLine();
  } else if (isRepeated) {
    owner._writeToOutput(layOut(candidates, owner.columns));
    owner._refreshLine();
  }
}

// The completer returns its result, returns a promise of it, or gives it to a callback.
exports.complete = (owner, isRepeated) => {
  function finish(error, result) {
    owner.resume();
    if (error) owner._writeToOutput(`Tab completion error: ${binding.inspect(error, {})}`);
    else apply(owner, result, isRepeated);
  }
  const text = owner.line.slice(0, owner.cursor);
  owner.pause();
  if (owner.completer.length === 2) return void owner.completer(text, finish);
  const result = owner.completer(text);
  if (typeof result?.then === "function") result.then(value => finish(null, value), finish);
  else finish(null, result);
};
