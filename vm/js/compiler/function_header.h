// What is known of a function without its syntax tree. It is enough to parse the function again.
#pragma once

#include "vm/js/compiler/atoms.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {

enum class Form : uint8_t {
  Plain,
  Arrow,
  Method,
  Getter,
  Setter,
  BaseConstructor,
  DerivedConstructor,
  Initializer,  // Of a class's fields and static blocks.
  StaticBlock,
  Script,
  Eval,
  Module,
};

struct FunctionHeader {
  bool is_class_constructor() const { return form == Form::BaseConstructor || form == Form::DerivedConstructor; }
  bool is_constructor() const { return is_class_constructor() || (form == Form::Plain && !is_resumable()); }
  bool is_resumable() const { return is_async || is_generator; }
  bool has_home_object() const {
    return is_one_of(form, Form::Method, Form::Getter, Form::Setter, Form::BaseConstructor, Form::DerivedConstructor,
                     Form::Initializer, Form::StaticBlock);
  }
  bool is_program() const { return is_one_of(form, Form::Script, Form::Eval, Form::Module); }

  Form form = Form::Plain;
  bool is_async = false, is_generator = false, is_strict = false;
  bool is_expression = false;  // A function expression, whose name is bound inside it.
  bool allows_in = true;       // Whether `in` is an operator in the body of an arrow without braces.
  bool has_eval = false;       // It, or a function inside it, has a direct `eval`.
  uint16_t length = 0;
  uint32_t begin = 0, parameters_begin = 0, end = 0;
  Atom* name = nullptr;
};

}  // namespace weft::js::compiler
