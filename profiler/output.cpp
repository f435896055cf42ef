#include "profiler/output.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "profiler/text.h"

namespace weft::profiler {

std::unique_ptr<Output> Output::open(const std::string& path, std::string& error, std::optional<int> descriptor) {
  errno = EINVAL;
  std::FILE* file = descriptor ? fdopen(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), "w") : nullptr;
  if (!descriptor && path.find('\0') == std::string::npos) file = std::fopen(path.c_str(), "we");
  if (file != nullptr) return std::make_unique<Output>(file, path);
  error = fmt::format("cannot write {}: {}", printable(path), std::strerror(errno));
  return nullptr;
}

std::unique_ptr<Output> Output::standard_error() { return std::make_unique<Output>(stderr, "standard error"); }

std::unique_ptr<Output> Output::scratch() const {
  std::FILE* file = std::tmpfile();
  return file != nullptr ? std::make_unique<Output>(file, path_) : nullptr;
}

Output::~Output() {
  if (file_ != stderr) std::fclose(file_);
}

void Output::write(std::string_view bytes) {
  size_ += bytes.size();
  if (!has_failed() && fwrite_unlocked(bytes.data(), 1, bytes.size(), file_) != bytes.size()) error_ = errno;
}

void Output::append(Output& scratch) {
  if (!scratch.finish().empty() && !has_failed()) error_ = scratch.error_;
  std::rewind(scratch.file_);
  char buffer[1 << 14];
  while (size_t count = has_failed() ? 0 : std::fread(buffer, 1, sizeof buffer, scratch.file_)) write({buffer, count});
}

std::string Output::finish() {
  if (!has_failed() && std::fflush(file_) != 0) error_ = errno;
  return has_failed() ? fmt::format("cannot write {}: {}", printable(path_), std::strerror(error_)) : "";
}

int Output::terminal_width() const {
  winsize size{};
  return ioctl(fileno(file_), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace weft::profiler
