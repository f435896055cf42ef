// Debian's archive of ICU reads two of the C library's variables in a way that only an executable can. So the linker
// gives it these copies, which are brought up to date when it calls `tzset`, as it does before each reading.
#include <algorithm>

extern "C" {

extern char* __real_tzname[2];
extern long __real___timezone;
void __real_tzset();

char* __wrap_tzname[2];
long __wrap___timezone;

void __wrap_tzset() {
  __real_tzset();
  std::ranges::copy(__real_tzname, __wrap_tzname);
  __wrap___timezone = __real___timezone;
}
}
