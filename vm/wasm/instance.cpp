#include "vm/wasm/instance.h"

#include <fmt/core.h>

#include "vm/stack/call.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"
#include "vm/wasm/names.h"

namespace weft::wasm {
namespace {

const FunctionInfo* info_of_callable(Value value) {
  const Executable* executable =
      value.is_function() || value.is_callable_instance() ? Function::of(value)->executable : nullptr;
  const auto* code = executable != nullptr && executable->is_script() ? static_cast<const Code*>(executable) : nullptr;
  return code != nullptr && code->description.language == &kLanguage ? &FunctionInfo::of(*code) : nullptr;
}

// Why a table or a memory does not suit the limits that it is imported with, or nothing.
std::string misfit(uint64_t size, std::optional<uint32_t> maximum, Limits wanted) {
  if (size < wanted.initial) return fmt::format("its size is {}, but must be at least {}", size, wanted.initial);
  if (wanted.maximum && (!maximum || *maximum > *wanted.maximum))
    return fmt::format("it must have a maximum of at most {}", *wanted.maximum);
  return {};
}

std::string mismatch(const Signature& found, const Signature& wanted) {
  return &found == &wanted ? "" : fmt::format("its type is {}, but must be {}", found.text(), wanted.text());
}

}  // namespace

const FunctionInfo* FunctionInfo::of_funcref(Value value) {
  const FunctionInfo* info = info_of_callable(value);
  return info != nullptr && info->role != Role::Export ? info : nullptr;
}

Function* FunctionInfo::exported_by(const Host& host, Value value) {
  const FunctionInfo* info = info_of_callable(value);
  if (info == nullptr || info->role != Role::Export) return nullptr;
  ModuleInstance& instance = ModuleInstance::of(code_of(*Function::of(value)));
  return instance.home.host == &host ? instance.functions[info->index] : nullptr;
}

CodeDescription describe_function(ModuleInstance& instance, FunctionInfo::Role role, uint32_t index) {
  auto info = std::make_unique<FunctionInfo>();
  info->role = role;
  info->index = index;
  info->signature = instance.module().functions[index].signature;
  CodeDescription description;
  description.set_realm(instance);
  description.name = name_of_function(instance.module(), index);
  description.parameter_count = static_cast<uint16_t>(registers_for(info->signature->parameters));
  description.language_data = std::move(info);
  return description;
}

Result<ModuleInstance*> ModuleInstance::create(Thread& thread, const Home& home, StoredModule& module,
                                               const Resolver& resolve) {
  auto& instance = Stored::create<ModuleInstance>(thread, home);
  instance.stored_module = &module;
  instance.lines = std::make_unique<SourceLines>(*module.module, thread.runtime->options.keeps_scopes);
  instance.exported_functions.resize(module.module->functions.size());
  for (const Import& import : module.module->imports) TRY(instance.link(thread, import, TRY(resolve(import))));
  TRY(instance.define(thread));
  TRY(instance.start(thread));
  return &instance;
}

ModuleInstance* ModuleInstance::innermost(Thread& thread) {
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    const Code* code = walker.frame().code();
    if (code != nullptr && code->description.language == &kLanguage) return &of(*code);
  }
  return nullptr;
}

Result<void> ModuleInstance::link(Thread& thread, const Import& import, External external) {
  Stored* stored = external.stored != nullptr && external.stored->home.host == home.host ? external.stored : nullptr;
  std::string flaw = fmt::format("a {} is needed", name_of(import.kind));
  if (import.kind == ExternalKind::Function) {
    Function* function = FunctionInfo::exported_by(*home.host, external.value);
    Value callee = function == nullptr ? home.host->as_own_function(thread, external.value) : Value::nil();
    if (!callee.is_nil()) function = adapt_import(thread, *this, import, callee);
    if (function != nullptr) {
      flaw = mismatch(*FunctionInfo::of(code_of(*function)).signature, *module().functions[import.index].signature);
      functions.push_back(function);
    }
  } else if (stored == nullptr) {
    bool is_number_for_constant =
        import.kind == ExternalKind::Global && !module().globals[import.index].type.is_mutable;
    if (is_number_for_constant && !external.value.is_absent()) {
      GlobalType type = module().globals[import.index].type;
      Value value = TRY(home.to_wasm(thread, external.value, type.type));
      globals.emplace_back(&Global::create(thread, home, type))->set(value);
      flaw.clear();
    }
  } else if (auto* table = stored->as<Table>(); table != nullptr && import.kind == ExternalKind::Table) {
    const TableType& wanted = module().tables[import.index];
    flaw = table->type != wanted.element ? fmt::format("it must hold {}", name_of(wanted.element))
                                         : misfit(table->size, table->maximum, wanted.limits);
    tables.push_back(table);
  } else if (stored->as<Memory>() != nullptr && import.kind == ExternalKind::Memory) {
    memory = stored->as<Memory>();
    flaw = misfit(memory->pages(), memory->maximum, module().memories[import.index]);
  } else if (auto* global = stored->as<Global>(); global != nullptr && import.kind == ExternalKind::Global) {
    GlobalType wanted = module().globals[import.index].type;
    flaw = global->type == wanted
               ? ""
               : fmt::format("it must be a {} {}", wanted.is_mutable ? "mutable" : "constant", name_of(wanted.type));
    globals.push_back(global);
  } else if (auto* tag = stored->as<ExceptionTag>(); tag != nullptr && import.kind == ExternalKind::Tag) {
    flaw = mismatch(*tag->signature, *module().tags[import.index]);
    tags.push_back(tag);
  }
  if (flaw.empty()) return {};
  return home.raise(thread, Failure::Link, fmt::format(R"(import "{}" "{}": {})", import.module, import.name, flaw));
}

Result<void> ModuleInstance::define(Thread& thread) {
  const Module& module = this->module();
  while (functions.size() < module.functions.size())
    functions.push_back(create_lazy_function(thread, *this, static_cast<uint32_t>(functions.size())));
  for (const TableType& type : std::span(module.tables).subspan(tables.size()))
    tables.push_back(TRY(Table::create(thread, home, type, Value::nil())));
  if (memory == nullptr && !module.memories.empty()) memory = TRY(Memory::create(thread, home, module.memories[0]));
  for (const SignatureRef& signature : std::span(module.tags).subspan(tags.size()))
    tags.push_back(&ExceptionTag::create(thread, home, signature));
  for (const auto& [type, value] : std::span(module.globals).subspan(globals.size())) {
    Global& global = *globals.emplace_back(&Global::create(thread, home, type));
    global.set(value_of(value));
    global.bits[1] = value.kind == ConstantExpression::kGlobal ? globals[value.bits]->bits[1] : value.high_bits;
  }
  dropped_elements.resize(module.elements.size());
  dropped_data.resize(module.data.size());
  return {};
}

// What has been written to an imported table or memory stays there, even if a later segment fails.
Result<void> ModuleInstance::start(Thread& thread) {
  auto offset_of = [&](const auto& segment) { return static_cast<uint32_t>(value_of(segment.offset).payload()); };
  for (uint32_t index = 0; const ElementSegment& segment : module().elements) {
    if (segment.mode == SegmentMode::Active &&
        !initialize_table(segment.table, index, offset_of(segment), 0, segment.elements.size()))
      return home.raise(thread, Failure::Trap, fmt::format("element segment {} does not fit its table", index));
    dropped_elements[index++] = segment.mode != SegmentMode::Passive;
  }
  for (uint32_t index = 0; const DataSegment& segment : module().data) {
    if (segment.mode == SegmentMode::Active && !initialize_memory(index, offset_of(segment), 0, segment.bytes.size()))
      return home.raise(thread, Failure::Trap, fmt::format("data segment {} does not fit the memory", index));
    dropped_data[index++] = segment.mode != SegmentMode::Passive;
  }
  if (std::optional<uint32_t> index = module().start) TRY(call(thread, functions[*index], {}));
  return {};
}

External ModuleInstance::exported(Thread& thread, const Export& entry) {
  switch (entry.kind) {
    case ExternalKind::Function: return {adapt_export(thread, *functions[entry.index])};
    case ExternalKind::Table: return {{}, tables[entry.index]};
    case ExternalKind::Memory: return {{}, memory};
    case ExternalKind::Global: return {{}, globals[entry.index]};
    case ExternalKind::Tag: break;
  }
  return {{}, tags[entry.index]};
}

Value ModuleInstance::value_of(const ConstantExpression& expression) const {
  switch (expression.kind) {
    case ConstantExpression::kBits: return {Tag::Integer, expression.bits};
    case ConstantExpression::kFunction: return functions[expression.bits];
    case ConstantExpression::kGlobal: return globals[expression.bits]->get();
    case ConstantExpression::kNull: break;
  }
  return Value::nil();
}

bool ModuleInstance::initialize_table(uint32_t table, uint32_t segment, uint64_t to, uint64_t from, uint64_t count) {
  const ElementSegment& source = module().elements[segment];
  if (from + count > (dropped_elements[segment] ? 0 : source.elements.size()) || !tables[table]->holds(to, count))
    return false;
  for (uint64_t i = 0; i < count; i++)
    tables[table]->elements[to + i] = Table::Element::of(value_of(source.elements[from + i]), source.type);
  return true;
}

bool ModuleInstance::initialize_memory(uint32_t segment, uint64_t to, uint64_t from, uint64_t count) {
  std::string_view bytes = module().data[segment].bytes;
  if (from + count > (dropped_data[segment] ? 0 : bytes.size()) || !memory->holds(to, count)) return false;
  std::copy_n(bytes.data() + from, count, memory->data + to);
  return true;
}

void ModuleInstance::visit_roots(gc::RootVisitor& visitor) const {
  Stored::visit_roots(visitor);
  visitor.root(stored_module);
  visitor.root(memory);
  for (Function* function : functions) visitor.root(function);
  for (Value function : exported_functions) visit_root(visitor, function);
  for (Table* table : tables) visitor.root(table);
  for (Global* global : globals) visitor.root(global);
  for (ExceptionTag* tag : tags) visitor.root(tag);
}

}  // namespace weft::wasm
