const express = require("express");

const app = express();
app.get("/users/:id", (request, response) => {
  response.json({ id: request.params.id, name: "Ada", tags: ["first", "second"], query: request.query });
});
const server = app.listen(0, "127.0.0.1", () => console.log(server.address().port));
