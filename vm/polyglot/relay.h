// For a built-in of one language whose body uses the other's operations. The body gives a value of that other language.
#pragma once

#include "vm/js/crossing/crossing.h"
#include "vm/lua/crossing/crossing.h"
#include "vm/stack/scanned_call.h"

namespace weft::polyglot {

template <class Body>
Result<Value> use_javascript(Thread& thread, Body body) {
  return js::to_shared(thread,
                       TRY(lua::as_asker(thread).relay(js::kAnswers, [&]() -> Result<Value> { return body(); })));
}

template <class Body>
Result<Value> use_lua(Thread& thread, Body body) {
  auto relay = [&] { return js::as_asker(thread).relay(lua::kAnswers, [&]() -> Result<Value> { return body(); }); };
  return js::from_shared(thread, TRY(scanned(thread, relay)));
}

}  // namespace weft::polyglot
