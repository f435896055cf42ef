// ramda groups, sorts and sums, through curried functions.
const R = require("ramda");

const orders = R.times(n => ({ customer: `c${n % 211}`, amount: (n * 37) % 1000, isPaid: n % 5 > 0 }), 20000);
const best = R.pipe(R.filter(R.prop("isPaid")), R.groupBy(R.prop("customer")), R.map(R.pipe(R.pluck("amount"), R.sum)),
  R.toPairs, R.sortWith([R.descend(R.nth(1)), R.ascend(R.head)]), R.take(2));
console.log(R.times(round => best(R.drop(round, orders)), 200).at(-1).join());
