// An instance of a module. Its functions are plain Functions, each with a Code of its own, so what they use of the
// instance is among their constants. Only WebAssembly calls those. A host calls an *adapter*, which is a little
// function in the same bytecode that converts the arguments and the results; and an import from the host is one too.
#pragma once

#include <functional>
#include <list>

#include "vm/bytecode/code.h"
#include "vm/wasm/source_lines.h"
#include "vm/wasm/store.h"

namespace weft {
class CodeBuilder;
}

namespace weft::wasm {

// What is imported or exported: either `stored`, or a value of the host's, which is a function or a constant global's.
struct External {
  Value value;
  Stored* stored = nullptr;
};

class ModuleInstance : public Stored {
 public:
  using Resolver = std::function<Result<External>(const Import&)>;

  static constexpr Sort kSort = Sort::Instance;
  static Result<ModuleInstance*> create(Thread& thread, const Home& home, StoredModule& module,
                                        const Resolver& resolve);
  static ModuleInstance& of(const Code& code) { return *static_cast<ModuleInstance*>(code.description.realm); }
  static ModuleInstance* innermost(Thread& thread);  // On the stack. May be null.

  const Module& module() const { return *stored_module->module; }
  External exported(Thread& thread, const Export& entry);
  Value value_of(const ConstantExpression& expression) const;
  // These two give false if a range is out of bounds.
  bool initialize_table(uint32_t table, uint32_t segment, uint64_t to, uint64_t from, uint64_t count);
  bool initialize_memory(uint32_t segment, uint64_t to, uint64_t from, uint64_t count);
  void visit_roots(gc::RootVisitor& visitor) const;

  StoredModule* stored_module = nullptr;
  std::unique_ptr<SourceLines> lines;
  std::vector<Function*> functions;
  std::vector<Value> exported_functions;  // The host's, for those that are this instance's own. Nil until needed.
  std::vector<Table*> tables;
  Memory* memory = nullptr;
  std::vector<Global*> globals;
  std::vector<ExceptionTag*> tags;
  std::vector<bool> dropped_elements, dropped_data;

 private:
  Result<void> link(Thread& thread, const Import& import, External external);
  Result<void> define(Thread& thread);
  Result<void> start(Thread& thread);
};

// What WebAssembly keeps with each Code.
struct FunctionInfo : CodeAttachment {
  enum class Role : uint8_t { Body, Import, Export };

  static const FunctionInfo& of(const Code& code) {
    return static_cast<const FunctionInfo&>(*code.description.language_data);
  }
  static const FunctionInfo* of_funcref(Value value);           // Null for any other value.
  static Function* exported_by(const Host& host, Value value);  // Null unless the value is that host's adapter for one.

  Role role = Role::Body;
  uint32_t index = 0;
  const Signature* signature = nullptr;
  bool has_vectors = false;
  std::vector<ValueType> locals;  // By register, so a vector is there twice.
  // For each loop that begins with operands on the stack, by its first instruction: their types, likewise by register.
  std::map<uint32_t, std::vector<ValueType>> operands_at_loops;
  std::list<IndirectCall> indirect_calls;
};

CodeDescription describe_function(ModuleInstance& instance, FunctionInfo::Role role, uint32_t index);

// adapters.cpp
Code& finish_code(Thread& thread, CodeBuilder& builder);
Function* adapt_import(Thread& thread, ModuleInstance& instance, const Import& import, Value callee);
Value adapt_export(Thread& thread, Function& function);

// translator.cpp
Function* create_lazy_function(Thread& thread, ModuleInstance& instance, uint32_t index);
Code& translate(Thread& thread, Code& lazy);  // A second call gives the same Code.

}  // namespace weft::wasm
