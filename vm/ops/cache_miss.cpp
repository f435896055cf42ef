#include "vm/ops/cache_miss.h"

#include <algorithm>

namespace weft::ops {
namespace {

// Disarms a Code's property caches. It keeps their shapes, which are the optimizer's profile.
class CodeCaches final : public Dependent {
 public:
  explicit CodeCaches(Code& code) : code_(code) {}

  void invalidate() override {
    for (FeedbackLayout::Group group : {code_.feedback_layout.loads, code_.feedback_layout.stores}) {
      for (PropertyCache& cache : code_.feedback_group<PropertyCache>(group)) {
        cache.first = {};
        for (PropertyCase& known : std::span(cache.cases, cache.case_count)) known.usable = false;
      }
    }
  }

 private:
  Code& code_;
};

}  // namespace

PropertyCase* CacheMiss::add_case() {
  runtime_.heap.will_change(*code_.owner);
  std::span cases(cache_.cases, cache_.case_count);
  auto retired =
      std::ranges::find_if(cases, [](const PropertyCase& known) { return known.shape->has(Shape::kRetired); });
  if (retired != cases.end()) {
    cache_.first = {};
    return &(*retired = {.shape = object_.shape});
  }
  if (cases.size() == PropertyCache::kMaxCases) {
    cache_.megamorphic = true;
    return nullptr;
  }
  code_.charge.add(runtime_.heap, sizeof(PropertyCase), gc::Account::Code);
  auto* grown = new PropertyCase[cases.size() + 1];
  std::ranges::copy(cases, grown);
  delete[] std::exchange(cache_.cases, grown);
  return &(grown[cache_.case_count++] = {.shape = object_.shape});
}

const DependentRef& CacheMiss::dependent() {
  if (cache_.megamorphic) {
    runtime_.depend_on(*code_.owner, runtime_.shared_cache);  // Nothing else may keep the name alive.
    return runtime_.shared_cache;
  }
  if (!code_.cache_dependent) code_.cache_dependent = std::make_shared<CodeCaches>(code_);
  return code_.cache_dependent;
}

int32_t CacheMiss::offset_of(const Shape& shape, int32_t slot) {
  if (slot == Shape::kNoSlot) return 0;
  int32_t in_overflow = slot - shape.inline_capacity;
  return in_overflow < 0 ? static_cast<int32_t>(Object::bytes_for(slot))
                         : -static_cast<int32_t>(Annex::offset_of(in_overflow));
}

}  // namespace weft::ops
