// mustache renders a list.
const mustache = require("mustache");
const users = require("./support/users")(1000);

const template =
  "{{#users}}<li>{{name}} {{#isActive}}{{address.city}}{{/isActive}}{{#tags}}{{.}},{{/tags}}</li>{{/users}}";
let length = 0;
for (let round = 0; round < 600; round++) length += mustache.render(template, { users }).length;
console.log(length);
