// Fills trees whose nodes come from malloc, and follows their pointers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 20000, ROUNDS = 400 };
struct Node { struct Node *left, *right; uint32_t key; };

static void insert(struct Node** place, uint32_t key) {
  while (*place != NULL) place = key < (*place)->key ? &(*place)->left : &(*place)->right;
  *place = malloc(sizeof **place);
  **place = (struct Node){NULL, NULL, key};
}

static int free_for_height(struct Node* node) {
  if (node == NULL) return 0;
  int left = free_for_height(node->left), right = free_for_height(node->right);
  free(node);
  return 1 + (left > right ? left : right);
}

int main(void) {
  uint32_t state = 1, heights = 0;
  for (int round = 0; round < ROUNDS; round++) {
    struct Node* root = NULL;
    for (int i = 0; i < KEYS; i++) insert(&root, state = state * 1664525 + 1013904223);
    heights += free_for_height(root);
  }
  printf("%u\n", heights);
}
