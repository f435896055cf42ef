// A weft_error, with the texts that it points at.
#pragma once

#include <string>
#include <utility>

#include "vm/embed/api/weft.h"

namespace weft::embed {

class Failure {
 public:
  Failure() { set(WEFT_ERROR_NONE, "no error"); }
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;

  static Failure& without_runtime() {
    static thread_local Failure failure;
    return failure;
  }

  weft_error& set(weft_error_kind kind, std::string message, std::string traceback = {}) {
    message_ = std::move(message);
    traceback_ = std::move(traceback);
    return error_ = {.kind = kind, .message = message_.c_str(), .traceback = traceback_.c_str()};
  }
  const weft_error& error() const { return error_; }

 private:
  std::string message_, traceback_;
  weft_error error_;
};

}  // namespace weft::embed
