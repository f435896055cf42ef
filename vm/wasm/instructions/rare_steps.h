// What WasmRareStep does. The comments give its operands in their order: those of the operator, and then its
// immediates.
#pragma once

#include <cstdint>

namespace weft::wasm {

enum class RareStep : uint8_t {
  GetElement,     // index, table
  SetElement,     // index, value, table
  InitTable,      // to, from, count, segment, table
  DropElements,   // segment
  CopyTable,      // to, from, count, the table to copy to, the one to copy from
  GrowTable,      // value, count, table
  TableSize,      // table
  FillTable,      // to, value, count, table
  MemorySize,     // none
  GrowMemory,     // pages
  InitMemory,     // to, from, count, segment
  DropData,       // segment
  CopyMemory,     // to, from, count
  FillMemory,     // to, byte, count
  GetGlobal,      // global, which holds a reference
  SetGlobal,      // value, global
  Throw,          // the payload, tag
  MakeRef,        // error, which becomes an exnref
  ThrowRef,       // exnref, which traps if it is null
  Rethrow,        // error
  PassTrap,       // error, which is thrown again if no handler may have it
  HasTag,         // error, tag
  Payload,        // error, tag
  FromHost,       // value, type
  ToHost,         // value, type
  PackResults,    // the results
  UnpackResults,  // the one result of a host's function
};

}  // namespace weft::wasm
