// The Debug Adapter Protocol's framing: headers, an empty line, and as many bytes as Content-Length says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::debugger {

std::string frame(std::string_view body);

class Deframer {
 public:
  static constexpr size_t kMaxHeaderBytes = 1024;
  static constexpr size_t kMaxBodyBytes = size_t{16} << 20;

  explicit Deframer(size_t max_body_bytes = kMaxBodyBytes) : max_body_bytes_(max_body_bytes) {}

  void feed(std::string_view bytes) { buffer_ += bytes; }
  std::optional<std::string> next();                 // Nothing until a whole one has come, and for ever after a fault.
  std::string_view fault() const { return fault_; }  // Empty while all is well.

 private:
  bool read_headers();
  bool fail(std::string_view why);

  size_t max_body_bytes_;
  std::string buffer_;
  std::optional<size_t> body_bytes_;  // Once the headers have gone from the buffer.
  std::string_view fault_;
};

}  // namespace weft::debugger
