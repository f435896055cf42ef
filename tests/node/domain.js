// A domain hears of the errors in the work that began within it.
const domain = require("domain");
const EventEmitter = require("events");

const named = name => domain.create().on("error", error => console.log(name, error.message, error.domainThrown));
const fail = message => () => {
  throw new Error(message);
};

const outer = named("outer");
outer.run(() => {
  console.log(process.domain === outer);
  named("inner").run(() => process.nextTick(fail("in a tick")));
  require("fs").stat(__filename, fail("after a call"));
});
console.log(Boolean(domain.active));

const emitter = new EventEmitter();
named("owner").add(emitter);
emitter.emit("error", new Error("emitted"));
named("interceptor").intercept(fail("not called"))(new Error("passed"));

// An emitter belongs to the domain in which it was made, wherever it is later used.
const born = named("birthplace").run(() => new EventEmitter());
born.emit("error", new Error("from outside"));
born.on("event", fail("in a listener"));
process.once("beforeExit", () => setImmediate(() => born.emit("event")));

const keeper = named("keeper");
keeper.run(() => {
  new EventEmitter().emit("error", new Error("inside"));
  console.log(process.domain === keeper);
});
