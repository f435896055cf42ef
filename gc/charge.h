// Memory that is not in the heap, but that a script can make grow: bytecode, machine code, a buffer that a built-in is
// filling. Its owner holds a Charge, and the memory then counts towards the collector's triggers and the heap's limit
// until that Charge dies. A Charge may outlive the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace weft::gc {

class Heap;

// Code has its own account because its size depends on the tier, and the memory use that a script is told should not.
enum class Account : uint8_t { Data, Code };

class Charge {
 public:
  Charge() = default;
  Charge(Charge&& other) noexcept : balance_(std::move(other.balance_)), bytes_(std::exchange(other.bytes_, 0)) {}
  ~Charge() { clear(); }

  // For memory that is taken already. If that passes the limit, the script gets its error at a later poll.
  void add(Heap& heap, size_t bytes, Account account = Account::Data);
  // For a buffer that is about to grow to this size. False, with no change, if it could not fit.
  [[nodiscard]] bool grow_to(Heap& heap, size_t bytes);
  void remove(size_t bytes) {  // Some of what was added.
    bytes_ -= bytes;
    *balance_ -= bytes;
  }
  bool is_empty() const { return bytes_ == 0; }
  void clear() {
    if (bytes_ != 0) *balance_ -= std::exchange(bytes_, 0);
  }

 private:
  std::shared_ptr<size_t> balance_;
  size_t bytes_ = 0;
};

}  // namespace weft::gc
