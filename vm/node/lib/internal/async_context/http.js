// A socket's events come in the context in which it was made, but an agent's socket serves one request after another.
// So it moves to the context of each. The host runs this once both `async_hooks` and the client have loaded.
const { asyncStores, runWith } = require("internal/async_context/stores");
const { Agent } = require("internal/http/agent");
const { ClientRequest } = require("internal/http/request");

const storesOfRequest = new WeakMap();
const { addRequest } = Agent.prototype;
const { onSocket } = ClientRequest.prototype;

Agent.prototype.addRequest = function (request, ...rest) {
  storesOfRequest.set(request, asyncStores());
  return addRequest.call(this, request, ...rest);
};

// TLS has a socket beneath it.
function adopt(socket) {
  for (; socket; socket = socket._parent) binding.adoptAsyncContext(socket._handle?.id ?? 0);
}

ClientRequest.prototype.onSocket = function (socket, error) {
  runWith(storesOfRequest.has(this) ? storesOfRequest.get(this) : asyncStores(), () => {
    adopt(socket);
    onSocket.call(this, socket, error);
  });
};
