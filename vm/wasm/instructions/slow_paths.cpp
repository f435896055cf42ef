#include "vm/wasm/instance.h"
#include "vm/wasm/instructions/instructions.h"
#include "vm/wasm/instructions/rare_steps.h"

namespace weft::wasm {
namespace {

constexpr std::string_view kBeyondTable = "table index is out of bounds";

// An exnref is the error itself. But a host may throw nil, which is the null reference, so this stands for that error.
Value reference_to_nil() {
  static constexpr char kMark = 0;
  return Value::pointer(&kMark);
}

class StepRunner {
 public:
  explicit StepRunner(ops::Operands& operands)
      : operands_(operands),
        thread_(operands.thread),
        instance_(ModuleInstance::of(operands.code)),
        host_(*instance_.home.host),
        values_(&operands.a()) {}

  Result<void> run(RareStep step) {
    switch (step) {
      case RareStep::GetElement:
        TRY(check_table(table(1).holds(number(0), 1)));
        return give(table(1).elements[number(0)].value);
      case RareStep::SetElement: return fill(table(2), 1);
      case RareStep::FillTable: return fill(table(3), number(2));
      case RareStep::InitTable:
        return check_table(instance_.initialize_table(number(4), number(3), number(0), number(1), number(2)));
      case RareStep::DropElements: instance_.dropped_elements[number(0)] = true; return {};
      case RareStep::CopyTable:
        TRY(check_table(table(3).holds(number(0), number(2)) && table(4).holds(number(1), number(2))));
        return copy(table(3).elements, table(4).elements);
      case RareStep::GrowTable: {
        uint64_t size = table(2).size;
        return give_size(table(2).grow(thread_, number(1), values_[0]) ? size : UINT64_MAX);
      }
      case RareStep::TableSize: return give_size(table(0).size);
      case RareStep::MemorySize: return give_size(memory().pages());
      case RareStep::GrowMemory: {
        uint64_t pages = memory().pages();
        return give_size(memory().grow(thread_, number(0)) ? pages : UINT64_MAX);
      }
      case RareStep::InitMemory:
        return check_memory(instance_.initialize_memory(number(3), number(0), number(1), number(2)));
      case RareStep::DropData: instance_.dropped_data[number(0)] = true; return {};
      case RareStep::CopyMemory:
        TRY(check_memory(memory().holds(number(0), number(2)) && memory().holds(number(1), number(2))));
        return copy(memory().data, memory().data);
      case RareStep::FillMemory:
        TRY(check_memory(memory().holds(number(0), number(2))));
        std::memset(memory().data + number(0), static_cast<uint8_t>(number(1)), number(2));
        return {};
      case RareStep::GetGlobal: return give(instance_.globals[number(0)]->reference);
      case RareStep::SetGlobal: instance_.globals[number(1)]->reference = values_[0]; return {};
      case RareStep::Throw: return throw_payload(std::span(values_, operands_.number_b() - 1));
      case RareStep::MakeRef: return give(values_[0].is_nil() ? reference_to_nil() : values_[0]);
      case RareStep::ThrowRef:
        if (values_[0].is_nil()) return trap(operands_, "rethrowing null value");
        return thread_.raise(values_[0].is_identical(reference_to_nil()) ? Value::nil() : values_[0]);
      case RareStep::Rethrow: return thread_.raise(values_[0]);
      case RareStep::PassTrap:
        return host_.is_trap(thread_, values_[0]) ? host_.pass_trap_on(thread_, values_[0]) : Result<void>();
      case RareStep::HasTag: {
        Userdata* exception = host_.unwrap_exception(values_[0]);
        return give_size(exception != nullptr ? &ExceptionTag::of(*exception) == &tag(1) : tag(1).is_for_host_errors);
      }
      case RareStep::Payload: return give_payload();
      case RareStep::FromHost: return give(TRY(instance_.home.to_wasm(thread_, values_[0], type(1))));
      case RareStep::ToHost: return give(TRY(instance_.home.from_wasm(thread_, values_[0], type(1))));
      case RareStep::PackResults: return give(host_.pack_results(thread_, {values_, operands_.number_b()}));
      case RareStep::UnpackResults: break;
    }
    return host_.unpack_results(thread_, values_[0], {values_, operands_.number_c()});
  }

 private:
  uint32_t number(size_t operand) const { return static_cast<uint32_t>(values_[operand].payload()); }
  ValueType type(size_t operand) const { return static_cast<ValueType>(number(operand)); }
  Table& table(size_t operand) const { return *instance_.tables[number(operand)]; }
  ExceptionTag& tag(size_t operand) const { return *instance_.tags[number(operand)]; }
  Memory& memory() const { return *instance_.memory; }

  Result<void> give(Value value) {
    values_[0] = value;
    return {};
  }
  Result<void> give_size(uint64_t size) { return give({Tag::Integer, size}); }
  Result<void> check_table(bool fits) { return fits ? Result<void>() : trap(operands_, kBeyondTable); }
  Result<void> check_memory(bool fits) { return fits ? Result<void>() : trap(operands_, kOutOfBounds); }

  Result<void> fill(Table& filled, uint32_t count) {
    TRY(check_table(filled.holds(number(0), count)));
    std::fill_n(filled.elements + number(0), count, Table::Element::of(values_[1], filled.type));
    return {};
  }

  template <class Element>
  Result<void> copy(Element* to, const Element* from) {
    if (number(2) > 0) std::memmove(static_cast<void*>(to + number(0)), from + number(1), number(2) * sizeof(Element));
    return {};
  }

  Thrown throw_payload(std::span<const Value> payload) {
    ExceptionTag& thrown = tag(payload.size());
    if (thrown.is_for_host_errors) return thread_.raise(host_.from_wasm(thread_, payload[0], ValueType::ExternRef));
    return thread_.raise(
        host_.wrap_exception(thread_, instance_.home.context, thrown.create_exception(thread_, payload)));
  }

  Result<void> give_payload() {
    Userdata* exception = host_.unwrap_exception(values_[0]);
    if (exception == nullptr) return give(TRY(host_.to_wasm(thread_, values_[0], ValueType::ExternRef)));
    for (uint32_t i = 0; i < exception->value_count; i++) values_[i] = exception->values()[i].get();
    return {};
  }

  ops::Operands& operands_;
  Thread& thread_;
  ModuleInstance& instance_;
  const Host& host_;
  Value* values_;
};

}  // namespace

Thrown trap(ops::Operands& operands, std::string_view message) {
  return ModuleInstance::of(operands.code).home.raise(operands.thread, Failure::Trap, message);
}

}  // namespace weft::wasm

namespace weft::ops {

Outcome WasmRareStep::slow(Operands& operands) {
  return wasm::StepRunner(operands).run(static_cast<wasm::RareStep>(operands.number_x()));
}

Outcome WasmFindCallee::slow(Operands& operands) {
  const wasm::Table& table = *static_cast<const wasm::IndirectCall*>(operands.constant_x().as_pointer())->table;
  return wasm::trap(operands, operands.b().payload() >= table.size ? wasm::kBeyondTable
                                                                   : "null function or function signature mismatch");
}

Outcome WasmFromHost::slow(Operands& operands) {
  const wasm::Home& home = wasm::ModuleInstance::of(operands.code).home;
  return finish_with(operands.a(),
                     home.to_wasm(operands.thread, operands.b(), static_cast<wasm::ValueType>(operands.number_c())));
}

}  // namespace weft::ops
