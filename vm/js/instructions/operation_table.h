// What a JsOperation can do: the steps of JavaScript that are too rare, or too large, to be instructions. Each takes
// values from consecutive registers and gives one. vm/js/execution defines them, and says what they take.
#pragma once

#include <cstdint>

namespace weft::js {

// clang-format off
#define WEFT_JS_OPERATIONS(X)                                                                                          \
  /* values.cpp */                                                                                                     \
  X(TypeOf, type_of) X(ToString, to_string) X(ToPropertyKey, to_property_key) X(ToObject, to_object)                   \
  X(Concatenate, concatenate) X(ThrowError, throw_error) X(ThrowNotDestructurable, throw_not_destructurable)          \
  X(HasProperty, has_property) X(Delete, delete_property) X(NewRegExp, new_regexp)                                     \
  /* literals.cpp */                                                                                                   \
  X(Append, append) X(AppendSpread, append_spread) X(DefineOwn, define_own) X(CopyProperties, copy_properties)         \
  X(SetPrototype, set_prototype) X(DefineMethod, define_method) X(SetFunctionName, set_function_name)                  \
  /* ../builtins/array_twins.cpp */                                                                                    \
  X(NewArrayOfLength, new_array_of_length) X(FindElement, find_element) X(FillElement, fill_element)                   \
  /* classes.cpp */                                                                                                    \
  X(NewClass, new_class) X(NewPrivateName, new_private_name) X(DefinePrivateAccessor, define_private_accessor)         \
  X(HasPrivate, has_private) X(GetSuper, get_super) X(SetSuper, set_super)                                             \
  /* bindings.cpp */                                                                                                   \
  X(FindBinding, find_binding) X(GetBinding, get_binding) X(SetBinding, set_binding)                                   \
  X(BindingReceiver, binding_receiver) X(NewEvalVariables, new_eval_variables)                                         \
  X(DeclareEvalVariable, declare_eval_variable) X(DeleteGlobal, delete_global)                                         \
  /* arguments.cpp */                                                                                                  \
  X(MapArguments, map_arguments)                                                                                       \
  /* iteration.cpp */                                                                                                  \
  X(Enumerate, enumerate) X(TakeRest, take_rest) X(GetIterator, get_iterator) X(GetMethod, get_method)                 \
  X(ThrowBadResult, throw_bad_result) X(ThrowNeedsNew, throw_needs_new)                                                \
  /* generators.cpp, async_functions.cpp and async_from_sync.cpp */                                                    \
  X(NewGenerator, new_generator) X(NewAsyncCall, new_async_call) X(Await, await) X(SettleAsyncCall, settle_async_call) \
  X(GetAsyncIterator, get_async_iterator)                                                                              \
  /* ../compiler/scripts.cpp and ../modules/dynamic_import.cpp */                                                      \
  X(DirectEval, direct_eval) X(Import, import_module) X(ImportMeta, import_meta)
// clang-format on

enum class Operation : uint8_t {
#define WEFT_OPERATION(name, function) name,
  WEFT_JS_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
};

}  // namespace weft::js
