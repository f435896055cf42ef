// A file that a tool writes. It is opened before the work begins, and a failure to write never stops the program.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace weft::profiler {

class Output {
 public:
  // Null if it cannot be opened, and `error` then says why. With a descriptor it writes there, and the path is only a
  // name.
  static std::unique_ptr<Output> open(const std::string& path, std::string& error, std::optional<int> descriptor = {});
  static std::unique_ptr<Output> standard_error();
  std::unique_ptr<Output> scratch() const;  // An unnamed file whose errors name this one's path. May be null.

  Output(std::FILE* file, std::string path) : file_(file), path_(std::move(path)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view bytes);
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    write(fmt::format(format, std::forward<Values>(values)...));
  }
  void append(Output& scratch);
  std::string finish();  // An error's text if any write failed, or nothing.

  const std::string& path() const { return path_; }
  size_t size() const { return size_; }
  bool has_failed() const { return error_ != 0; }
  int terminal_width() const;  // 0 if it is no terminal.

 private:
  std::FILE* file_;
  std::string path_;
  size_t size_ = 0;
  int error_ = 0;  // The first failure's errno.
};

}  // namespace weft::profiler
