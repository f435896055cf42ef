#include "vm/node/network/network.h"

#include "vm/node/granted_natives.h"

namespace weft::js::node {
namespace {

Value create_network_binding(Thread& thread) {
  Object* binding = Object::create(thread, nullptr);
  // These only compute.
  for (auto list : {http_parser_functions, record_functions}) define_natives(thread, *binding, list());
  for (auto list : {datagram_functions, lookup_functions, query_functions, socket_functions})
    define_granted_natives(thread, *binding, list(), kGrantNetwork);
  return binding;
}

constexpr Native kFunctions[] = {{"createNetworkBinding", bound<create_network_binding>}};

}  // namespace

std::span<const Native> network_functions() { return kFunctions; }

}  // namespace weft::js::node
