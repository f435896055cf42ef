#include "jit/function_filter.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "vm/bytecode/source_text.h"

namespace weft::jit {
namespace {

std::string failure(const char* action, const char* path) {
  return fmt::format("cannot {} the list of functions {}: {}", action, path, std::strerror(errno));
}

std::string write_list(const char* path, const char* mode, const std::string& text) {
  std::FILE* file = std::fopen(path, mode);
  if (file == nullptr) return failure("open", path);
  std::fputs(text.c_str(), file);
  return std::fclose(file) != 0 ? failure("write", path) : "";
}

std::string line_for(const CodeDescription& function) {
  return fmt::format("{}:{} {}", printable(function.source->display_name), function.first_line,
                     function.name.empty() ? "(no name)" : printable(function.name));
}

}  // namespace

std::string FunctionFilter::open(const Options& options) {
  if (options.compile_only != nullptr) {
    std::FILE* file = std::fopen(options.compile_only, "re");
    if (file == nullptr) return failure("open", options.compile_only);
    auto& allowed = allowed_.emplace();
    std::string line;
    for (int byte = 0; byte != EOF;) {
      for (line.clear(); (byte = std::getc(file)) != EOF && byte != '\n';) line += static_cast<char>(byte);
      allowed.insert(line);
    }
    std::fclose(file);
  }
  list_path_ = options.compiled_list;
  return list_path_ != nullptr ? write_list(list_path_, "we", "") : "";
}

std::string FunctionFilter::error() {
  std::lock_guard lock(mutex_);
  return error_;
}

bool FunctionFilter::admit(const Code& code) {
  return (!allowed_ && list_path_ == nullptr) || admit_line(line_for(code.description));
}

bool FunctionFilter::admit(const Routine& routine) { return admit_line(fmt::format("({}s)", routine.name)); }

bool FunctionFilter::admit_line(const std::string& line) {
  if (allowed_ && !allowed_->contains(line)) return false;
  if (list_path_ == nullptr) return true;
  std::lock_guard lock(mutex_);
  // The line is written before the code can run, in case that code crashes.
  if (error_.empty() && listed_.insert(line).second) error_ = write_list(list_path_, "ae", line + '\n');
  return true;
}

}  // namespace weft::jit
