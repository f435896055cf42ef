// Places queens by recursion: little but calls and branches.
#include <stdio.h>

enum { SIZE = 15, ALL = (1 << SIZE) - 1 };

static int solutions(int columns, int rising, int falling) {
  if (columns == ALL) return 1;
  int count = 0;
  for (int free = ALL & ~(columns | rising | falling); free != 0; free &= free - 1) {
    int place = free & -free;
    count += solutions(columns | place, (rising | place) >> 1, ((falling | place) << 1) & ALL);
  }
  return count;
}

int main(void) { printf("%d\n", solutions(0, 0, 0)); }
