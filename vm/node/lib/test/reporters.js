// Each turns the events of a run of tests into text.
const { defineLazily } = require("internal/objects");

for (const name of ["dot", "junit", "spec", "tap"]) {
  defineLazily(exports, { [name]: () => require(`internal/test_runner/reporters/${name}`) });
}
