// lodash copies, compares, groups and sorts records.
const _ = require("lodash");
const users = require("./support/users")(3000);

const summarize = copy => [
  _.isEqual(copy, users),
  _.size(_.groupBy(copy, "address.city")),
  _.orderBy(copy, ["age", "name"])[5].id,
  _.uniqBy(copy, "name").length,
  _(copy).filter({ isActive: true }).map(user => _.pick(user, "id", "age")).sumBy("age"),
];
console.log(_.times(60, () => summarize(_.cloneDeep(users))).at(-1).join());
