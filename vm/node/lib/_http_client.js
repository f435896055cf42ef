exports.ClientRequest = require("http").ClientRequest;
