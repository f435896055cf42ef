// Reactive stores and spies wrap whatever they are given in a Proxy, the host's objects too. Node keeps the state of
// those in properties, so they go on working. weft keeps it out of reach, and so has to look behind the Proxy.
#pragma once

#include "vm/js/runtime/proxy.h"

namespace weft::js::node {

// Any other value, and a Proxy that has been revoked, is given back as it is.
inline Value behind_proxies(Value value) {
  while (Proxy::from(value) && !Proxy::from(value)->is_revoked()) value = Proxy::from(value)->target();
  return value;
}

}  // namespace weft::js::node
