// The instructions that are JavaScript's own.
#pragma once

#include "vm/ops/js_arithmetic.h"
#include "vm/ops/js_comparison.h"
#include "vm/ops/js_control.h"
#include "vm/ops/js_functions.h"
#include "vm/ops/js_objects.h"
#include "vm/ops/js_properties.h"
