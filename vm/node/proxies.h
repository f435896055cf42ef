// Reactive stores and test spies wrap whatever they are given in a Proxy, even the host's objects. In Node those keep
// working, because their state is in properties. In weft it is in internal slots, so natives look behind the Proxy.
#pragma once

#include "vm/js/runtime/proxy.h"

namespace weft::js::node {

// Any other value, and a Proxy that has been revoked, is given back as it is.
inline Value behind_proxies(Value value) {
  while (Proxy::from(value) && !Proxy::from(value)->is_revoked()) value = Proxy::from(value)->target();
  return value;
}

}  // namespace weft::js::node
