// https://html.spec.whatwg.org/multipage/comms.html#the-messageevent-interface
const { invalidType } = require("internal/errors");
const { Event } = require("internal/events/target");
const { checkThis, defineInterface, isObject } = require("internal/web_interface");

function checkPort(port, name) {
  if (require("internal/threads/port").isPort(port)) return port;
  throw invalidType(name, "an instance of MessagePort", port);
}

class MessageEvent extends Event {
  #fields;

  constructor(type, options = undefined) {
    super(type, options);
    const { data = null, origin = "", lastEventId = "", source = null, ports = [] } = options ?? {};
    this.#fields = {
      data,
      origin: `${origin}`,
      lastEventId: `${lastEventId}`,
      source: source === null ? null : checkPort(source, "init.source"),
      ports: [...ports].map((port, index) => checkPort(port, `init.ports[${index}]`)),
    };
  }

  static {
    const hasFields = value => isObject(value) && #fields in value;
    for (const name of ["data", "origin", "lastEventId", "source", "ports"]) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return checkThis(this, hasFields, "MessageEvent").#fields[name];
        },
        configurable: true,
      });
    }
  }
}
defineInterface(MessageEvent);

module.exports = { MessageEvent };
