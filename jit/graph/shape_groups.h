// Sorts the shapes that an access has seen into groups that need the same code, which is then built once for each
// group.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/object/shape.h"

namespace weft::jit {

template <class Plan>
struct ShapeGroups {
  // `is_same` is given an earlier plan for the same slot, and one of its shapes.
  template <class Same>
  void add(Shape* shape, const Plan& plan, Same is_same) {
    for (size_t i = 0; i < plans.size(); i++) {
      const Shape& other = *shapes[i][0];
      bool is_same_place = other.inline_capacity == shape->inline_capacity ||
                           plan.slot < std::min(other.inline_capacity, shape->inline_capacity);
      if (plans[i].slot == plan.slot && is_same_place && is_same(plans[i], other)) return shapes[i].push_back(shape);
    }
    plans.push_back(plan);
    shapes.push_back({shape});
  }

  std::vector<Plan> plans;
  std::vector<std::vector<Shape*>> shapes;
};

}  // namespace weft::jit
