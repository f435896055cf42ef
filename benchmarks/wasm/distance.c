// The edit distance of two texts, by dynamic programming over two rows.
#include <stdint.h>
#include <stdio.h>

enum { LENGTH = 24000 };
static char first[LENGTH], second[LENGTH];
static int rows[2][LENGTH + 1];

static int least(int a, int b) { return a < b ? a : b; }

int main(void) {
  uint32_t state = 7;
  for (int i = 0; i < LENGTH; i++) {
    first[i] = "acgt"[(state = state * 1664525 + 1013904223) >> 30];
    second[i] = "acgt"[(state = state * 1664525 + 1013904223) >> 30];
    rows[0][i + 1] = i + 1;
  }
  for (int i = 0; i < LENGTH; i++) {
    int *above = rows[i % 2], *row = rows[1 - i % 2];
    row[0] = i + 1;
    for (int j = 0; j < LENGTH; j++)
      row[j + 1] = least(above[j] + (first[i] != second[j]), 1 + least(above[j + 1], row[j]));
  }
  printf("%d\n", rows[LENGTH % 2][LENGTH]);
}
