module.exports = binding.process();
