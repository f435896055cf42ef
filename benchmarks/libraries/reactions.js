// mobx keeps a sum up to date.
const { autorun, observable, runInAction } = require("mobx");

const users = observable(require("./support/users")(100));
let total;
autorun(() => (total = users.reduce((sum, user) => sum + user.age, 0)));
for (let step = 0; step < 40000; step++) runInAction(() => users[step % 100].age++);
console.log(total);
