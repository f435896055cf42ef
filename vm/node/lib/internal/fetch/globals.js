// fetch and its classes. Naming `fetch` loads nothing, since many programs only ask whether it is there.
const { defineLazily } = require("internal/objects");

exports.fetch = function fetch(input, init = undefined) {
  return require("internal/fetch/fetch").fetch(input, init);
};

defineLazily(exports, {
  FormData: () => require("internal/fetch/form_data").FormData,
  Headers: () => require("internal/fetch/headers").Headers,
  Request: () => require("internal/fetch/request").Request,
  Response: () => require("internal/fetch/response").Response,
});
