// WebAssembly's answers to the tools. A register holds only bits, so each is converted by its static type to a value of
// the instance's host.
#include "vm/stack/inspection/inspector.h"

#include <fmt/core.h>

#include "vm/bytecode/liveness.h"
#include "vm/stack/call.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/names.h"

namespace weft::wasm {
namespace {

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

  // A dead local is left out, since its value is gone. Under a debugger that was there from the start, all stay alive.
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

constexpr WasmInspector kInspector;

}  // namespace

const Inspector& Language::inspector() const { return kInspector; }

}  // namespace weft::wasm
