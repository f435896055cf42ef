// WebAssembly's answers to the core and to other languages. It passes most questions on to an instance's host.
#include "vm/wasm/language.h"

#include "vm/stack/inspection/summaries.h"
#include "vm/stack/protocol.h"
#include "vm/wasm/instance.h"

namespace weft::wasm {
namespace {

// The only values of WebAssembly's that another language can meet are functions.
class WasmProtocol final : public Protocol {
 public:
  std::string_view title() const override { return "WebAssembly"; }
  Result<Value> read(Asker, Value, Key) const override { return Value::nil(); }
  Result<void> write(Asker asker, Value, Key, Value) const override { return asker.refuse(*this, "be changed"); }
  Result<Value> to_text(Asker asker, Value self) const override {
    return asker.thread.runtime->string(inspection::summarize(asker.thread, self, asker.language));
  }
  Result<Value> call_message_handler(Thread& thread, Value handler, Value error) const override {
    return host_language(thread).protocol().call_message_handler(thread, handler, error);
  }
};

constexpr WasmProtocol kProtocol;

struct MainRealm : Realm {
  void visit_roots(gc::RootVisitor&) const {}
};

}  // namespace

constexpr Language kLanguage;

const Protocol& Language::protocol() const { return kProtocol; }

Result<Value> Language::get(Thread& thread, Value receiver, Value key) const {
  return host_language(thread).get(thread, receiver, key);
}

Result<void> Language::set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const {
  return host_language(thread).set(thread, receiver, key, value, is_spelled);
}

Result<Value> Language::call_handler(Thread& thread, Value callee) const {
  return thread.runtime->default_language().call_handler(thread, callee);
}
Thrown Language::exceed(Thread& thread, Limit limit) const {
  ModuleInstance* instance = ModuleInstance::innermost(thread);
  if (instance == nullptr) return thread.runtime->default_language().exceed(thread, limit);
  const Host& host = *instance->home.host;
  Thrown thrown = host.traits.language.exceed(thread, limit);
  // As in V8, so that a C++ `catch (...)` does not hide an endless recursion.
  if (limit == Limit::Stack) host.make_error_a_trap(thread);
  return thrown;
}
Thrown Language::raise_fault(Thread& thread) const {
  return ModuleInstance::innermost(thread)->home.raise(thread, Failure::Trap, kOutOfBounds);
}

void need_language(Runtime& runtime) {
  if (runtime.has(kLanguage)) return;
  runtime.add_language(
      std::make_unique<LanguageState>(Realm::create<MainRealm>(runtime, kLanguage, Realm::Role::Main)));
}

}  // namespace weft::wasm
