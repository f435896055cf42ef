#include "vm/js/execution/globals.h"

#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/stack_trace.h"

namespace weft::js {

Box* Globals::find(String* name) const {
  auto known = declarations_.find(name);
  return known != declarations_.end() ? known->second.box : nullptr;
}

std::vector<String*> Globals::names() const {
  std::vector<String*> all;
  all.reserve(declarations_.size());
  for (const auto& [name, declaration] : declarations_) all.push_back(name);
  return all;
}

void Globals::declare(Thread& thread, String* name, bool is_constant) {
  declarations_[name] = {Box::create(*thread.runtime, Value::nil()), is_constant};
  new_declaration.fire();
}

void Globals::visit_roots(gc::RootVisitor& visitor) {
  for (const auto& [name, declaration] : declarations_) {
    visitor.root(name);
    visitor.root(declaration.box);
  }
}

constinit const Native kIsGlobalDeclared("", [](Thread& thread, Arguments arguments) -> Result<Value> {
  String* name = arguments.receiver().as_string();
  return Value::boolean(Globals::of(thread).find(name) ||
                        TRY(has_property(thread, Realm::of(thread).global, PropertyKey::from_name(name))));
});

Thrown throw_uninitialized(Thread& thread, std::string_view name) {
  if (name != kThisName)
    return throw_reference_error(thread, "Cannot access '" + std::string(name) + "' before initialization");
  return throw_reference_error(thread, kSuperWasNotCalled);
}

Thrown throw_not_defined(Thread& thread, String* name) {
  return throw_reference_error(thread, to_utf8(thread, name) + " is not defined");
}

}  // namespace weft::js
