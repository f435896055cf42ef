// The sections of a module. The limits are those that browsers have agreed on.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "vm/support/one_of.h"
#include "vm/wasm/module.h"
#include "vm/wasm/names.h"
#include "vm/wasm/validator.h"

namespace weft::wasm {
namespace {

constexpr uint32_t kMaxDefinitions = 1'000'000, kMaxSegments = 1'000'000, kMaxTables = 100'000;
constexpr uint32_t kMaxParameters = 1000, kMaxLocals = 50'000, kMaxBodyBytes = 7'654'321;

class Decoder {
 public:
  explicit Decoder(Module& module) : module_(module), reader_(module.bytes, 0, module.bytes.size()) {}

  std::string run() {
    read_header();
    for (size_t earliest = 0; !reader_.is_at_end();) {
      uint8_t id = reader_.byte();
      std::string_view contents = reader_.bytes(reader_.u32());
      const Section* section = std::ranges::find(kSections, id, &Section::id);
      if (section == std::end(kSections)) reader_.fail(fmt::format("there is no section {}", id));
      if (id != 0 && section < kSections + earliest) reader_.fail(fmt::format("section {} is out of order", id));
      if (reader_.has_failed()) break;
      if (id != 0) earliest = section - kSections + 1;
      Reader outer = std::exchange(reader_, module_.reader_of(contents));
      (this->*section->read)();
      if (!reader_.is_at_end()) reader_.fail("a section is longer than its contents");
      if (!reader_.has_failed()) reader_ = std::move(outer);
    }
    if (body_count_ != module_.functions.size() - module_.imported_functions)
      reader_.fail("the functions and their bodies differ in number");
    if (module_.data_count.value_or(module_.data.size()) != module_.data.size())
      reader_.fail("the data segments and their count differ");
    if (!reader_.has_failed()) name_functions(module_);
    return reader_.error();
  }

 private:
  struct Section {
    uint8_t id;
    void (Decoder::*read)();
  };
  static const Section kSections[14];  // In the order that they must come in.

  template <class Read>
  void for_each(std::string_view what, uint32_t limit, Read read) {
    for (uint32_t left = reader_.count(what, limit); left > 0 && !reader_.has_failed(); left--) read();
  }

  void read_header() {
    constexpr uint32_t kMagic = 0x6d736100, kComponentLayer = 1;
    if (reader_.left() < sizeof kMagic || reader_.fixed<uint32_t>() != kMagic)
      reader_.fail_at(0, "it is no WebAssembly binary, for it does not begin with \\0asm");
    auto version = reader_.fixed<uint32_t>();
    if (version >> 16 == kComponentLayer) reader_.refuse_proposal("component model");
    if (version != 1) reader_.fail(fmt::format("its version is {}, and not 1", version));
  }

  void read_custom() {
    std::string_view name = reader_.name();
    module_.custom_sections.push_back({name, reader_.bytes(reader_.left())});
  }

  void read_types() {
    constexpr uint8_t kFunctionType = 0x60;
    auto read_list = [&](std::string_view what) {
      std::vector<ValueType> types;
      for_each(what, kMaxParameters, [&] { types.push_back(reader_.value_type()); });
      return types;
    };
    for_each("types", kMaxDefinitions, [&] {
      uint8_t form = reader_.byte();
      if (is_one_of(form, 0x4e, 0x4f, 0x50, 0x5e, 0x5f)) reader_.refuse_proposal("garbage collection");
      if (form != kFunctionType) reader_.fail("a type is not that of a function");
      std::vector<ValueType> parameters = read_list("parameters");
      module_.types.push_back(Signature::of(std::move(parameters), read_list("results")));
    });
  }

  SignatureRef read_signature() {
    uint32_t index = reader_.index("type", module_.types.size());
    return reader_.has_failed() ? nullptr : module_.types[index];
  }

  Limits read_limits(uint32_t most) {
    constexpr uint8_t kHasMaximum = 1, kIsShared = 2, kIsWide = 4, kHasPageSize = 8;
    uint8_t flags = reader_.byte();
    if (flags >= 2 * kHasPageSize) reader_.fail("limits have an unknown flag");
    if ((flags & kIsShared) != 0) reader_.refuse_proposal("threads");
    if ((flags & kIsWide) != 0) reader_.refuse_proposal("memory64");
    if ((flags & kHasPageSize) != 0) reader_.refuse_proposal("custom page sizes");
    Limits limits{reader_.u32()};
    if ((flags & kHasMaximum) != 0) limits.maximum = reader_.u32();
    if (limits.maximum.value_or(limits.initial) < limits.initial) reader_.fail("a maximum is below its minimum");
    if (limits.maximum.value_or(limits.initial) > most) reader_.fail(fmt::format("a size is above {}", most));
    return limits;
  }

  // Each of these five reads the type of one import or definition, and adds it to the module.
  void read_function() { module_.functions.push_back({read_signature().get()}); }

  void read_table() {
    if (reader_.peek() == 0x40) reader_.refuse_proposal("typed function references");
    module_.tables.push_back({reader_.reference_type(), read_limits(UINT32_MAX)});
  }

  void read_memory() {
    if (!module_.memories.empty()) reader_.refuse_proposal("multiple memories");
    module_.memories.push_back(read_limits(kMaxPages));
  }

  void read_global() {
    ValueType type = reader_.value_type();
    uint8_t mutability = reader_.byte();
    if (mutability > 1) reader_.fail("a global is neither constant nor mutable");
    module_.globals.push_back({{type, mutability == 1}});
  }

  void read_tag() {
    if (reader_.byte() != 0) reader_.fail("a tag is not that of an exception");
    const SignatureRef& signature = module_.tags.emplace_back(read_signature());
    if (signature && !signature->results.empty()) reader_.fail("the type of a tag has results");
  }

  ExternalKind read_kind() {
    uint8_t kind = reader_.byte();
    if (kind > static_cast<uint8_t>(ExternalKind::Tag)) reader_.fail("there is no such kind of import or export");
    return reader_.has_failed() ? ExternalKind::Function : static_cast<ExternalKind>(kind);
  }

  uint32_t count_of(ExternalKind kind) const {
    const size_t counts[] = {module_.functions.size(), module_.tables.size(), module_.memories.size(),
                             module_.globals.size(), module_.tags.size()};
    return static_cast<uint32_t>(counts[static_cast<size_t>(kind)]);
  }

  void read_imports() {
    constexpr void (Decoder::* kReaders[])() = {&Decoder::read_function, &Decoder::read_table, &Decoder::read_memory,
                                                &Decoder::read_global, &Decoder::read_tag};
    for_each("imports", kMaxDefinitions, [&] {
      Import& import = module_.imports.emplace_back(Import{reader_.name(), reader_.name(), read_kind(), 0});
      import.index = count_of(import.kind);
      (this->*kReaders[static_cast<size_t>(import.kind)])();
    });
    module_.imported_functions = count_of(ExternalKind::Function);
    module_.imported_globals = count_of(ExternalKind::Global);
  }

  void read_functions() {
    for_each("functions", kMaxDefinitions, [&] { read_function(); });
  }
  void read_tables() {
    for_each("tables", kMaxTables, [&] { read_table(); });
  }
  void read_memories() {
    for_each("memories", kMaxDefinitions, [&] { read_memory(); });
  }
  void read_tags() {
    for_each("tags", kMaxDefinitions, [&] { read_tag(); });
  }

  void read_globals() {
    for_each("globals", kMaxDefinitions, [&] {
      read_global();
      module_.globals.back().value = read_constant(module_.globals.back().type.type);
    });
  }

  ConstantExpression refer_to_function(uint32_t index) {
    if (index >= module_.functions.size()) reader_.fail(fmt::format("there is no function {}", index));
    if (!reader_.has_failed()) module_.functions[index].may_be_referred_to = true;
    return {ConstantExpression::kFunction, index};
  }

  ConstantExpression read_constant(ValueType wanted) {
    reader_.instruction(decoded_);
    ConstantExpression expression{ConstantExpression::kBits, decoded_.bits, decoded_.high_bits};
    ValueType type = decoded_.row->result;
    Action action = decoded_.row->action;
    if (action == Action::Null) {
      expression.kind = ConstantExpression::kNull;
      type = decoded_.type;
    } else if (action == Action::FunctionReference) {
      expression = refer_to_function(decoded_.index);
      type = ValueType::FuncRef;
    } else if (action == Action::GetGlobal) {
      if (decoded_.index >= module_.imported_globals || module_.globals[decoded_.index].type.is_mutable)
        return reader_.fail("a constant expression may read only a global that is imported and constant"), expression;
      expression = {ConstantExpression::kGlobal, decoded_.index};
      type = module_.globals[decoded_.index].type.type;
    } else if (!is_one_of(action, Action::Constant, Action::FromHalves)) {
      reader_.fail("an expression is not constant");
    }
    reader_.instruction(decoded_);
    if (decoded_.row->action != Action::End) refuse_long_constant();
    if (type != wanted) reader_.fail(fmt::format("expected {}, but found {}", name_of(wanted), name_of(type)));
    return expression;
  }

  void refuse_long_constant() {
    while (is_one_of(decoded_.row->action, Action::Constant, Action::GetGlobal)) reader_.instruction(decoded_);
    if (is_one_of(decoded_.row->action, Action::Add, Action::Subtract, Action::Multiply))
      reader_.refuse_proposal("extended constant expressions");
    reader_.fail("a constant expression must be one instruction");
  }

  void read_exports() {
    std::unordered_set<std::string_view> names;
    for_each("exports", kMaxDefinitions, [&] {
      Export& entry = module_.exports.emplace_back(Export{reader_.name(), read_kind(), 0});
      entry.index = reader_.index(name_of(entry.kind), count_of(entry.kind));
      if (!names.insert(entry.name).second) reader_.fail("two exports have the same name");
      if (entry.kind == ExternalKind::Function) refer_to_function(entry.index);
    });
  }

  void read_start() {
    uint32_t index = reader_.index("function", module_.functions.size());
    if (!reader_.has_failed() && *module_.functions[index].signature != Signature{})
      reader_.fail("the start function has parameters or results");
    module_.start = index;
  }

  void read_element_segment() {
    constexpr uint32_t kIsInactive = 1, kNamesTableOrIsDeclared = 2, kHasExpressions = 4;
    uint32_t flags = reader_.u32();
    if (flags >= 2 * kHasExpressions) reader_.fail("there is no such kind of element segment");
    ElementSegment& segment = module_.elements.emplace_back(ElementSegment{SegmentMode::Active});
    if ((flags & kIsInactive) != 0) {
      segment.mode = (flags & kNamesTableOrIsDeclared) != 0 ? SegmentMode::Declared : SegmentMode::Passive;
    } else {
      if ((flags & kNamesTableOrIsDeclared) != 0) segment.table = reader_.u32();
      segment.offset = read_constant(ValueType::I32);
    }
    bool has_expressions = (flags & kHasExpressions) != 0, has_type = (flags & ~kHasExpressions) != 0;
    if (has_type && has_expressions) segment.type = reader_.reference_type();
    if (has_type && !has_expressions && reader_.byte() != 0) reader_.fail("there is no such kind of element");
    if (segment.mode == SegmentMode::Active &&
        (segment.table >= module_.tables.size() || module_.tables[segment.table].element != segment.type))
      reader_.fail(fmt::format("there is no table {} of {}", segment.table, name_of(segment.type)));
    for_each("elements", kMaxTableSize, [&] {
      segment.elements.push_back(has_expressions ? read_constant(segment.type) : refer_to_function(reader_.u32()));
    });
  }

  void read_elements() {
    for_each("element segments", kMaxSegments, [&] { read_element_segment(); });
  }
  void read_data_count() { module_.data_count = reader_.u32(); }

  void read_code() {
    module_.code_begin = reader_.offset();
    for_each("bodies", static_cast<uint32_t>(module_.functions.size()) - module_.imported_functions, [&] {
      FunctionDeclaration& function = module_.functions[module_.imported_functions + body_count_++];
      uint32_t size = reader_.count("bytes in a function", kMaxBodyBytes);
      function.begin = reader_.offset();
      function.end = function.begin + static_cast<uint32_t>(reader_.bytes(size).size());
    });
  }

  void read_data() {
    constexpr uint32_t kPassive = 1, kNamesMemory = 2;
    for_each("data segments", kMaxSegments, [&] {
      uint32_t flags = reader_.u32();
      if (flags > kNamesMemory) reader_.fail("there is no such kind of data segment");
      DataSegment& segment =
          module_.data.emplace_back(DataSegment{flags == kPassive ? SegmentMode::Passive : SegmentMode::Active});
      if (segment.mode == SegmentMode::Active) {
        uint32_t memory = flags == kNamesMemory ? reader_.u32() : 0;
        if (memory >= module_.memories.size()) reader_.fail(fmt::format("there is no memory {}", memory));
        segment.offset = read_constant(ValueType::I32);
      }
      segment.bytes = reader_.bytes(reader_.u32());
    });
  }

  Module& module_;
  Reader reader_;
  Decoded decoded_;
  size_t body_count_ = 0;
};

const Decoder::Section Decoder::kSections[] = {
    {0, &Decoder::read_custom},    {1, &Decoder::read_types},    {2, &Decoder::read_imports},
    {3, &Decoder::read_functions}, {4, &Decoder::read_tables},   {5, &Decoder::read_memories},
    {13, &Decoder::read_tags},     {6, &Decoder::read_globals},  {7, &Decoder::read_exports},
    {8, &Decoder::read_start},     {9, &Decoder::read_elements}, {12, &Decoder::read_data_count},
    {10, &Decoder::read_code},     {11, &Decoder::read_data}};

}  // namespace

Module::Compiled Module::compile(std::string bytes, std::string path) {
  if (bytes.size() > kMaxBytes)
    return {nullptr, fmt::format("it has {} bytes, and the limit is {}", bytes.size(), kMaxBytes)};
  auto module = std::make_shared<Module>();
  module->bytes = std::move(bytes);
  module->path = std::move(path);
  std::string error = Decoder(*module).run();
  if (error.empty()) error = validate_functions(*module);
  return {error.empty() ? module : nullptr, error};
}

void read_locals(Reader& reader, const Signature& signature, std::vector<ValueType>& locals) {
  locals = signature.parameters;
  for (uint32_t groups = reader.count("groups of locals", UINT32_MAX); groups > 0 && !reader.has_failed(); groups--) {
    uint64_t total = locals.size() + reader.u32();
    if (total > kMaxLocals) return reader.fail(fmt::format("there are more than {} locals", kMaxLocals));
    locals.resize(total, reader.value_type());
  }
}

}  // namespace weft::wasm
