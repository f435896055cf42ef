// Closes the descriptor of a FileHandle or a Dir that the program has dropped, and says so.
const { natives } = require("internal/fs/calls");

const registry = new FinalizationRegistry(({ fd, warning }) => {
  natives.close(fd);
  process.emitWarning(warning);
});

exports.closeWhenCollected = (owner, fd, warning) => registry.register(owner, { fd, warning }, owner);
exports.forget = owner => registry.unregister(owner);
