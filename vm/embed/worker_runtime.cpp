#include "vm/embed/worker_runtime.h"

#include "vm/embed/runtime.h"
#include "vm/embed/worker_surroundings.h"
#include "vm/lua/library/support.h"
#include "vm/lua/state.h"

namespace weft::embed {
namespace {

Returned end_worker(Thread& thread, Arguments arguments) {
  int64_t status = arguments[0].tag() == Tag::False ? EXIT_FAILURE : EXIT_SUCCESS;
  if (!arguments[0].is_boolean()) status = TRY(lua::optional_integer(thread, arguments, 0, EXIT_SUCCESS));
  if (lua::is_true(arguments[1])) thread.runtime->finalize_all(thread);
  js::node::Host::of(thread).options.exit(thread, static_cast<int>(status));
  TRY(thread.runtime->poll(thread));
  return Returned::none();
}

constexpr Builtin kExit("os.exit", end_worker);

// Lua's `os.exit` ends only the worker, as `process.exit` does.
struct WorkerAdditions final : polyglot::Additions {
  void adapt_lua(Thread& thread) override {
    Object& os = *lua::get_field(thread, *lua::Realm::of(thread).loaded, "os").as_object();
    lua::set_field(thread, os, "exit", lua::new_builtin(thread, kExit, {}));
  }
  void adapt_javascript(Thread&) override {}
  Result<Value> require_named(Thread&, std::string_view) override { return Value::nil(); }
  Result<js::Module*> import_named(Thread&, std::string_view) override { return nullptr; }
};

}  // namespace

bool run_worker_runtime(js::node::HostOptions options, size_t max_heap, const std::function<void(Thread&)>& body) {
  WorkerAdditions additions;
  WorkerSurroundings surroundings(*options.worker);
  std::unique_ptr<Runtime> runtime = Runtime::create(max_heap == SIZE_MAX ? std::nullopt : std::optional(max_heap));
  if (!runtime) return false;
  bool ignores_environment = options.ignores_environment;
  polyglot::Languages& languages = runtime->offer_languages({ignores_environment}, std::move(options));
  languages.additions = &additions;
  runtime->core().run([&](Thread& thread) {
    languages.need_javascript(thread);
    body(thread);
    if (thread.runtime->has(lua::kLanguage)) thread.runtime->finalize_all(thread);
  });
  return true;
}

}  // namespace weft::embed
