// The child in fork.js.
process.on("message", message => (message === "bye" ? process.disconnect() : process.send({ echo: message })));
process.send([process.argv[2], process.connected, "NODE_CHANNEL_FD" in process.env]);
