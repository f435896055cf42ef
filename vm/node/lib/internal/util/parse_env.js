// util.parseEnv, for the text of a `.env` file.
const { checkType } = require("internal/errors");

// A quoted value may span lines. Any other ends at a "#".
const ASSIGNMENT = /^[ \t]*(?:export +)?([^\s#=][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*)).*/gm;

exports.parseEnv = content => {
  const variables = new Map();
  const text = checkType(content, "content", "string").replaceAll("\r", "");
  for (const [, name, doubleQuoted, singleQuoted, backQuoted, bare] of text.matchAll(ASSIGNMENT)) {
    variables.set(name.trim(), doubleQuoted?.replaceAll("\\n", "\n") ?? singleQuoted ?? backQuoted ?? bare.trim());
  }
  return Object.fromEntries([...variables].sort(([left], [right]) => (left < right ? -1 : 1)));
};
