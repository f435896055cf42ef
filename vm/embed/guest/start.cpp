// What a shared library does as it is loaded, and as the process ends.
#include "vm/embed/engine.h"
