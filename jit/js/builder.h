// JavaScript's part of the graph builder. The headers vm/js/instructions/* say what each instruction's feedback means.
#pragma once

#include "jit/graph/helpers.h"
#include "jit/js/front_end.h"
#include "jit/js/operator_table.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"

namespace weft::jit {

inline Thread& thread_of(const Builder& builder) { return *builder.assembler.runtime.current_thread; }

// Of the function that is being built, whatever is running now. For another language's, the main one.
inline js::Realm& realm_of(const Builder& builder) {
  Realm& realm = *builder.code().description.realm;
  return &realm.language() == &js::kLanguage ? static_cast<js::Realm&>(realm) : js::Realm::main(thread_of(builder));
}

inline constexpr Field kArrayLength{"array_length", offsetof(js::Array, length), 4, type::kInteger};

// builder.cpp
Node* new_js_object(Builder& builder, Shape& shape);

// operators.cpp
void build_js_arithmetic(Builder& builder, ops::JsOperator operation);
Node* to_int32(Builder& builder, Node* number);  // Gives an int32, wrapping around as #sec-toint32 does.
Node* to_index(Builder& builder, Node* number);  // Exits for a float that is not whole.

// comparisons.cpp
void build_js_comparison(Builder& builder, const JsComparison& comparison, bool is_negated);
void build_js_truth(Builder& builder);
void build_js_type_test(Builder& builder);
void build_js_instance_of(Builder& builder);

// properties.cpp
void build_js_load(Builder& builder);
void build_js_store(Builder& builder);
Node* constant_own_value(Builder& builder, js::Object& object, String* name);  // Null unless watchpoints vouch for it.

// elements.cpp
void build_js_get_index(Builder& builder);
void build_js_set_index(Builder& builder);
Node* new_array(Builder& builder, const std::vector<Node*>& values);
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

// iteration.cpp
void build_js_iteration(Builder& builder);

// functions.cpp
void build_js_function_instruction(Builder& builder);  // Any other instruction gets its slow path.

}  // namespace weft::jit
