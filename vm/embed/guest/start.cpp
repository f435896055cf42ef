// What a shared library does as it is loaded. All else waits for the first runtime.
#include "jit/orc/arena.h"
#include "vm/embed/guest/guest.h"
#include "vm/lua/library/c_modules.h"

namespace weft::embed {
namespace {

[[gnu::constructor]] void start() {
  [[clang::no_destroy]] static Guest guest;
  Engine::observer = &guest;
  Engine::handle_lack_of_memory(nullptr);  // The library has its own `new`, so the host's is not affected.
  jit::Arena::reserve_addresses();
  lua::api::note_foreign_code();
}

}  // namespace
}  // namespace weft::embed
