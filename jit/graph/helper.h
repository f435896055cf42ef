// A helper is a C++ function that optimized code calls directly.
//
// It runs no script, raises no error, starts no collection and fires no watchpoint. So the frame that calls it needs no
// description, and it must not look at the stack, even to find the current realm.
//
// Its signature in the graph comes from its C++ type. A Runtime or a Thread is supplied by the code, and each other
// parameter is an input of the node. An integer must be within the range of its parameter's type.
#pragma once

#include <type_traits>
#include <vector>

#include "jit/graph/families.h"

namespace weft {
class Runtime;
}

namespace weft::jit {

namespace helper {
template <class Function>
const void* address_of(Function* function) {
  return reinterpret_cast<const void*>(function);
}
}  // namespace helper

struct Helper {
  // How a parameter or the result travels.
  enum class Form : uint8_t { Nothing, Runtime, Thread, Boolean, Word, Double, Tagged };

  struct Part {
    Form form;
    Type type = type::kNone;  // None if the graph has no value for it.
  };

  struct Effects {
    bool reads = false, allocates = false;
    std::vector<const Family*> writes = {};
  };

  static Effects pure() { return {}; }                  // Equal arguments give an equal result, so calls are shared.
  static Effects reading() { return {.reads = true}; }  // A call is dropped if its result is not used.
  static Effects allocating() { return {.reads = true, .allocates = true}; }
  static Effects writing(std::vector<const Family*> families) { return {true, true, std::move(families)}; }

  template <class Returns, class... Takes>
  Helper(const char* name, Returns (*function)(Takes...), Effects effects)
      : name(name),
        address(helper::address_of(function)),
        parameters{part_for<Takes>()...},
        result(std::is_same_v<Returns, Value> ? Part{Form::Tagged, type::kAny} : part_for<Returns>()),
        effects(std::move(effects)) {
    static_assert(!(std::is_same_v<Takes, bool> || ...), "pass a boolean as a Value");
    static_assert(!std::is_same_v<Returns, Object*>, "return a Value, or nothing tells its tag");
    if constexpr (part_for<Returns>().form == Form::Word)
      static_assert(sizeof(Returns) == sizeof(uint64_t), "the upper bits of a narrower result are undefined");
    static_assert((words_for(part_for<Takes>().form) + ... + 0) <= kMaxWords);
  }

  // For a function that returns a Value with only some of the tags.
  template <class... Takes>
  Helper(const char* name, Value (*function)(Takes...), Effects effects, Type result_type)
      : Helper(name, function, std::move(effects)) {
    WEFT_ASSERT(!only_tag(result_type) && !is_subset(result_type, type::kBoolean));  // Those need no Value.
    result.type = result_type;
  }

  const char* name;
  const void* address;
  std::vector<Part> parameters;
  Part result;
  Effects effects;

 private:
  // A Value is passed as two words. That is right only while all the words go in registers.
  static constexpr int kMaxWords = 6;
  static constexpr int words_for(Form form) { return form == Form::Tagged ? 2 : form == Form::Double ? 0 : 1; }

  template <class Target>
  static constexpr Part part_for_address() {
    if constexpr (std::is_same_v<Target, Runtime>) return {Form::Runtime};
    if constexpr (std::is_same_v<Target, Thread>) return {Form::Thread};
    if constexpr (std::is_same_v<Target, String>) return {Form::Word, type::kString};
    if constexpr (std::is_same_v<Target, Userdata>) return {Form::Word, type::kUserdata};
    if constexpr (std::is_same_v<Target, Object>) return {Form::Word, type::kObject | type::kInstance};
    if constexpr (std::is_convertible_v<Target*, Object*>) return {Form::Word, type::kInstance};
    return {Form::Word, type::kPointer};
  }

  template <class Native>
  static constexpr Part part_for() {
    if constexpr (std::is_void_v<Native>) {
      return {Form::Nothing};
    } else if constexpr (std::is_same_v<Native, bool>) {
      return {Form::Boolean, type::kBoolean};
    } else if constexpr (std::is_same_v<Native, double>) {
      return {Form::Double, type::kFloat};
    } else if constexpr (std::is_same_v<Native, Value>) {
      return {Form::Tagged, type::kTagged};
    } else if constexpr (std::is_integral_v<Native> || std::is_enum_v<Native>) {
      return {Form::Word, type::kInteger};
    } else {
      static_assert(std::is_pointer_v<Native> || std::is_reference_v<Native>, "the graph has no such type");
      return part_for_address<std::remove_cvref_t<std::remove_pointer_t<Native>>>();
    }
  }
};

}  // namespace weft::jit
