// immer makes changed copies of a frozen state.
const { produce } = require("immer");

let state = { users: require("./support/users")(50) };
for (let step = 0; step < 40000; step++) {
  state = produce(state, draft => {
    draft.users[step % 50].address.zip++;
    draft.users[step % 7].age = step;
  });
}
console.log(state.users[3].age, state.users[3].address.zip);
