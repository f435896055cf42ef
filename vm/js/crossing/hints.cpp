// Hints for errors that a caller in another language has probably caused by a common mistake.
#include "vm/js/crossing/crossing.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

bool uses_receiver(Frame& frame) {
  const Code* code = frame.code();
  if (code == nullptr) return frame.name().find(".prototype.") != std::string_view::npos;
  if (code->description.language != &kLanguage) return false;
  const FunctionInfo& info = info_of(*code);
  return is_one_of(info.header.form, compiler::Form::Method, compiler::Form::Plain) &&
         info.unit->text_of(info.header).find("this.") != std::string_view::npos;
}

}  // namespace

std::string hint_for_caller(Thread& thread, Slip slip) {
  if (thread.first_language->next == nullptr) return {};
  StackWalker walker(thread);
  if (walker.done() || (slip == Slip::NoReceiver && !uses_receiver(walker.frame()))) return {};
  do walker.advance();
  while (!walker.done() && walker.frame().code() == nullptr);
  return walker.done() ? "" : walker.frame().code()->description.language->protocol().hint(walker.frame(), slip);
}

}  // namespace weft::js
