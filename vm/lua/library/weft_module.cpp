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

Returned backtrace(Thread& thread, Arguments) {
  constexpr uint32_t kFields = 5;
  Object* frames = new_table(thread);
  int64_t count = 0;
  for (const BacktraceEntry& frame : list_frames(thread)) {
    Object* entry = new_table(thread, kFields);
    set_field(thread, *entry, "name", TRY(make_string(thread, frame.name)));
    set_field(thread, *entry, "file", TRY(make_string(thread, frame.file)));
    set_field(thread, *entry, "line", frame.line > 0 ? Value::integer(frame.line) : Value::nil());
    set_field(thread, *entry, "lang", literal(thread, frame.language));
    set_field(thread, *entry, "kind", literal(thread, frame.kind));
    TRY(set_element(thread, *frames, ++count, entry));
  }
  return Value(frames);
}

// Transparent, since stale words in a frame that is scanned conservatively would keep garbage alive.
constexpr Builtin kBuiltins[] = {
    {"weft.stats", stats}, {"weft.collect", collect, Builtin::kTransparent}, {"weft.backtrace", backtrace}};

}  // namespace

std::vector<BacktraceEntry> list_frames(Thread& thread) {
  std::vector<BacktraceEntry> entries;
  for (Thread* subject = &thread; subject; subject = subject->resumer) {
    StackWalker walker(*subject);
    for (walker.skip(subject == &thread ? 1 : 0); !walker.done(); walker.advance()) {
      const Frame& frame = walker.frame();
      const Code* code = frame.code();
      if (!code && frame.name().empty()) continue;  // The host's own.
      const weft::Language& language =
          code ? *code->description.language : thread.runtime->language_of(frame.function().value());
      entries.push_back({name_in_backtrace(frame), visible_source(code), language.name(), name_of(frame.kind()),
                         visible_line(frame)});
    }
  }
  return entries;
}

Object* open_weft_module(Thread& thread) { return new_library(thread, kBuiltins); }

}  // namespace weft::lua
