// A host's lua_Alloc, as the sponsor of a heap. Cells must lie in the heap's own aligned segments, so they cannot come
// from the allocator. Instead it is asked for blocks that add up to the heap's size, and these are never touched.
#pragma once

#include <vector>

#include "gc/sponsor.h"
#include "vm/lua/api/declarations.h"

namespace weft::lua::api {

class Allocator final : public gc::Sponsor {
 public:
  Allocator() = default;
  Allocator(const Allocator&) = delete;
  Allocator& operator=(const Allocator&) = delete;
  ~Allocator() { cover(0); }

  size_t cover(size_t bytes) override;
  void cover_exactly(size_t bytes);

  lua_Alloc function = reallocate;
  void* data = nullptr;

 private:
  struct Block {
    void* address;
    size_t size;
  };

  static void* reallocate(void* data, void* block, size_t old_size, size_t size);
  bool add_block(size_t size);
  void shrink_to(size_t bytes);

  std::vector<Block> blocks_;
  size_t covered_ = 0;
};

}  // namespace weft::lua::api
