#include "jit/graph/helper.h"

#include <gtest/gtest.h>

#include "jit/graph/print.h"

namespace weft::jit {
namespace {

std::string signature_of(const Helper& helper) {
  std::string text;
  for (const Helper::Part& parameter : helper.parameters)
    text += parameter.type == type::kTagged ? "value " : print_type(parameter.type) + ' ';
  return text + "-> " + print_type(helper.result.type);
}

TEST(Helper, HasTheSignatureOfItsFunction) {
  auto signature = [](auto function) { return signature_of(Helper("test", +function, Helper::pure())); };
  EXPECT_EQ(signature([](Thread&, String* string, size_t) { return string; }), "none string integer -> string");
  EXPECT_EQ(signature([](Runtime*, const Object*, Value value) { return value; }), "none object|instance value -> any");
  EXPECT_EQ(signature([](double number, CellKind) { return number > 0; }), "float integer -> boolean");
  EXPECT_EQ(signature([](const Value*, Userdata*) {}), "pointer userdata -> none");
}

TEST(Helper, MayPromiseFewerTags) {
  Helper helper("test", +[] { return Value::nil(); }, Helper::pure(), type::kNil | type::kString);
  EXPECT_EQ(signature_of(helper), "-> nil|string");
}

}  // namespace
}  // namespace weft::jit
