// Bodies that attract each other: scalar floats, and square roots.
#include <math.h>
#include <stdio.h>

enum { BODIES = 24, STEPS = 600000 };
static struct Body { double x, y, z, vx, vy, vz, mass; } bodies[BODIES];

static void attract(struct Body* p, struct Body* q) {
  double dx = p->x - q->x, dy = p->y - q->y, dz = p->z - q->z;
  double square = dx * dx + dy * dy + dz * dz + 1, pull = 0.001 / (square * sqrt(square));
  p->vx -= dx * q->mass * pull, p->vy -= dy * q->mass * pull, p->vz -= dz * q->mass * pull;
  q->vx += dx * p->mass * pull, q->vy += dy * p->mass * pull, q->vz += dz * p->mass * pull;
}

int main(void) {
  for (int i = 0; i < BODIES; i++) bodies[i] = (struct Body){i % 5, i % 7, i % 3, 0, 0, 0, 1 + i % 4};
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < BODIES; i++)
      for (int j = 0; j < i; j++) attract(&bodies[i], &bodies[j]);
    for (struct Body* p = bodies; p < bodies + BODIES; p++)
      p->x += p->vx * 0.001, p->y += p->vy * 0.001, p->z += p->vz * 0.001;
  }
  printf("%.6f\n", bodies[0].x);
}
