// Finds the case for an access that missed its cache's first one. A cache holds up to eight cases. Past that a site is
// megamorphic, and borrows cases from a table that all share.
#pragma once

#include "vm/ops/operands.h"

namespace weft::ops {

class SharedCache final : public Dependent {
 public:
  enum Access : uint8_t { kLoad, kStore, kDefine };

  static SharedCache& of(Runtime& runtime) {
    if (!runtime.shared_cache) [[unlikely]]
      runtime.shared_cache = std::make_shared<SharedCache>();
    return static_cast<SharedCache&>(*runtime.shared_cache);
  }

  WEFT_INLINE PropertyCase& find(Access access, Shape* shape, const String* name) {
    Entry& entry = entries_[index_for(access, shape, name)];
    if (!is_about(entry, access, shape, name)) entry = {{.shape = shape}, name, generation_ + access};
    return entry.known;
  }
  // Null unless there is a usable case already.
  WEFT_INLINE const PropertyCase* peek(Access access, const Shape* shape, const String* name) const {
    const Entry& entry = entries_[index_for(access, shape, name)];
    return is_about(entry, access, shape, name) && entry.known.usable ? &entry.known : nullptr;
  }

  void invalidate() override { generation_ += kDefine + 1; }

 private:
  static constexpr unsigned kBits = 12;

  struct Entry {
    PropertyCase known;
    const String* name;
    uint64_t stamp;
  };

  WEFT_INLINE static size_t index_for(Access access, const Shape* shape, const String* name) {
    uint64_t mixed = (reinterpret_cast<uint64_t>(shape) ^ reinterpret_cast<uint64_t>(name) << 7) * kGoldenRatio;
    return (mixed >> (64 - kBits)) ^ access;
  }
  WEFT_INLINE bool is_about(const Entry& entry, Access access, const Shape* shape, const String* name) const {
    return entry.known.shape == shape && entry.name == name && entry.stamp == generation_ + access;
  }

  Entry entries_[1 << kBits] = {};
  uint64_t generation_ = 1;
};

class CacheMiss {
 public:
  CacheMiss(Runtime& runtime, Code& code, PropertyCache& cache, Object& object, String* name)
      : runtime_(runtime), code_(code), cache_(cache), object_(object), name_(name) {}

  const DependentRef& dependent();  // For what a case assumes.

  // An access to another language's object, which only the optimizer speeds up. For the optimizer's sake this records
  // the shape, in a case that is never usable. That case's `inherited_tag` is the tag of the loaded values, and
  // `saw_nil` means that they had several tags, or were nil.
  template <class Access>
  Result<Value> access_foreign(Access access) {
    PropertyCase* known = cache_.megamorphic ? nullptr : &find_case(SharedCache::kLoad);
    if (cache_.megamorphic) return access();
    ptrdiff_t index = known - cache_.cases;
    Value value = TRY(access());
    PropertyCase& same = cache_.cases[index];
    if (same.usable) return value;  // The access has put another case in its place.
    same.saw_nil |= value.is_nil() || (same.inherited_tag != Tag::Nil && same.inherited_tag != value.tag());
    same.inherited_tag = value.tag();
    return value;
  }
  void note_foreign_shape() {
    if (!cache_.megamorphic) find_case(SharedCache::kStore);
  }

 protected:
  WEFT_INLINE PropertyCase& find_case(SharedCache::Access access) {
    if (object_.shape->has(Shape::kRetired)) [[unlikely]]
      object_.refresh_shape(runtime_);
    if (!cache_.megamorphic) {
      for (PropertyCase& known : std::span(cache_.cases, cache_.case_count)) {
        if (known.shape == object_.shape) return known;
      }
      if (PropertyCase* added = add_case()) return *added;
    }
    return SharedCache::of(runtime_).find(access, object_.shape, name_);
  }
  static int32_t offset_of(const Shape& shape, int32_t slot);

  Runtime& runtime_;
  Code& code_;
  PropertyCache& cache_;
  Object& object_;
  String* name_;

 private:
  WEFT_COLD PropertyCase* add_case();
};

}  // namespace weft::ops
