// xml2js writes records and reads them back.
const { Builder, parseString } = require("xml2js");
const user = require("./support/users")(1000);

let count = 0;
for (let round = 0; round < 15; round++)
  parseString(new Builder().buildObject({ users: { user } }), (_, tree) => (count += tree.users.user.length));
console.log(count);
