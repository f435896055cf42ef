/* A shop that lets scripts set its prices. It trusts them with no files, and with little time or memory. */
#include <stdio.h>
#include <string.h>
#include <weft.h>

static const char rules[] =
    "local shop = require 'shop'\n"
    "return {total = function(item, count)\n"
    "  return shop.price(item) * count - (count >= 10 and 100 or 0)\n"
    "end}";

static const char checkout[] =
    "import rules from 'rules'\n"
    "export async function receipt(item, count) {\n"
    "  await new Promise(resolve => setTimeout(resolve, 10))\n"
    "  return `${count} x ${item}: ${(rules.total(item, count) / 100).toFixed(2)}`\n"
    "}";

/* shop.price(item), for both languages. */
static weft_value price(weft_runtime* runtime, size_t count, const weft_value* arguments, void* data) {
  (void)count, (void)data;
  const char* item = weft_to_string(runtime, arguments[0], NULL);
  if (item == NULL || strcmp(item, "tea") != 0) return weft_raise(runtime, "we sell only tea");
  return weft_integer(350);
}

static void show(weft_runtime* runtime, weft_value result) {
  const char* text = weft_to_string(runtime, result, NULL);
  if (text != NULL)
    puts(text);
  else
    printf("failed: %s\n", weft_last_error(runtime)->message);
  weft_release(runtime, result);
}

static void buy(weft_runtime* runtime, weft_value receipt, const char* item, int count) {
  weft_value arguments[] = {weft_string(runtime, item), weft_integer(count)};
  weft_value promise = weft_call(runtime, receipt, 2, arguments);
  show(runtime, weft_await(runtime, promise));
  weft_release(runtime, promise);
  weft_release(runtime, arguments[0]);
}

int main(void) {
  weft_options options = {.max_heap = 64 << 20, .max_seconds = 5};
  weft_runtime* runtime = weft_new(&options);
  if (runtime == NULL) {
    fprintf(stderr, "%s\n", weft_last_error(NULL)->message);
    return 1;
  }

  weft_value shop = weft_object(runtime, WEFT_LUA);
  weft_set(runtime, shop, "price", weft_function(runtime, "shop.price", price, NULL, NULL));
  weft_define_module(runtime, "shop", shop);
  weft_define_module_text(runtime, "rules", WEFT_LUA, rules, strlen(rules));

  weft_value receipt = weft_get(runtime, weft_eval(runtime, WEFT_JS_MODULE, "checkout.js", checkout), "receipt");
  buy(runtime, receipt, "tea", 12);
  buy(runtime, receipt, "coffee", 1);

  show(runtime, weft_eval(runtime, WEFT_LUA, "nosy.lua", "io.open('accounts.txt'):read('a')"));
  weft_set_time_limit(runtime, 0.1);
  show(runtime, weft_eval(runtime, WEFT_JS, "endless.js", "for (;;) {}"));

  weft_free(runtime); /* With every handle that is left. */
  return 0;
}
