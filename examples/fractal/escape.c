// How many steps a point takes to leave the Mandelbrot set. draw.lua says how to build this.
__attribute__((export_name("escape"))) int escape(double re, double im, int limit) {
  double x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && x * x + y * y <= 4; steps++) {
    double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return steps;
}
