// A stream cipher's rounds: additions and rotations of sixteen words, which are more than there are registers.
#include <stdint.h>
#include <stdio.h>

enum { BLOCKS = 8000000 };

static uint32_t rotate(uint32_t word, int places) { return word << places | word >> (32 - places); }

static inline void mix(uint32_t* x, int a, int b, int c, int d) {
  x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16), x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12);
  x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8), x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7);
}

int main(void) {
  uint32_t x[16] = {1, 2, 3, 4};
  for (int block = 0; block < BLOCKS; block++) {
    x[12] += block;
    for (int round = 0; round < 10; round++) {
      mix(x, 0, 4, 8, 12), mix(x, 1, 5, 9, 13), mix(x, 2, 6, 10, 14), mix(x, 3, 7, 11, 15);
      mix(x, 0, 5, 10, 15), mix(x, 1, 6, 11, 12), mix(x, 2, 7, 8, 13), mix(x, 3, 4, 9, 14);
    }
  }
  printf("%08x\n", x[5]);
}
