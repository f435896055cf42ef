// The methods of an OutgoingMessage that read and change its headers and trailers.
const { checkType, invalidType } = require("internal/errors");
const { checkName, checkValue, hasForbiddenCharacter, headersSent, invalidCharacter, lowerCaseOf } = require("internal/http/fields");
const { fieldList, uniqueNames } = require("internal/http/head");

// A message has few, so a list is quicker than a table.
function indexOf(list, key) {
  if (!list) return -1;
  for (let index = 0; index < list.length; index += 3) if (list[index] === key) return index;
  return -1;
}

const find = (message, name) => indexOf(message[fieldList], lowerCaseOf(checkType(name, "name", "string")));
const column = (message, place) => (message[fieldList] ?? []).filter((_, index) => index % 3 === place);

// To remove one of these also keeps it from being added by default.
const REMOVAL_MARKS = { "__proto__": null, "connection": "_removedConnection", "content-length": "_removedContLen", "transfer-encoding": "_removedTE" };

module.exports = {
  setHeader(name, value) {
    if (this._header) throw headersSent("set");
    const key = checkName(name);
    checkValue(name, value);
    const list = (this[fieldList] ??= []);
    const index = indexOf(list, key);
    if (index < 0) {
      list.push(key, name, value);
    } else {
      list[index + 1] = name;
      list[index + 2] = value;
    }
    return this;
  },

  setHeaders(fields) {
    if (this._header) throw headersSent("set");
    if (Array.isArray(fields) || typeof fields?.keys !== "function" || typeof fields.get !== "function") {
      throw invalidType("headers", "an instance of Headers or Map", fields);
    }
    const cookies = [];
    for (const [name, value] of fields) {
      if (name === "set-cookie") cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader("set-cookie", cookies.flat());
    return this;
  },

  appendHeader(name, value) {
    if (this._header) throw headersSent("append");
    const list = this[fieldList];
    const index = indexOf(list, checkName(name));
    checkValue(name, value);
    if (index < 0) return this.setHeader(name, value);
    list[index + 2] = [list[index + 2], value].flat();
    return this;
  },

  getHeader(name) {
    const index = find(this, name);
    return index < 0 ? undefined : this[fieldList][index + 2];
  },
  hasHeader(name) {
    return find(this, name) >= 0;
  },
  getHeaderNames() {
    return column(this, 0);
  },
  getRawHeaderNames() {
    return column(this, 1);
  },
  getHeaders() {
    const fields = { __proto__: null };
    const list = this[fieldList] ?? [];
    for (let index = 0; index < list.length; index += 3) fields[list[index]] = list[index + 2];
    return fields;
  },

  removeHeader(name) {
    const index = find(this, name);
    if (this._header) throw headersSent("remove");
    const key = lowerCaseOf(name);
    if (key === "date") this.sendDate = false;
    else if (key in REMOVAL_MARKS) this[REMOVAL_MARKS[key]] = true;
    if (index >= 0) this[fieldList].splice(index, 3);
  },

  addTrailers(fields) {
    let text = "";
    for (const [name, value] of Array.isArray(fields) ? fields : Object.entries(fields)) {
      const key = checkName(name, "Trailer name");
      const sharesLine = this[uniqueNames]?.has(key);
      for (const each of !Array.isArray(value) ? [value] : sharesLine ? [value.join("; ")] : value) {
        const line = `${name}: ${each}`;
        if (hasForbiddenCharacter(line)) throw invalidCharacter("trailer content", name);
        text += `${line}\r\n`;
      }
    }
    this._trailer = text;
  },
};
