#include "vm/lua/api/allocator.h"

#include <algorithm>
#include <cstdlib>

namespace weft::lua::api {

void* Allocator::reallocate(void* /*data*/, void* block, size_t /*old_size*/, size_t size) {
  if (size != 0) return std::realloc(block, size);
  std::free(block);
  return nullptr;
}

bool Allocator::add_block(size_t size) {
  void* address = function(data, nullptr, LUA_TNIL, size);
  if (address == nullptr) return false;
  blocks_.push_back({address, size});
  covered_ += size;
  return true;
}

// A block is freed rather than made smaller, which might copy it.
void Allocator::shrink_to(size_t bytes) {
  for (; covered_ > bytes; blocks_.pop_back()) {
    function(data, blocks_.back().address, blocks_.back().size, 0);
    covered_ -= blocks_.back().size;
  }
}

void Allocator::cover_exactly(size_t bytes) {
  shrink_to(bytes);
  if (covered_ < bytes) add_block(bytes - covered_);
}

size_t Allocator::cover(size_t bytes) {
  constexpr size_t kLeastBlock = 1024, kPartsOfWhole = 16;
  shrink_to(bytes);
  // Asking for a little extra keeps the blocks few. After a refusal, ever smaller blocks find what is left.
  for (size_t size = std::max({bytes - covered_, covered_ / kPartsOfWhole, kLeastBlock});
       covered_ < bytes && size >= kLeastBlock;) {
    if (!add_block(size)) size /= 2;
  }
  return covered_;
}

}  // namespace weft::lua::api
