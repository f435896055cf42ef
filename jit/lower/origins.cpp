#include "jit/lower/origins.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ObjectFile.h>

namespace weft::jit {

void enable_origins(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder builder(module);
  llvm::DIFile* file = builder.createFile("origins", "");
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "", true, "", 0, "", llvm::DICompileUnit::LineTablesOnly);
  function.setSubprogram(builder.createFunction(file, "function", "", file, 1,
                                                builder.createSubroutineType(builder.getOrCreateTypeArray({})), 1,
                                                llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder.finalize();
}

llvm::DebugLoc location_for(llvm::Function& function, uint32_t origin) {
  return llvm::DILocation::get(function.getContext(), origin, 0, function.getSubprogram());
}

// Line 0 is an instruction that LLVM has merged or made up. It goes with the one before.
std::vector<OriginTable::Row> read_origins(const ObjectCode& object) {
  llvm::MemoryBufferRef buffer({object.bytes.data(), object.bytes.size()}, "optimized");
  std::unique_ptr<llvm::object::ObjectFile> file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(buffer));
  std::unique_ptr<llvm::DWARFContext> context = llvm::DWARFContext::create(*file);
  std::vector<OriginTable::Row> rows;
  for (const auto& unit : context->compile_units()) {
    const llvm::DWARFDebugLine::LineTable* table = context->getLineTableForUnit(unit.get());
    for (size_t i = 0; table != nullptr && i < table->Rows.size(); i++) {
      if (table->Rows[i].Line != 0)
        rows.push_back({static_cast<uint32_t>(table->Rows[i].Address.Address), table->Rows[i].Line});
    }
  }
  return rows;
}

}  // namespace weft::jit
