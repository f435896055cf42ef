// A library that a module links, and that has something to write when the process ends.
#include <stdio.h>
#include <stdlib.h>

static int entries;

static void flush(void) { printf("the library's handler: %d entries\n", entries); }

__attribute__((destructor)) static void finish(void) { puts("the library's destructor"); }

void journal_add(void) {
  if (entries++ == 0) atexit(flush);
}
