// WebAssembly's answers to the core, to other languages and to the tools. Most it passes on to an instance's host.
#include "vm/wasm/language.h"

#include <fmt/core.h>

#include "vm/bytecode/liveness.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/protocol.h"
#include "vm/wasm/arithmetic.h"
#include "vm/wasm/instance.h"

namespace weft::wasm {
namespace {

const weft::Language& host_language(Thread& thread) {
  ModuleInstance* instance = ModuleInstance::innermost(thread);
  return instance != nullptr ? instance->home.host->traits.language : thread.runtime->default_language();
}

// Its only values are functions.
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

class WasmInspector final : public Inspector {
 public:
  bool is_hosts_own(const Code& code) const override { return FunctionInfo::of(code).role != FunctionInfo::Role::Body; }
  Result<Code*> compile_lazy(Thread& thread, Code& lazy) const override { return &translate(thread, lazy); }
  const weft::Language& language_of_expressions(const Code& code) const override {
    return host_of(code).traits.language;
  }

  bool may_have_line(const Code& code, int line) const override {
    const ModuleInstance& instance = ModuleInstance::of(code);
    return Inspector::may_have_line(code, line) ||
           (!is_hosts_own(code) &&
            instance.lines->has_line(instance.module().functions[FunctionInfo::of(code).index], line));
  }

  Value read_register(Frame& frame, uint32_t reg) const override {
    ValueType type = FunctionInfo::of(*frame.code()).locals[reg];
    return show_bits(frame, type, frame.read(reg), frame.read(reg + (type == ValueType::V128)));
  }
  bool write_register(Frame& frame, uint32_t reg, Value value) const override {
    return write_bits(frame, reg, FunctionInfo::of(*frame.code()).locals[reg], value);
  }

  // Each half of a vector shows as an i64.
  Value read_result(Frame& frame, uint32_t call, uint32_t reg) const override {
    std::optional<ValueType> type = type_of_result(*frame.code(), call, reg);
    Value bits = frame.read_result(reg);
    return type ? show_bits(frame, *type == ValueType::V128 ? ValueType::I64 : *type, bits, {}) : bits;
  }
  bool write_result(Frame& frame, uint32_t call, uint32_t reg, Value value) const override {
    std::optional<ValueType> type = type_of_result(*frame.code(), call, reg);
    return type ? write_bits(frame, reg, *type, value) : Inspector::write_register(frame, reg, value);
  }

  // A local that is dead is left out, since its value is gone. For a debugger that was there from the start, none is.
  void complete_variables(Runtime&, Frame& frame, std::vector<inspection::Variable>& variables) const override {
    Code& code = *frame.code();
    const FunctionInfo& info = FunctionInfo::of(code);
    ModuleInstance& instance = ModuleInstance::of(code);
    std::vector<std::string> names =
        names_of_locals(instance.module(), instance.module().functions[info.index], info.locals.size());
    variables.clear();
    if (instance.memory != nullptr)
      variables.push_back({.name = "memory",
                           .depth = inspection::Variable::kClosure,
                           .is_constant = true,
                           .folded = host_of(code).show_memory(frame.thread(), *instance.memory)});
    for (uint32_t reg = 0, index = 0; reg < info.locals.size(); reg += registers_for(info.locals[reg]), index++) {
      if (code.liveness().is_live(frame.instruction().value_or(0), reg))
        variables.push_back(
            {names[index], 0, !is_number(info.locals[reg]), {{VariableHome::kRegister, static_cast<uint16_t>(reg)}}});
    }
  }

  Thrown raise_error(Thread& thread, std::string_view message) const override {
    return host_language(thread).inspector().raise_error(thread, message);
  }

 private:
  static const Host& host_of(const Code& code) { return *ModuleInstance::of(code).home.host; }

  // Nothing if the call is to the host, whose values are not yet converted.
  static std::optional<ValueType> type_of_result(const Code& code, uint32_t call, uint32_t reg) {
    Instruction instruction = code.at(call);
    if (instruction.opcode != Opcode::WasmCall || code.constants()[instruction.x].is_nil()) return std::nullopt;
    uint32_t end = instruction.a;
    for (ValueType type : static_cast<const Signature*>(code.constants()[instruction.x].as_pointer())->results)
      if (end += registers_for(type); reg < end) return type;
    return std::nullopt;
  }

  static Value show_bits(Frame& frame, ValueType type, Value bits, Value high_bits) {
    Thread& thread = frame.thread();
    const Home& home = ModuleInstance::of(*frame.code()).home;
    if (type == ValueType::V128)
      return thread.runtime->string(fmt::format("{:#018x}{:016x}", high_bits.payload(), bits.payload()));
    if (type == ValueType::FuncRef) return home.from_wasm(thread, bits, type).value();
    return home.host->from_wasm(thread, bits, is_reference(type) ? ValueType::ExternRef : type);
  }

  // Only numbers can be written, since converting anything else may run a script.
  static bool write_bits(Frame& frame, uint32_t reg, ValueType type, Value value) {
    if (!is_number(type) || (!value.is_number() && !value.is_bigint())) return false;
    Catcher catcher(frame.thread());
    Result<Value> bits = host_of(*frame.code()).to_wasm(frame.thread(), value, type);
    bits.threw() ? void(catcher.recover()) : frame.write(reg, bits.value());
    return !bits.threw();
  }
};

constexpr WasmProtocol kProtocol;
constexpr WasmInspector kInspector;

struct MainRealm : Realm {
  void visit_roots(gc::RootVisitor&) const {}
};

}  // namespace

constexpr Language kLanguage;

const Protocol& Language::protocol() const { return kProtocol; }
const Inspector& Language::inspector() const { return kInspector; }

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
