// Servers on the loopback interface, which last as long as one action.
const { once } = require("events");
const { text } = require("stream/consumers");

exports.withServer = async (server, action) => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await action({ host: "127.0.0.1", port: server.address().port });
  } finally {
    server.closeAllConnections?.();
    await new Promise(resolve => server.close(resolve));
  }
};

// The response to a request of `http` or `https`, with its `body`.
exports.answerTo = async request => {
  const [response] = await once(request, "response");
  return Object.assign(response, { body: await text(response) });
};

exports.failureOf = async emitter => (await once(emitter, "error"))[0].code;
