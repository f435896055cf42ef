// The instructions that are JavaScript's own.
#pragma once

#include "vm/js/instructions/arithmetic.h"
#include "vm/js/instructions/comparison.h"
#include "vm/js/instructions/control.h"
#include "vm/js/instructions/functions.h"
#include "vm/js/instructions/objects.h"
#include "vm/js/instructions/properties.h"
