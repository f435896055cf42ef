const secret = 1;

module.exports = () => [secret, require("./show.js").name];
