// The user and the groups of the process. Each may be given by its number or by its name.
const { checkArray, checkUint32, coded, invalidType } = require("internal/errors");

function checkIdentifier(id, name) {
  if (typeof id === "number") return checkUint32(id, name);
  if (typeof id !== "string") throw invalidType(name, "one of type number or string", id);
  return id;
}

const unknown = (kind, id) => coded(Error, "ERR_UNKNOWN_CREDENTIAL", `${kind} identifier does not exist: ${id}`);

function checked(errno, syscall) {
  if (errno === 0) return;
  const code = binding.errorName(errno);
  const text = binding.errorText(errno).replace(/^./, letter => letter.toUpperCase());
  throw Object.assign(new Error(`${code}, ${text}`), { errno, code, syscall });
}

function toNumber(kind, id) {
  if (typeof id === "number") return id;
  const number = id.includes("\0") ? undefined : binding[`find${kind}`](id);
  if (number === undefined) throw unknown(kind, id);
  return number;
}

const setter = (name, kind) => id => checked(binding[name](toNumber(kind, checkIdentifier(id, "id"))), name);
const getter = index => () => binding.identities()[index];

module.exports = {
  getuid: getter(0),
  getgid: getter(1),
  geteuid: getter(2),
  getegid: getter(3),
  setuid: setter("setuid", "User"),
  seteuid: setter("seteuid", "User"),
  setgid: setter("setgid", "Group"),
  setegid: setter("setegid", "Group"),

  getgroups: () => [...new Set([...binding.getgroups(), module.exports.getegid()])],

  setgroups(groups) {
    const ids = checkArray(groups, "groups").map((id, index) => checkIdentifier(id, `groups[${index}]`));
    checked(binding.setgroups(ids.map(id => toNumber("Group", id))), "setgroups");
  },

  initgroups(user, extraGroup) {
    checkIdentifier(user, "user");
    const group = toNumber("Group", checkIdentifier(extraGroup, "extraGroup"));
    const name = typeof user === "string" ? user : binding.nameOfUser(user);
    if (name === undefined) throw unknown("User", user);
    checked(binding.initgroups(name, group), "initgroups");
  },
};
