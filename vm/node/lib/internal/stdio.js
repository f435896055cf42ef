// The standard streams of `process`.
const { DescriptorReader, OutputWriter } = require("internal/descriptor_streams");
const { defineLazily } = require("internal/objects");

const open = (fd, Plain, terminalClass) => () => new (binding.isatty(fd) ? require("tty")[terminalClass] : Plain)(fd);

defineLazily(exports, {
  stdin: open(0, DescriptorReader, "ReadStream"),
  stdout: open(1, OutputWriter, "WriteStream"),
  stderr: open(2, OutputWriter, "WriteStream"),
});
