// An interpreter: one loop around a switch. Its program counts the steps of Collatz sequences.
#include <stdint.h>
#include <stdio.h>

enum { PUSH, GET, SET, ADD, MULTIPLY, HALVE, IS_ODD, JUMP, JUMP_IF, STOP };
enum { NUMBER, STEPS };
int program[] = {GET, STEPS, PUSH, 1, ADD, SET, STEPS, GET, NUMBER, IS_ODD, JUMP_IF, 19,
                 GET, NUMBER, HALVE, SET, NUMBER, JUMP, 29,
                 GET, NUMBER, PUSH, 3, MULTIPLY, PUSH, 1, ADD, SET, NUMBER,
                 GET, NUMBER, PUSH, -1, ADD, JUMP_IF, 0, STOP};

static void run(int64_t* variables) {
  int64_t stack[8], *top = stack;
  for (int* next = program;;) {
    switch (*next++) {
      case PUSH: *++top = *next++; break;
      case GET: *++top = variables[*next++]; break;
      case SET: variables[*next++] = *top--; break;
      case ADD: top--, top[0] += top[1]; break;
      case MULTIPLY: top--, top[0] *= top[1]; break;
      case HALVE: *top >>= 1; break;
      case IS_ODD: *top &= 1; break;
      case JUMP: next = program + *next; break;
      case JUMP_IF: next = *top-- ? program + *next : next + 1; break;
      default: return;
    }
  }
}

int main(void) {
  int64_t variables[2] = {0};
  for (int start = 2; start < 300000; start++) variables[NUMBER] = start, run(variables);
  printf("%lld\n", (long long)variables[STEPS]);
}
