#include "jit/orc/stack_maps.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/StackMapParser.h>

#include "vm/stack/x86_64/machine.h"

namespace weft::jit {
namespace {

using Parser = llvm::StackMapParser<llvm::endianness::little>;

// A statepoint begins with its convention, its flags and the count of its bundle.
constexpr unsigned kFirstOperand = 3;

Location location_of(const Parser& parser, const Parser::LocationAccessor& location) {
  switch (location.getKind()) {
    case Parser::LocationKind::Register: return {Location::kRegister, location.getDwarfRegNum()};
    case Parser::LocationKind::Constant:
      return {Location::kConstant, static_cast<int32_t>(location.getSmallConstant())};
    case Parser::LocationKind::ConstantIndex:
      return {Location::kConstant, static_cast<int64_t>(parser.getConstant(location.getConstantIndex()).getValue())};
    default:
      int origin = location.getDwarfRegNum();
      WEFT_CHECK(location.getKind() == Parser::LocationKind::Indirect &&
                 (origin == machine::kFramePointer || origin == machine::kStackPointer));
      return {origin == machine::kFramePointer ? Location::kFromFramePointer : Location::kFromStackPointer,
              location.getOffset()};
  }
}

}  // namespace

std::vector<StackMap> read_stack_maps(const ObjectCode& object) {
  llvm::MemoryBufferRef buffer({object.bytes.data(), object.bytes.size()}, "optimized");
  std::unique_ptr<llvm::object::ObjectFile> file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(buffer));
  std::vector<StackMap> maps;
  for (const llvm::object::SectionRef& section : file->sections()) {
    if (llvm::cantFail(section.getName()) != ".llvm_stackmaps") continue;
    Parser parser(llvm::arrayRefFromStringRef(llvm::cantFail(section.getContents())));
    for (const auto& record : parser.records()) {
      StackMap& map = maps.emplace_back(StackMap{record.getID(), record.getInstructionOffset(), {}});
      for (unsigned i = kFirstOperand; i < record.getNumLocations(); i++)
        map.operands.push_back(location_of(parser, record.getLocation(i)));
    }
  }
  return maps;
}

}  // namespace weft::jit
