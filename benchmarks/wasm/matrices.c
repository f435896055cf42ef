// Multiplies matrices of doubles, in the order that a compiler can vectorise.
#include <stdio.h>

enum { N = 400, ROUNDS = 60 };
static double a[N][N], b[N][N], c[N][N];

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) a[i][j] = (i - j) / 7.0, b[i][j] = (i + 2 * j) % 13;
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < N; i++)
      for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++) c[i][j] += a[i][k] * b[k][j];
  printf("%.3f\n", c[17][N - 3]);
}
