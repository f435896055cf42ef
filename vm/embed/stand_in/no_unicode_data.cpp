// Only JavaScript reads ICU's 30 MB of tables, and a lua_State has none. This keeps the linker from taking them.
#include <unicode/utypes.h>

extern "C" const char U_ICUDATA_ENTRY_POINT[1] = {};
