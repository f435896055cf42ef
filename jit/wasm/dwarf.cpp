#include "jit/wasm/dwarf.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/MemoryBuffer.h>

#include "jit/orc/linker.h"

namespace weft::jit {
namespace {

using wasm::LineTable;

struct Place {
  uint32_t file, line;
};

// A function has one file. So code that the compiler has inlined from another file takes the line of its call.
Place place_in_own_file(llvm::DWARFUnit& unit, const llvm::DWARFDebugLine::Row& row, uint32_t own_file) {
  llvm::SmallVector<llvm::DWARFDie> innermost_first;
  if (row.File != own_file) unit.getInlinedChainForAddress(row.Address.Address, innermost_first);
  for (const llvm::DWARFDie& call : innermost_first) {
    Place caller{};
    uint32_t column = 0, discriminator = 0;
    call.getCallerFrame(caller.file, caller.line, column, discriminator);
    if (caller.file == own_file && caller.line != 0) return caller;
  }
  return {row.File, row.Line};
}

class RowCollector {
 public:
  explicit RowCollector(const wasm::Module& module) : module_(module) {}

  void add(const llvm::DWARFDebugLine::LineTable& lines, llvm::DWARFUnit& unit) {
    const char* directory = unit.getCompilationDir() != nullptr ? unit.getCompilationDir() : "";
    std::map<uint64_t, std::optional<uint32_t>> files;  // By their numbers in this unit.
    for (const llvm::DWARFDebugLine::Sequence& sequence : lines.Sequences) {
      // The linker gives a function that it has dropped an address that no code has.
      if (sequence.LowPC == 0 || sequence.HighPC > module_.bytes.size() - module_.code_begin) continue;
      for (const llvm::DWARFDebugLine::Row& row :
           std::span(lines.Rows).subspan(sequence.FirstRowIndex, sequence.LastRowIndex - sequence.FirstRowIndex - 1)) {
        Place place = place_in_own_file(unit, row, lines.Rows[sequence.FirstRowIndex].File);
        auto [file, is_new] = files.try_emplace(place.file);
        if (is_new) file->second = number_of_file(lines, place.file, directory);
        if (!file->second || place.line > INT32_MAX) continue;
        auto offset = static_cast<uint32_t>(module_.code_begin + row.Address.Address);
        if (!table_.rows.empty() && table_.rows.back().offset == offset) table_.rows.pop_back();
        table_.rows.push_back({offset, *file->second, static_cast<int>(place.line)});
      }
    }
  }

  LineTable finish() {
    std::ranges::sort(table_.rows, {}, &LineTable::Row::offset);
    return std::move(table_);
  }

 private:
  std::optional<uint32_t> number_of_file(const llvm::DWARFDebugLine::LineTable& lines, uint64_t file,
                                         llvm::StringRef directory) {
    std::string path;
    if (!lines.getFileNameByIndex(file, directory, llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path))
      return std::nullopt;
    auto [known, is_new] = numbers_.try_emplace(path, table_.files.size());
    if (is_new) table_.files.push_back(path);
    return known->second;
  }

  const wasm::Module& module_;
  LineTable table_;
  std::map<std::string, uint32_t> numbers_;
};

}  // namespace

LineTable read_dwarf_lines(const wasm::Module& module) {
  constexpr uint8_t kAddressBytes = 4;
  start_llvm();
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> sections;
  for (auto [name, bytes] : module.custom_sections)
    if (name.starts_with(".debug_")) sections[name.substr(1)] = llvm::MemoryBuffer::getMemBuffer(bytes, name, false);
  std::unique_ptr<llvm::DWARFContext> context =
      llvm::DWARFContext::create(sections, kAddressBytes, true, llvm::consumeError, llvm::consumeError);
  RowCollector rows(module);
  for (const auto& unit : context->compile_units()) {
    if (const llvm::DWARFDebugLine::LineTable* lines = context->getLineTableForUnit(unit.get()))
      rows.add(*lines, *unit);
  }
  return rows.finish();
}

}  // namespace weft::jit
