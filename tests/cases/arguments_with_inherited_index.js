// The program's first `arguments` is made when Object.prototype already has an index.
Object.defineProperty(Object.prototype, "0", { get: () => "inherited", set() {}, configurable: true });

function collect() {
  return arguments;
}

const list = collect("old");
Reflect.set(list, "0", "new");
const seen = `${list[0]} ${Object.keys(list)} ${collect()[0]}`;
delete list[0];
const afterDeleting = list[0];
delete Object.prototype[0];
console.log(seen, afterDeleting);
