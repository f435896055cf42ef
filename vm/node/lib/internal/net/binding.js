// The natives of vm/node/network.
module.exports = binding.createNetworkBinding();
