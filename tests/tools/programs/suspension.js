// `waiter` is suspended while `work` does nearly all that the program does.
async function waiter() { await null; }
function work() {
  const kept = [];
  for (let i = 0; i < 300000; i++) kept[i % 1000] = [i];
}
waiter();
work();
