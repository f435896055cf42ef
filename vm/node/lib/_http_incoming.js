exports.IncomingMessage = require("http").IncomingMessage;
