// The functions that stand between WebAssembly and its host. Since they are bytecode, every tier runs them, and the
// optimizer inlines them with what they call.
#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/builder.h"
#include "vm/bytecode/dump.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/script_frame.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/instructions/rare_steps.h"

namespace weft::wasm {
namespace {

enum class Direction : bool { FromHost, ToHost };

class AdapterBuilder {
 public:
  AdapterBuilder(ModuleInstance& instance, FunctionInfo::Role role, uint32_t index)
      : host_(instance.home.host->traits),
        signature_(*instance.module().functions[index].signature),
        is_export_(role == FunctionInfo::Role::Export) {
    CodeDescription& description = builder_.description = describe_function(instance, role, index);
    description.name = fmt::format("({} {})", is_export_ ? "export" : "import", description.name);
    description.source = instance.lines->whole;
    description.first_line = description.last_line = 1;
    if (is_export_)
      description.parameter_count = static_cast<uint16_t>(signature_.parameters.size() + host_.has_receivers);
    description.padding = host_.nothing.tag();
    base_ = description.parameter_count;
    spare_ = base_ + kHeaderSlots + 1 +
             static_cast<uint32_t>(std::max(signature_.parameters.size(), signature_.results.size()));
    description.frame_size = static_cast<uint16_t>(spare_ + 2);
    emit(Opcode::Enter, description.parameter_count, static_cast<uint32_t>(description.padding));
  }

  Code& build(Thread& thread, Value callee) {
    if (!refuses(signature_.parameters) && !refuses(signature_.results)) {
      call(callee);
      give_results();
    }
    return finish_code(thread, builder_);
  }

 private:
  void emit(Opcode opcode, size_t a = 0, size_t b = 0, size_t c = 0, uint32_t x = 0) {
    builder_.emit({opcode, false, static_cast<uint16_t>(a), static_cast<uint16_t>(b), static_cast<uint16_t>(c),
                   static_cast<int32_t>(x)},
                  1);
  }
  void load(size_t to, Value value) { emit(Opcode::LoadConstant, to, 0, 0, builder_.constant(value)); }
  void take_step(RareStep step, size_t first, size_t count, size_t results) {
    emit(Opcode::WasmRareStep, first, count, results, static_cast<uint32_t>(step));
  }

  void convert(Direction direction, ValueType type, size_t to, size_t from) {
    if (is_number(type) && (type != ValueType::I64 || host_.has_wide_integers))
      return emit(direction == Direction::FromHost ? Opcode::WasmFromHost : Opcode::WasmToHost, to, from,
                  static_cast<size_t>(type));
    emit(Opcode::Move, spare_, from);
    emit(Opcode::WasmConstant, spare_ + 1, static_cast<size_t>(ValueType::I32), 0, static_cast<uint32_t>(type));
    take_step(direction == Direction::FromHost ? RareStep::FromHost : RareStep::ToHost, spare_, 2, 1);
    emit(Opcode::Move, to, spare_);
  }

  // If a type cannot cross, this emits a conversion of it, which raises the error. The adapter then needs nothing more.
  bool refuses(Types types) {
    auto unfit = std::ranges::find_if_not(types, can_cross);
    if (unfit == types.end()) return false;
    emit(Opcode::LoadNil, base_, 1);
    convert(Direction::ToHost, *unfit, base_, base_);
    emit(Opcode::WasmTrap);
    return true;
  }

  void call(Value callee) {
    size_t skipped = is_export_ && host_.has_receivers, added = !is_export_ && host_.has_receivers,
           count = signature_.parameters.size();
    for (size_t i = 0; i < count; i++)
      convert(is_export_ ? Direction::FromHost : Direction::ToHost, signature_.parameters[i],
              base_ + kHeaderSlots + added + i, skipped + i);
    if (added != 0) load(base_ + kHeaderSlots, host_.nothing);
    load(base_, callee);
    emit(Opcode::WasmCall, base_, added + count, added != 0 ? 1 : signature_.results.size(),
         builder_.constant(is_export_ ? Value::pointer(&signature_) : Value::nil()));
  }

  void give_results() {
    size_t count = signature_.results.size();
    if (!is_export_ && host_.has_receivers && count > 1) take_step(RareStep::UnpackResults, base_, 1, count);
    for (size_t i = 0; i < count; i++)
      convert(is_export_ ? Direction::ToHost : Direction::FromHost, signature_.results[i], base_ + i, base_ + i);
    if (is_export_ && host_.has_receivers && count != 1) {
      count == 0 ? load(base_, host_.nothing) : take_step(RareStep::PackResults, base_, count, 1);
      count = 1;
    }
    count == 0   ? emit(Opcode::ReturnNone)
    : count == 1 ? emit(Opcode::Return, base_)
                 : emit(Opcode::ReturnMany, base_, count);
  }

  const Host::Traits& host_;
  const Signature& signature_;
  const bool is_export_;
  CodeBuilder builder_;
  uint32_t base_, spare_;  // Where the call is made, and two registers above all that it uses.
};

}  // namespace

Code& finish_code(Thread& thread, CodeBuilder& builder) {
  Code& code = *builder.finish(*thread.runtime, enter_interpreter);
  code.closures_made = 1;
  if (thread.runtime->options.dump_bytecode) std::fputs(dump_bytecode(code).c_str(), stderr);
  return code;
}

Function* adapt_import(Thread& thread, ModuleInstance& instance, const Import& import, Value callee) {
  Code& code = AdapterBuilder(instance, FunctionInfo::Role::Import, import.index).build(thread, callee);
  auto& info = static_cast<FunctionInfo&>(*code.description.language_data);
  for (ValueType type : info.signature->parameters) append_registers(info.locals, type);
  info.has_vectors = std::ranges::count(info.locals, ValueType::V128) > 0;
  return Function::create(*thread.runtime, &code, 0);
}

Value adapt_export(Thread& thread, Function& function) {
  ModuleInstance& instance = ModuleInstance::of(code_of(function));
  const FunctionInfo& info = FunctionInfo::of(code_of(function));
  Value& exported = instance.exported_functions[info.index];
  if (exported.is_nil()) {
    Code& adapter = AdapterBuilder(instance, FunctionInfo::Role::Export, info.index).build(thread, &function);
    exported = instance.home.host->create_function(thread, adapter, info.index, info.signature->parameters.size());
  }
  return exported;
}

}  // namespace weft::wasm
