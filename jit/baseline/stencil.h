// A stencil is an instruction's fast path as machine code with holes. The build makes one for each instruction.
// Its usual path is `hot`, and falls into the next instruction's; the rest is `cold`, and goes after the function.
#pragma once

#include <span>

#include "gc/base.h"

namespace weft::jit {

// jit/x86_64/stencils.cpp names each of the first group `weft_hole_<name>`.
// clang-format off
#define WEFT_HOLES(X)                                                                                                \
  X(offset_a) X(offset_b) X(offset_c) X(number_a) X(number_b) X(number_c) X(number_x) X(takes_open) X(constant_b)    \
  X(constant_x) X(feedback) X(site) X(next) X(target)
// clang-format on

enum class Hole : uint8_t {
#define WEFT_HOLE(name) name,
  WEFT_HOLES(WEFT_HOLE)
#undef WEFT_HOLE
      hot,  // This stencil's own two parts.
  cold,
  external,  // Something of the VM's. Its form is kRelative32, so the VM may be loaded anywhere.
};

struct Patch {
  enum Form : uint8_t { kAbsolute32, kAbsolute64, kRelative32 };

  uint16_t offset;
  Form form;
  Hole hole;
  int32_t addend;
  const void* external;
};

struct StencilPart {
  std::span<const uint8_t> code;
  std::span<const Patch> patches;
};

struct Stencil {
  StencilPart hot, cold;
};

extern const Stencil kStencils[];  // By opcode.

}  // namespace weft::jit
