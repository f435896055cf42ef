#include "vm/node/program.h"

#include <unistd.h>

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/operations.h"
#include "vm/node/host.h"
#include "vm/support/files.h"

namespace weft::js::node {

Result<void> load_first_modules(Thread& thread) {
  Host& host = Host::of(thread);
  Loader& loader = host.loader;
  for (const std::string& name : host.options.values_of("--require")) {
    loader.is_preloading = true;
    Result<Value> exports = loader.require(thread, "", name);
    loader.is_preloading = false;
    if (exports.threw()) return Thrown{};
  }
  for (const std::string& name : host.options.values_of("--import"))
    TRY(host.wait_for(thread, *TRY(run_module(thread, *TRY(loader.import(thread, "", name, ""))))));
  return {};
}

Result<void> run_main_file(Thread& thread, std::string path, std::optional<Format> format) {
  Loader& loader = Host::of(thread).loader;
  bool only_checks = Host::of(thread).options.has("--check");
  // A module that was loaded first has changed how others are found or run.
  if (Object* patched = loader.common_js.patched_class; patched && !only_checks) {
    TRY(invoke(thread, patched, PropertyKey::from_utf8(thread, "runMain"), {from_utf8(thread, path)}));
    return {};
  }
  if (access(path.c_str(), F_OK) != 0 || is_directory(path))
    path = TRY(Resolver(thread, Condition::Require).resolve("", path));
  if (!only_checks) return loader.run_main(thread, path, format);
  return loader.check_syntax(thread, TRY(Loader::read_source(thread, path)), format);
}

Dialect dialect_of_text(Thread& thread, const SourceRef& source) {
  auto is_valid = [&](Dialect dialect) {
    auto succeeds = [&](auto parse) {
      return !attempt(thread, [&]() -> Result<Value> {
                TRY(parse());
                return Value::undefined();
              }).is_abrupt;
    };
    return succeeds([&] { return check_script(thread, *source, dialect); }) ||
           succeeds([&] { return parse_module(thread, source, dialect); });
  };
  // Each way to write a type needs one of these, so the shortest programs are not parsed twice.
  bool may_have_types =
      source->text.find_first_of(":<!={") != std::string::npos || source->text.find(" as ") != std::string::npos;
  return may_have_types && !is_valid(Dialect::JavaScript) && is_valid(Dialect::TypeScript) ? Dialect::TypeScript
                                                                                           : Dialect::JavaScript;
}

void define_modules_as_globals(Thread& thread, std::string_view text) {
  static constexpr Native kSettle("", [](Thread& thread, Arguments arguments) -> Result<Value> {
    std::string_view name = arguments.callee().state(0).as_string()->view();
    Value value = arguments.size() > 0 ? arguments[0] : TRY(Host::of(thread).loader.core.require(thread, name));
    TRY(define_own_property(thread, Realm::of(thread).global, PropertyKey::from_utf8(thread, name),
                            {.value = value, .writable = true}));
    return value;
  });
  Object& global = *Realm::of(thread).global;
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz_0123456789";
  for (size_t begin = 0; (begin = text.find_first_of(kLetters, begin)) != text.npos;) {
    std::string_view word = text.substr(begin, text.find_first_not_of(kLetters, begin) - begin);
    begin += word.size();
    if (!CoreModules::is_public(word)) continue;
    // The module `crypto` takes the place of the global of that name.
    if (StoredProperty known = global.find_own(PropertyKey::from_utf8(thread, word));
        known && !known.value.is_accessor())
      continue;
    Function* settle = Function::create(thread, kSettle, {make_string(thread, word)});
    define_value(thread, global, word, Accessor::create(thread, settle, settle), kHidden | kAccessor);
  }
}

}  // namespace weft::js::node
