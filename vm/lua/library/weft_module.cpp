// The module `weft`.
#include "vm/bytecode/code.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"
#include "vm/stack/statistics.h"
#include "vm/stack/walker.h"

namespace weft::lua {
namespace {

Returned stats(Thread& thread, Arguments) {
  Object* groups = new_table(thread);
  for (const Statistic& statistic : gather_statistics(*thread.runtime)) {
    if (get_field(thread, *groups, statistic.group).is_nil()) {
      set_field(thread, *groups, statistic.group, new_table(thread));
    }
    set_field(thread, *get_field(thread, *groups, statistic.group).as_object(), statistic.key, statistic.number);
  }
  return Value(groups);
}

Returned collect(Thread& thread, Arguments) {
  thread.runtime->collect(thread, gc::Collection::Full);
  return Returned::none();
}

// Names come from definitions, so they do not depend on how a function was called.
std::string_view name_in_backtrace(const Frame& frame) {
  if (!frame.name().empty()) return frame.name();
  return frame.code()->description.first_line == 0 ? "main chunk" : "?";
}

Result<Value> describe_frame(Thread& thread, const Frame& frame) {
  constexpr uint32_t kFields = 5;
  Object* entry = new_table(thread, kFields);
  const Code* code = frame.code();
  const Language& language = code ? *code->description.language : thread.runtime->language_of(frame.function());
  set_field(thread, *entry, "name", TRY(make_string(thread, name_in_backtrace(frame))));
  set_field(thread, *entry, "file", TRY(make_string(thread, visible_source(code))));
  set_field(thread, *entry, "line", visible_line(frame) > 0 ? Value::integer(visible_line(frame)) : Value::nil());
  set_field(thread, *entry, "lang", literal(thread, language.name()));
  set_field(thread, *entry, "kind", literal(thread, name_of(frame.kind())));
  return Value(entry);
}

Returned backtrace(Thread& thread, Arguments) {
  Object* frames = new_table(thread);
  int64_t count = 0;
  for (Thread* subject = &thread; subject; subject = subject->resumer) {
    StackWalker walker(*subject);
    for (walker.skip(subject == &thread ? 1 : 0); !walker.done(); walker.advance()) {
      const Frame& frame = walker.frame();
      bool is_host = !frame.code() && frame.name().empty();
      if (!is_host) TRY(set_element(thread, *frames, ++count, TRY(describe_frame(thread, frame))));
    }
  }
  return Value(frames);
}

// Transparent, since stale words in a frame that is scanned conservatively would keep garbage alive.
constexpr Builtin kBuiltins[] = {
    {"weft.stats", stats}, {"weft.collect", collect, Builtin::kTransparent}, {"weft.backtrace", backtrace}};

}  // namespace

Object* open_weft_module(Thread& thread) { return new_library(thread, kBuiltins); }

}  // namespace weft::lua
