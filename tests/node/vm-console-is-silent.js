// The console of a new context works, and prints nothing.
const vm = require("vm");
const calls = 'console.log({ a: 1 }); console.error("b"); console.group("c"); console.count(); console.table([1]);';
console.log(vm.runInNewContext(`${calls} typeof console.log`));
