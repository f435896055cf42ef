#include "cli/bundle/bundle.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "cli/bundle/collector.h"
#include "cli/bundle/glob.h"
#include "cli/bundle/options.h"
#include "cli/bundle/writer.h"
#include "vm/embed/engine.h"
#include "vm/embed/runtime.h"
#include "vm/lua/library/c_modules.h"
#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

int fail(const std::string& message) {
  std::fprintf(stderr, "weft: %s\n", message.c_str());
  return EXIT_FAILURE;
}

// As when it is run: JavaScript follows a link to the script, and Lua does not.
std::string path_of_script(const CommandLine& command_line) {
  std::string path = command_line.words[command_line.script_index];
  if (command_line.language() == LanguageChoice::JavaScript) return real_path(path);
  size_t name = path.rfind('/') + 1;
  return join_path(real_path(path.substr(0, name) + '.'), path.substr(name));
}

// Gives the complaint, if there is one.
std::string include_matches(Collector& collector, const std::string& pattern, const std::string& output) {
  Matches matches = expand_glob(pattern);
  if (!matches.error.empty()) return matches.error;
  // A wide glob also matches what the same command made last time.
  if (is_bundle(output)) std::erase_if(matches.paths, [&](const auto& path) { return is_same_file(path, output); });
  if (std::ranges::none_of(matches.paths, is_file)) return fmt::format("--bundle-include={} matches no file", pattern);
  for (const std::string& path : matches.paths) collector.include(path);
  return {};
}

int collect_and_write(Thread& thread, const CommandLine& command_line) {
  Collector collector(thread, command_line, path_of_script(command_line));
  for (const std::string& pattern : command_line.bundle_includes)
    if (std::string error = include_matches(collector, pattern, command_line.bundle_output); !error.empty())
      return fail(error);
  Collection collection = collector.finish();
  for (const std::string& note : collection.notes) std::fprintf(stderr, "weft: note: %s\n", note.c_str());
  for (const std::string& error : collection.errors) fail(error);
  if (collection.lacks_modules) fail("if the program can do without a module, add --bundle-exclude=NAME");
  if (!collection.errors.empty()) return EXIT_FAILURE;
  Start start{options_to_store(command_line), collection.layout.bundled_path(collection.script)};
  std::string error = write_bundle(command_line.bundle_output, start, collection.layout);
  return error.empty() ? EXIT_SUCCESS : fail(error);
}

}  // namespace

// The runtime is there for the parsers and the resolver. It runs nothing of the program.
int make_bundle(const CommandLine& command_line) {
  const char* script = command_line.words[command_line.script_index];
  if (!is_file(script)) return fail(fmt::format("cannot bundle {}: it is not a regular file", script));
  if (std::string error = embed::Engine::get().configure({}); !error.empty()) return fail(error);
  std::unique_ptr<embed::Runtime> runtime = embed::Runtime::create();
  if (!runtime) return fail("not enough memory");
  js::node::HostOptions options{.node_options = command_line.node_options};
  options.node_options.push_back({"--preserve-symlinks", ""});  // The links are bundled too.
  options.node_options.push_back({"--no-warnings", ""});
  polyglot::Languages& languages = runtime->offer_languages({command_line.ignores_environment}, std::move(options));
  int status = EXIT_FAILURE;
  runtime->core().run([&](Thread& thread) {
    languages.need_lua(thread);
    languages.need_javascript(thread);
    status = collect_and_write(thread, command_line);
  });
  lua::api::end_process(status);
}

}  // namespace weft::cli::bundle
