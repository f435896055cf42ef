// The `arguments` object. In sloppy code its elements and the parameters are the same variables. Such a mapped object
// is slow, so it is made only where a script could tell it from a plain copy.
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/arguments.h"

namespace weft::js::compiler {
namespace {

// Nil if a script has replaced it.
Value builtin_method(Thread& thread, Value holder, std::string_view name, const IntrinsicId& id) {
  Value method = as_instance(holder)->find_own(PropertyKey::from_utf8(thread, name)).value;
  js::Function* function = as<js::Function>(method);
  return function && function->native() && function->native()->intrinsic == &id ? method : Value::nil();
}

}  // namespace

Generator::Mapping Generator::choose_mapping() const {
  if (!body_.arguments || is_strict_ || !body_.has_plain_parameters || body_.parameters.empty()) return Mapping::Never;
  // A debugger may do anything with it.
  if (body_.arguments_use == Use::Any || compilation_.unit->keeps_scopes) return Mapping::AtEntry;
  if (body_.arguments_use == Use::Length) return Mapping::Never;
  for (Node& parameter : body_.parameters) {
    const Variable& variable = *parameter.as<Identifier>().variable;
    if (variable.is_assigned || variable.is_captured) return Mapping::AtEntry;
  }
  return body_.arguments_use == Use::Properties ? Mapping::Never : Mapping::WhenLent;
}

void Generator::load_arguments() {
  bool has_callee = !is_strict_ && body_.has_plain_parameters;
  VarargsAs form = has_callee ? VarargsAs::SloppyArguments : VarargsAs::StrictArguments;
  emit(Opcode::JsCollectVarargs, body_.arguments->index, static_cast<uint32_t>(form));
  body_.arguments->is_initialized = true;
  int32_t number = 0;
  for (Node& parameter : body_.has_plain_parameters ? body_.parameters : List<Node>{}) {
    emit(Opcode::JsLoadVararg, parameter.as<Identifier>().variable->index, 0, 0, number++);
  }
}

void Generator::map_arguments() {
  Temporaries temporaries(*this);
  Reg base = allocate();
  read(*body_.arguments, base);
  for (Node& parameter : body_.parameters) move(allocate(), parameter.as<Identifier>().variable->index);
  finish_operation(Operation::MapArguments, base);
  write(*body_.arguments, base);
}

// `f.apply(x, arguments)` and `slice.call(arguments)` only read the object, if those names mean the built-in functions.
// For any other callee it is mapped now. Nothing has changed it or the parameters yet, so that is as good as at entry.
void Generator::map_arguments_if_kept(Call& node, Reg base) {
  if (mapping_ != Mapping::WhenLent) return;
  Identifier* lent = node.lent_list();
  if (lent == nullptr || lent->variable != body_.arguments) return;
  auto method = [&](Intrinsic holder, std::string_view name, const IntrinsicId& id) {
    return builtin_method(thread_, compilation_.realm[holder], name, id);
  };
  Label may_keep, only_reads;
  if (lent == node.arguments.first) {
    jump_on_equal(false, base, method(Intrinsic::FunctionPrototype, "call", intrinsic_id::kFunctionCall), may_keep);
    jump_on_equal(true, base + kHeaderSlots, method(Intrinsic::ArrayPrototype, "slice", intrinsic_id::kArraySlice),
                  only_reads);
  } else {
    jump_on_equal(true, base, method(Intrinsic::FunctionPrototype, "apply", intrinsic_id::kFunctionApply), only_reads);
  }
  bind(may_keep);
  map_arguments();
  bind(only_reads);
}

}  // namespace weft::js::compiler
