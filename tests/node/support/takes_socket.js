process.on("message", (message, socket) => socket.end(`${message}, says the child`));
