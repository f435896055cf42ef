// util.parseArgs
const { coded } = require("internal/errors");

const failure = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

function tokenize(words, options) {
  const tokens = [];
  const longName = letter => Object.keys(options).find(name => options[name].short === letter) ?? letter;
  const takesValue = name => Object.hasOwn(options, name) && options[name].type === "string";
  let next = 0;

  function addOption(name, rawName, index, value) {
    const isInline = value !== undefined;
    if (!isInline && takesValue(name)) value = words[next++];
    tokens.push({ kind: "option", name, rawName, index, value, inlineValue: value === undefined ? value : isInline });
  }

  for (let hasEnded = false; next < words.length;) {
    const index = next++,
      word = words[index];
    if (hasEnded || word === "-" || !word.startsWith("-")) {
      tokens.push({ kind: "positional", index, value: word });
    } else if (word === "--") {
      tokens.push({ kind: "option-terminator", index });
      hasEnded = true;
    } else if (word.startsWith("--")) {
      const [, name, value] = /^--(.[^=]*)(?:=(.*))?$/s.exec(word);
      addOption(name, `--${name}`, index, value);
    } else {
      for (let place = 1; place < word.length; place++) {
        const name = longName(word[place]);
        addOption(name, `-${word[place]}`, index, (takesValue(name) && word.slice(place + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

function checkOption({ name, rawName, value, inlineValue }, option) {
  if (!option) throw failure("UNKNOWN_OPTION", `Unknown option '${rawName}'`);
  const spellings = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type !== "string" && value !== undefined)
    throw failure("INVALID_OPTION_VALUE", `Option '${spellings}' does not take an argument`);
  if (option.type === "string" && value === undefined)
    throw failure("INVALID_OPTION_VALUE", `Option '${spellings} <value>' argument missing`);
  if (inlineValue === false && /^-./.test(value))
    throw failure("INVALID_OPTION_VALUE", `Option '${rawName}' argument is ambiguous. Write '--${name}=${value}'`);
}

exports.parseArgs = (config = {}) => {
  const { args = process.argv.slice(2), options = {}, strict = true, allowPositionals = !strict } = config;
  const values = Object.create(null),
    positionals = [],
    tokens = tokenize(args, options);
  const find = name => (Object.hasOwn(options, name) ? options[name] : undefined);
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) throw failure("UNEXPECTED_POSITIONAL", `Unexpected argument '${token.value}'`);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated = config.allowNegative && !find(token.name) && token.name.startsWith("no-");
      if (isNegated) token.name = token.name.slice("no-".length);
      if (strict) checkOption(token, find(token.name));
      const value = token.value ?? !isNegated;
      values[token.name] = find(token.name)?.multiple ? [...(values[token.name] ?? []), value] : value;
    }
  }
  for (const [name, option] of Object.entries(options)) {
    if (option.default !== undefined) values[name] ??= option.default;
  }
  return { values, positionals, ...(config.tokens && { tokens }) };
};
