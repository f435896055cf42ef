// util.parseArgs. Only the own properties of its configuration count.
const { checkArray, checkType, coded, invalidType, invalidValue } = require("internal/errors");

const failure = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);
const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

function readOption(name, given) {
  const path = `options.${name}`;
  checkType(given, path, "object");
  const [type, short, multiple, fallback] = ["type", "short", "multiple", "default"].map(key => own(given, key));
  if (type !== "string" && type !== "boolean") throw invalidType(`${path}.type`, "('string|boolean')", type);
  if (Object.hasOwn(given, "short") && checkType(short, `${path}.short`, "string").length !== 1) {
    throw invalidValue(`${path}.short`, short, "must be a single character");
  }
  if (Object.hasOwn(given, "multiple")) checkType(multiple, `${path}.multiple`, "boolean");
  if (fallback !== undefined && multiple) {
    checkArray(fallback, `${path}.default`).forEach((item, index) =>
      checkType(item, `${path}.default[${index}]`, type),
    );
  } else if (fallback !== undefined) {
    checkType(fallback, `${path}.default`, type);
  }
  return { name, type, short, multiple, fallback };
}

function tokenize(words, options) {
  const tokens = [];
  const longName = letter => options.values().find(option => option.short === letter)?.name ?? letter;
  const takesValue = name => options.get(name)?.type === "string";
  let next = 0;

  function addOption(name, rawName, index, value) {
    const isInline = value !== undefined;
    if (!isInline && takesValue(name)) value = words[next++];
    tokens.push({ kind: "option", name, rawName, index, value, inlineValue: value === undefined ? value : isInline });
  }

  for (let hasEnded = false; next < words.length;) {
    const index = next++;
    const word = words[index];
    if (hasEnded || word === "-" || word[0] !== "-") {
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

function checkUse({ name, rawName, value, inlineValue }, option, allowsPositionals) {
  if (!option) {
    const advice =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw failure("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowsPositionals ? advice : ""}`);
  }
  const spellings = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "boolean" && value !== undefined) {
    throw failure("INVALID_OPTION_VALUE", `Option '${spellings}' does not take an argument`);
  }
  if (option.type === "string" && typeof value !== "string") {
    throw failure("INVALID_OPTION_VALUE", `Option '${spellings} <value>' argument missing`);
  }
  if (inlineValue === false && /^-./s.test(value)) {
    const example = rawName.startsWith("--") ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    const lines = [
      `Option '${rawName}' argument is ambiguous.`,
      `Did you forget to specify the option argument for '${rawName}'?`,
      `To specify an option argument starting with a dash use ${example}.`,
    ];
    throw failure("INVALID_OPTION_VALUE", lines.join("\n"));
  }
}

// With -e or -p there is no script's name to skip.
function programArguments() {
  const hasScript = !process.execArgv.some(word => /^(-e|-p|--eval|--print)(=|$)/.test(word));
  return process.argv.slice(hasScript ? 2 : 1);
}

exports.parseArgs = (config = {}) => {
  const flag = (name, fallback) => checkType(own(config, name) ?? fallback, name, "boolean");
  const words = checkArray(own(config, "args") ?? programArguments(), "args");
  const isStrict = flag("strict", true);
  const allowsPositionals = flag("allowPositionals", !isStrict);
  const allowsNegative = flag("allowNegative", false);
  const wantsTokens = flag("tokens", false);
  const given = Object.entries(checkType(own(config, "options") ?? {}, "options", "object"));
  const options = new Map(given.map(([name, option]) => [name, readOption(name, option)]));

  const values = { __proto__: null };
  const positionals = [];
  const tokens = tokenize(words, options);
  for (const token of tokens) {
    if (token.kind === "positional") {
      const complaint = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowsPositionals) throw failure("UNEXPECTED_POSITIONAL", complaint);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated = allowsNegative && token.name.startsWith("no-") && token.value === undefined;
      const negated = isNegated ? options.get(token.name.slice("no-".length)) : undefined;
      if (isStrict)
        checkUse(token, options.get(token.name) ?? (negated?.type === "boolean" && negated), allowsPositionals);
      if (isNegated) token.name = token.name.slice("no-".length);
      const value = token.value ?? !isNegated;
      if (token.name === "__proto__") continue;
      if (options.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const { name, fallback } of options.values()) {
    if (fallback !== undefined && name !== "__proto__") values[name] ??= fallback;
  }
  return { values, positionals, ...(wantsTokens && { tokens }) };
};
