// JavaScript's part of the graph builder. The headers vm/js/instructions/* say what each instruction's feedback means.
#pragma once

#include "jit/graph/helpers.h"
#include "jit/js/front_end.h"
#include "jit/js/operator_table.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/js/runtime/realm.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::jit {

inline Thread& thread_of(const Builder& builder) { return *builder.assembler.runtime.current_thread; }

// The realm of the function that is being compiled, which need not be the running one. For a function of another
// language, it is the main realm.
inline js::Realm& realm_of(const Builder& builder) {
  Realm& realm = *builder.code().description.realm;
  return &realm.language() == &js::kLanguage ? static_cast<js::Realm&>(realm) : js::Realm::main(thread_of(builder));
}

inline constexpr Field kArrayLength{"array_length", offsetof(js::Array, length), 4, type::kInteger};
inline constexpr Field kObjectClass{"class", offsetof(Shape, object_class), 8, type::kPointer, Field::kImmutable};

inline Node* class_of(Compilation& assembler, Node* object) {
  return assembler.load(assembler.load(object, field::kShape), kObjectClass);
}

// builder.cpp
Node* new_js_object(Builder& builder, Shape& shape);
Node* check_class(Builder& builder, Node* value, const js::ObjectClass& object_class);

// operations.cpp
void build_js_operation(Builder& builder);

// coroutines.cpp
void build_js_suspend(Builder& builder);

// lookups.cpp. Each gives nil where vm/js/runtime/peek.h would, so `unless_nil` must follow.
Node* peek_value(Builder& builder, Node* base, Node* key);
Node* peek_field(Builder& builder, Node* base, String* name);  // Through the cache that megamorphic sites share.
enum class Search : uint8_t { Own, Inherited };
Node* peek_presence(Builder& builder, Node* object, Node* key, Search search);
// Gives the value unless it is nil. For nil, it takes the instruction's slow path if `has_been_nil`, and otherwise
// exits.
Node* unless_nil(Builder& builder, Node* value, bool has_been_nil);

// lists.cpp: arrays and arguments objects whose length is known, which seldom need to be made at all.
Node* new_array(Builder& builder, const std::vector<Node*>& values);  // Null if it is too long to allocate inline.
std::optional<size_t> profiled_count(const Profile& profile);
// The elements, if the list was made here or is an array of the profiled length. Exits if it has changed, or has holes.
std::optional<std::vector<Node*>> likely_elements(Builder& builder, Node* list, std::optional<size_t> profiled = {});
// As arguments of a call, which would lie at the slot. Exits unless it is a short and plain list.
Values spread_arguments(Builder& builder, Node* receiver, Node* list, int64_t slot,
                        std::optional<size_t> profiled = {});
void build_js_collect_varargs(Builder& builder);

// operators.cpp
void build_js_arithmetic(Builder& builder, ops::JsOperator operation);
inline constexpr Type kSimplyNumeric = type::kNumber | type::kBoolean | type::kNullish;
Node* to_number(Compilation& assembler, Node* value);  // The value must be kSimplyNumeric.
Node* to_int32(Builder& builder, Node* number);        // Gives an int32, wrapping around as #sec-toint32 does.
Node* to_index(Builder& builder, Node* number);        // Exits for a float that is not whole.

// comparisons.cpp
void build_js_comparison(Builder& builder, const JsComparison& comparison, bool is_negated);
void build_js_truth(Builder& builder);
Node* is_true(Builder& builder, Node* value);
void build_js_type_test(Builder& builder);
void build_js_instance_of(Builder& builder);

// properties.cpp
void build_js_load(Builder& builder);
void build_js_store(Builder& builder);
Node* load_by_plan(Builder& builder, Node* object, const Shape* shape, String* name, const js::GetPlan& plan);
Node* constant_own_value(Builder& builder, js::Object& object, String* name);  // Null unless watchpoints vouch for it.

// elements.cpp
void build_js_get_index(Builder& builder);
void build_js_set_index(Builder& builder);
Node* array_of_length(Builder& builder, Node* length);
Node* check_array(Builder& builder, Node* value);
bool assume_holes_are_plain(Builder& builder);
void store_in_hole(Builder& builder, Node* object, Node* index, Node* value, bool may_grow);
Node* code_unit_at(Builder& builder, Node* string, Node* index);
Node* longest_sure_string(Compilation& assembler);  // The length up to which making one cannot raise an error.
Node* string_of_unit(Builder& builder, Node* unit);

// typed_arrays.cpp
bool is_inline_element_kind(uint8_t profiled_kind);
Node* load_typed_element(Builder& builder, Node* array, Node* index);
void store_typed_element(Builder& builder, Node* array, Node* index, Node* value);
Node* typed_array_length(Builder& builder, Node* value);
// For a DataView. Null for a kind that takes a call. With a value it stores, and gives undefined.
Node* access_view(Builder& builder, Node* view, js::ElementKind kind, Node* index, Node* is_little_endian, Node* value);

// iteration.cpp
void build_js_iteration(Builder& builder);

// functions.cpp
Node* check_function(Builder& builder, Node* value);
void build_js_function_instruction(Builder& builder);  // Any other instruction gets its slow path.

}  // namespace weft::jit
