// What the tests of `crypto` share. The key guards nothing: it was made for these tests.
const fs = require("fs");

exports.fixture = name => fs.readFileSync(`${__dirname}/crypto-${name}`, "latin1");

exports.attempt = action => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code ?? error.message);
  }
};
