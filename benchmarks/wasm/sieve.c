// Counts primes: stores of bytes, far apart.
#include <stdio.h>
#include <string.h>

enum { LIMIT = 1000000, ROUNDS = 400 };
static char is_composite[LIMIT];

int main(void) {
  int count = 0;
  for (int round = 0; round < ROUNDS; round++) {
    memset(is_composite, 0, LIMIT);
    for (int i = 2; i < LIMIT - round; i++) {
      if (is_composite[i]) continue;
      count++;
      for (int multiple = 2 * i; multiple < LIMIT; multiple += i) is_composite[multiple] = 1;
    }
  }
  printf("%d\n", count);
}
