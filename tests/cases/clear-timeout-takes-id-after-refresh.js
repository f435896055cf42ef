// modes: on
// A timer's numeric id stays the same after refresh(), and clearTimeout takes it.
const timer = setTimeout(() => console.log("fired although cleared"), 20);
const id = +timer;
timer.refresh();
console.log("same id:", +timer === id);
clearTimeout(id);
