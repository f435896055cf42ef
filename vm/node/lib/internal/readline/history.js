// The `history` of an Interface: its latest line comes first, and `historyIndex` is -1 while none is recalled.

// Gives the line, which a listener of "history" may have changed.
exports.remember = owner => {
  const { history, line } = owner;
  if (line.trim() === "" || owner.historySize === 0) return line;
  if (line !== history[0]) {
    const known = owner.removeHistoryDuplicates ? history.indexOf(line) : -1;
    if (known >= 0) history.splice(known, 1);
    history.unshift(line);
    if (history.length > owner.historySize) history.pop();
  }
  owner.historyIndex = -1;
  owner.emit("history", history);
  return line;
};

// Goes to the next older (1) or newer (-1) line that has the prefix. Past either end is the prefix alone.
exports.recall = (owner, direction, prefix) => {
  const { history } = owner;
  let index = owner.historyIndex + direction;
  if (history.length === 0 || index < -1 || index > history.length) return;
  while (index in history && (!history[index].startsWith(prefix) || history[index] === owner.line)) index += direction;
  owner.historyIndex = index;
  owner.line = history[index] ?? prefix;
  owner.cursor = owner.line.length;
  owner._refreshLine();
};
