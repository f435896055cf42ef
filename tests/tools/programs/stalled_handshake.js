// A server of TLS that never decides on a certificate.
const server = require("tls").createServer({ SNICallback() {} });
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
