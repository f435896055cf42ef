#include "vm/embed/engine.h"

#include <new>

#include "gc/system_memory.h"
#include "jit/wasm/dwarf.h"
#include "vm/stack/runtime.h"

namespace weft::embed {

Engine& Engine::get() {
  [[clang::no_destroy]] static Engine engine;
  return engine;
}

std::string Engine::configure(const Options& options) {
  WEFT_CHECK(runtimes_made_ == 0);
  options_ = options;
  wasm::read_line_table = jit::read_dwarf_lines;
  return compilers.open_files();
}

void Engine::handle_lack_of_memory(void (*give_up)()) {
  on_hopeless_lack_of_memory = give_up;
  std::set_new_handler([] {
    if (!gc::spare_memory::release()) give_up_for_lack_of_memory();
    if (running_thread != nullptr) running_thread->runtime->heap.note_spare_taken();
  });
}

}  // namespace weft::embed
