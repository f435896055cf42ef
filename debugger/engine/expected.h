// The answer to a user's request, or why there is none.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace weft::debugger {

struct Refusal {
  std::string reason;
};

template <class T>
class [[nodiscard]] Expected {
 public:
  Expected(T value) : value_(std::move(value)) {}
  Expected(Refusal refusal) : refusal_(std::move(refusal)) {}

  const std::optional<Refusal>& refusal() const { return refusal_; }
  T& value() { return value_; }

 private:
  T value_{};
  std::optional<Refusal> refusal_;
};

}  // namespace weft::debugger

// Gives the value, or returns the refusal.
#define EXPECT(expression)                                              \
  ({                                                                    \
    auto weft_expected = (expression);                                  \
    if (const auto& refusal = weft_expected.refusal()) return *refusal; \
    std::move(weft_expected.value());                                   \
  })
