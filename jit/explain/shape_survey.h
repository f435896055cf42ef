// The shapes that one access has seen and how they differ, from which --explain advises how to make them the same.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_set>

namespace weft {
class Shape;
}

namespace weft::jit {

class ShapeSurvey {
 public:
  static constexpr size_t kMaxShapes = 100;

  void add(const Shape& shape);
  size_t count() const { return shapes_.size(); }  // It stops at one more than kMaxShapes.
  std::string advice() const;

 private:
  static constexpr size_t kMaxCompared = 16;

  std::unordered_set<const Shape*> shapes_;  // Only their addresses.
  // These two cover only the first kMaxCompared shapes.
  std::set<const void*> prototypes_;
  std::map<std::string, size_t, std::less<>> shapes_by_field_;
};

}  // namespace weft::jit
