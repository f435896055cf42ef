// A module that has been decoded and validated. It never changes, and refers to no cell, so runtimes may share it.
// Its functions are still in the binary format: each instance translates those that it calls.
#pragma once

#include <map>

#include "vm/wasm/reader.h"

namespace weft::wasm {

struct ConstantExpression {
  enum Kind : uint8_t { kBits, kNull, kFunction, kGlobal };

  Kind kind = kBits;
  uint64_t bits = 0, high_bits = 0;  // For kFunction and kGlobal, `bits` is the index.
};

struct Import {
  std::string_view module, name;
  ExternalKind kind;
  uint32_t index;  // Among the module's things of that kind.
};

struct Export {
  std::string_view name;
  ExternalKind kind;
  uint32_t index;
};

struct FunctionDeclaration {
  const Signature* signature;
  uint32_t begin = 0, end = 0;        // Of its body, in the module.
  std::string_view name = {};         // From the section of names, or else its import or export.
  std::string_view local_names = {};  // The undecoded bytes from that section.
  bool may_be_referred_to = false;    // By `ref.func`, which needs an element, export or global to name it first.
};

struct GlobalDeclaration {
  GlobalType type;
  ConstantExpression value = {};
};

enum class SegmentMode : uint8_t { Active, Passive, Declared };

struct ElementSegment {
  SegmentMode mode;
  ValueType type = ValueType::FuncRef;
  uint32_t table = 0;
  ConstantExpression offset = {};
  std::vector<ConstantExpression> elements = {};
};

struct DataSegment {
  SegmentMode mode;
  ConstantExpression offset = {};
  std::string_view bytes = {};
};

struct CustomSection {
  std::string_view name, bytes;
};

struct Module {
  struct Compiled {
    std::shared_ptr<const Module> module;
    std::string error = {};  // Why there is none.
  };

  static constexpr size_t kMaxBytes = size_t{1} << 30;

  static Compiled compile(std::string bytes, std::string path = {});  // The path is empty unless it is from a file.

  Reader reader_of(const FunctionDeclaration& function) const { return {bytes, function.begin, function.end}; }
  Reader reader_of(std::string_view part) const {
    return {bytes, static_cast<size_t>(part.data() - bytes.data()), static_cast<size_t>(part.end() - bytes.data())};
  }
  Types parameters_of(const BlockType& block) const { return block.index ? types[*block.index]->parameters : Types(); }
  Types results_of(const BlockType& block) const {
    return block.index                          ? types[*block.index]->results
           : block.result != ValueType::Unknown ? only(block.result)
                                                : Types();
  }

  std::string bytes, path;
  std::string_view name;
  uint32_t code_begin = 0;  // DWARF counts its addresses from here.
  std::vector<SignatureRef> types;
  std::vector<Import> imports;
  std::vector<Export> exports;
  // In each of these five, the imports come first.
  std::vector<FunctionDeclaration> functions;
  std::vector<TableType> tables;
  std::vector<Limits> memories;
  std::vector<GlobalDeclaration> globals;
  std::vector<SignatureRef> tags;
  uint32_t imported_functions = 0, imported_globals = 0;
  std::vector<ElementSegment> elements;
  std::vector<DataSegment> data;
  std::optional<uint32_t> start, data_count;
  std::vector<CustomSection> custom_sections;
};

// Reads the declarations at the start of a body. `locals` becomes the types of the parameters, and then of those.
void read_locals(Reader& reader, const Signature& signature, std::vector<ValueType>& locals);

}  // namespace weft::wasm
