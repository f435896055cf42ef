#include "vm/embed/runtime.h"

#include "gc/system_memory.h"
#include "vm/embed/engine.h"

namespace weft::embed {

std::unique_ptr<Runtime> Runtime::create(std::optional<size_t> max_heap) {
  if (Engine::observer != nullptr) Engine::observer->before_runtime();
  Engine& engine = Engine::get();
  // Making a runtime cannot fail half-way, so it begins only with the spare memory in hand. The first runtime skips
  // this, to start sooner.
  if (engine.runtimes_made_ != 0 && !gc::spare_memory::hold()) return nullptr;
  Options options = engine.options();
  options.max_heap = max_heap.value_or(options.max_heap);
  std::unique_ptr<Runtime> runtime(new Runtime(engine, options));
  if (!runtime->core_.has_stack()) return nullptr;
  engine.profiler.catch_up(runtime->core_);
  engine.debugger.add_runtime(runtime->core_);
  if (Engine::observer != nullptr) Engine::observer->on_new(runtime->core_);
  return runtime;
}

Runtime::Runtime(Engine& engine, const Options& options) : engine_(engine), core_(options) {
  core_.number = weft::Runtime::kFirstNumber + engine.runtimes_made_++;
  if (engine.options().highest_tier != Tier::Interpreter) core_.jit = engine.compilers.make_jit(core_);
  core_.on_tools_call = [&engine](Thread& thread) {
    engine.profiler.catch_up(*thread.runtime);
    engine.debugger.on_call(thread);
  };
}

Runtime::~Runtime() {
  if (!core_.has_stack()) return;
  if (Engine::observer != nullptr) Engine::observer->on_end(core_);
  engine_.debugger.remove_runtime(core_);
  engine_.profiler.remove_runtime(core_);
}

polyglot::Languages& Runtime::offer_languages(polyglot::LuaOptions lua, js::node::HostOptions javascript) {
  return languages_.emplace(lua, std::move(javascript), engine_.profiler);
}

}  // namespace weft::embed
