// The events of a WebSocket.
const { Event } = require("internal/events/target");
const { defineMembers } = require("internal/objects");
const { checkThis, defineInterface } = require("internal/web_interface");

// `read` gives an event's fields from its options.
function defineEvent(name, read) {
  const fields = new WeakMap();
  const { [name]: Class } = {
    [name]: class extends Event {
      constructor(type, options = undefined) {
        super(...arguments);
        fields.set(this, read(options ?? {}));
      }
    },
  };
  const names = Object.keys(read({}));
  for (const field of names) {
    defineMembers(Class.prototype, {
      get [field]() {
        return fields.get(checkThis(this, event => fields.has(event), name))[field];
      },
    });
  }
  defineInterface(Class, ["type", ...names]);
  exports[name] = Class;
}

defineEvent("CloseEvent", ({ wasClean, code = 0, reason = "" }) => ({
  wasClean: Boolean(wasClean),
  code: code & 0xffff,
  reason: `${reason}`,
}));
defineEvent("ErrorEvent", ({ error }) => ({ message: error?.message ?? "", error }));
