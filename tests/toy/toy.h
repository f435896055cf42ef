// Toy is the proof that a language needs no edit to weft, and the example to start a new one from.
//
//   (define (sum n)            ; A global function. Its value is that of its last form.
//     (let total 0)            ; A local variable, until the end of the body that it is in.
//     (while (< 0 n)           ; Only nil is false.
//       (set total (+ total n))
//       (set n (- n 1)))
//     total)
//   (print (if (< 50 (sum 10)) "large" "small"))
//
// It uses only the common instructions, so even `+` is a call of a built-in.
#pragma once

#include <string>
#include <vector>

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/runtime.h"

namespace weft::toy {

// reader.cpp
struct Form {
  enum class Kind : uint8_t { Name, Integer, Text, List };

  Kind kind = Kind::List;
  int line = 1, last_line = 1;
  std::string text = {};
  int64_t integer = 0;
  std::vector<Form> items = {};
};

Form read_forms(const Source& source, std::string& error);  // All of them, as one list.

// compiler.cpp. The text becomes a function that captures the variables with these names.
Inspector::Compiled compile(Thread& thread, const std::shared_ptr<const Source>& source,
                            const std::vector<std::string>& captures = {});

// language.cpp
struct Realm : weft::Realm {
  static Realm& of(Thread& thread);
  void visit_roots(gc::RootVisitor& visitor) const { visitor.root(globals); }

  Object* globals = nullptr;
};

void install(Runtime& runtime);
Thrown raise_error(Thread& thread, std::string_view message);  // With the place of the innermost script.

// library.cpp
void add_builtins(Runtime& runtime, Object& globals);
bool is_builtin(const Executable& executable);

}  // namespace weft::toy
