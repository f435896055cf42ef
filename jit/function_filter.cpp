#include "jit/function_filter.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "vm/bytecode/source_text.h"

namespace weft::jit {
namespace {

[[noreturn]] void fail(const char* action, const char* path) {
  std::fprintf(stderr, "weft: cannot %s the list of functions %s: %s\n", action, path, std::strerror(errno));
  std::exit(EXIT_FAILURE);
}

std::FILE* open_list(const char* path, const char* mode) {
  std::FILE* file = std::fopen(path, mode);
  if (file == nullptr) fail("open", path);
  return file;
}

std::string line_for(const CodeDescription& function) {
  return fmt::format("{}:{} {}", printable(function.source->display_name), function.first_line,
                     function.name.empty() ? "(no name)" : printable(function.name));
}

}  // namespace

FunctionFilter::FunctionFilter(const Options& options) : options_(options) {
  if (options.compiled_list) std::fclose(open_list(options.compiled_list, "we"));
  if (!options.compile_only) return;
  std::FILE* file = open_list(options.compile_only, "re");
  std::string line;
  for (int byte = 0; byte != EOF;) {
    for (line.clear(); (byte = std::getc(file)) != EOF && byte != '\n';) line += static_cast<char>(byte);
    allowed_.insert(line);
  }
  std::fclose(file);
}

bool FunctionFilter::admit(const Code& code) {
  return (!options_.compile_only && !options_.compiled_list) || admit_line(line_for(code.description));
}

bool FunctionFilter::admit_line(const std::string& line) {
  if (options_.compile_only && !allowed_.contains(line)) return false;
  if (options_.compiled_list && listed_.insert(line).second) {
    // It is on disk before the code can run, and crash.
    std::FILE* file = open_list(options_.compiled_list, "ae");
    std::fprintf(file, "%s\n", line.c_str());
    if (std::fclose(file) != 0) fail("write", options_.compiled_list);
  }
  return true;
}

}  // namespace weft::jit
