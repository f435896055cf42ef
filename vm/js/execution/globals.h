// The lexical declarations of global scripts. Each is a box that stays for good, so code that is compiled after the
// declaration holds the box as a constant. Code compiled before it finds it in the slow path of JsGetGlobal.
#pragma once

#include <unordered_map>

#include "vm/js/runtime/realm.h"

namespace weft::js {

inline constexpr std::string_view kAssignmentToConstant = "Assignment to constant variable.";
inline constexpr std::string_view kThisName = "<this>";

class Globals final : public RealmPart {
 public:
  static constexpr Id kId = Id::Globals;
  static Globals& of(Thread& thread) { return Realm::of(thread).part<Globals>(); }

  Box* find(String* name) const;  // Null if it is not declared.
  bool is_constant(String* name) const { return declarations_.at(name).is_constant; }
  std::vector<String*> names() const;
  void declare(Thread& thread, String* name, bool is_constant);
  void visit_roots(gc::RootVisitor& visitor) override;

  Watchpoint new_declaration;  // Fires at each declaration, which may hide a property of the global object.

 private:
  struct Declaration {
    Box* box;
    bool is_constant;
  };

  std::unordered_map<String*, Declaration> declarations_;
};

extern const Native kIsGlobalDeclared;  // For compiled code, which passes the name for `this`.

Thrown throw_uninitialized(Thread& thread, std::string_view name);
Thrown throw_not_defined(Thread& thread, String* name);

}  // namespace weft::js
