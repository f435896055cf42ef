// Toy's answers to the core, to other languages and to the tools.
#include <fmt/core.h>

#include "tests/toy/toy.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/protocol.h"

namespace weft::toy {
namespace {

// Its only objects are functions, which any language can call as they are.
class ToyProtocol final : public Protocol {
 public:
  std::string_view title() const override { return "Toy"; }
  Result<Value> read(Asker asker, Value, Key) const override { return asker.refuse(*this, "be indexed"); }
  Result<void> write(Asker asker, Value, Key, Value) const override { return asker.refuse(*this, "be indexed"); }
  Result<Value> to_text(Asker asker, Value self) const override {
    return asker.thread.runtime->string(inspection::summarize(asker.thread, self, asker.language));
  }
};

// Breakpoints, steps, variables and profiles would work without this. It adds the globals, and evaluation.
class ToyInspector final : public Inspector {
 public:
  constexpr ToyInspector() : Inspector({.signs_in_names = "+-<?!"}) {}

  Value globals(Thread& thread) const override { return Realm::of(thread).globals; }
  Readings readings_of(std::string_view text, Use use) const override {
    return {{use == Use::Condition ? fmt::format("(if {}\n true)", text) : std::string(text)}};
  }
  Compiled compile(Thread& thread, const std::string& text, std::vector<std::string> names) const override {
    return toy::compile(thread, std::make_shared<Source>(Source{"(debugger)", "(debugger)", text}), names);
  }
};

constexpr ToyProtocol kProtocol;
constexpr ToyInspector kInspector;

class ToyLanguage final : public Language {
 public:
  constexpr ToyLanguage() : Language({.name = "toy", .shared_tags = tag_bit(Tag::Function)}) {}

  bool owns(Value function) const override { return is_builtin(*function.as_function()->executable); }
  const Protocol& protocol() const override { return kProtocol; }
  const Inspector& inspector() const override { return kInspector; }

  // The table of globals is all that its code ever indexes.
  Result<Value> get(Thread&, Value globals, Value key) const override { return globals.as_object()->get(key); }
  Result<void> set(Thread& thread, Value globals, Value key, Value value, bool) const override {
    globals.as_object()->set_name(*thread.runtime, key.as_string(), value);
    return {};
  }
  Result<Value> call_handler(Thread& thread, Value callee) const override {
    return raise_error(thread, inspection::summarize(thread, callee, *this) + " is no function");
  }
  Thrown exceed(Thread& thread, Limit limit) const override {
    return raise_error(thread, limit == Limit::Memory ? "not enough memory" : "stack overflow");
  }
};

constexpr ToyLanguage kLanguage;

}  // namespace

Realm& Realm::of(Thread& thread) { return static_cast<Realm&>(thread.state_of(kLanguage).main_realm); }

void install(Runtime& runtime) {
  auto& realm = Realm::create<Realm>(runtime, kLanguage, Realm::Role::Main);
  realm.globals = Object::create(runtime, Shape::kMaxInlineSlots);
  realm.globals->set_name(runtime, runtime.string("true"), Value::boolean(true));
  add_builtins(runtime, *realm.globals);
  runtime.add_language(std::make_unique<LanguageState>(realm));
}

Thrown raise_error(Thread& thread, std::string_view message) {
  StackWalker walker(thread);
  while (!walker.done() && walker.frame().code() == nullptr) walker.advance();
  if (walker.done()) return thread.raise(thread.runtime->string(message));
  const Frame& frame = walker.frame();
  return thread.raise(thread.runtime->string(
      fmt::format("{}:{}: {}", frame.code()->description.source->display_name, frame.line().value_or(0), message)));
}

}  // namespace weft::toy
