// Sorts by merging, and compares through a pointer to a function.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 500000, ROUNDS = 16 };
static int items[COUNT], spare[COUNT];

static int rises(int a, int b) { return a <= b; }
static int falls(int a, int b) { return a >= b; }

static void sort(int* list, int count, int (*is_in_order)(int, int)) {
  if (count < 2) return;
  int half = count / 2, left = 0, right = half, taken = 0;
  sort(list, half, is_in_order);
  sort(list + half, count - half, is_in_order);
  while (left < half)
    spare[taken++] = right == count || is_in_order(list[left], list[right]) ? list[left++] : list[right++];
  memcpy(list, spare, taken * sizeof *list);
}

int main(void) {
  uint32_t state = 1, sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT; i++) items[i] = (state = state * 1664525 + 1013904223) >> 8;
    sort(items, COUNT, round % 2 ? rises : falls);
    sum += items[COUNT / 3];
  }
  printf("%u\n", sum);
}
