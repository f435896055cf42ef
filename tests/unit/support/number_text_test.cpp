#include "vm/js/support/number_text.h"

#include <gtest/gtest.h>

#include <cmath>

#include "vm/js/support/float16.h"

namespace weft::js {
namespace {

std::string shortest(double number) {
  NumberBuffer buffer;
  return std::string(format_number(number, buffer));
}

TEST(NumberText, SwitchesToExponentsWhereTheStandardSays) {
  EXPECT_EQ(shortest(-0.0), "0");
  EXPECT_EQ(shortest(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(shortest(123456789e12), "123456789000000000000");
  EXPECT_EQ(shortest(1e21), "1e+21");
  EXPECT_EQ(shortest(-1.5e-6), "-0.0000015");
  EXPECT_EQ(shortest(1.5e-7), "1.5e-7");
  EXPECT_EQ(shortest(5e-324), "5e-324");
}

TEST(NumberText, RoundsTheExactValueWithTiesAway) {
  EXPECT_EQ(format_fixed(2.5, 0), "3");
  EXPECT_EQ(format_fixed(0.5, 0), "1");
  EXPECT_EQ(format_fixed(1.005, 2), "1.00");
  EXPECT_EQ(format_fixed(-1e-9, 2), "-0.00");
  EXPECT_EQ(format_fixed(99.999, 2), "100.00");
  EXPECT_EQ(format_fixed(0.1, 25), "0.1000000000000000055511151");
  EXPECT_EQ(format_precision(999.9, 3), "1.00e+3");
  EXPECT_EQ(format_precision(0, 3), "0.00");
  EXPECT_EQ(format_exponential(25, 0), "3e+1");
  EXPECT_EQ(format_exponential(0.00125, std::nullopt), "1.25e-3");
}

TEST(NumberText, OtherRadixes) {
  EXPECT_EQ(format_radix(-255.5, 16), "-ff.8");
  EXPECT_EQ(format_radix(0x1p70, 32), "100000000000000");
  EXPECT_EQ(format_radix(0.1, 16), "0.1999999999999a");
}

TEST(NumberText, Parses) {
  EXPECT_EQ(parse_number("+.5e1"), 5);
  EXPECT_EQ(parse_number("5."), 5);
  EXPECT_EQ(parse_number("-1e999"), -INFINITY);
  EXPECT_EQ(parse_number("1000e-999"), 0);
  EXPECT_EQ(parse_number("0x2000000000000100000001"), 0x1.0000000000001p85);
  for (auto text : {".", "1e", "0x", "-0x1", "inf", "1_0", "+"}) EXPECT_TRUE(std::isnan(parse_number(text))) << text;
}

TEST(Float16, EveryValueSurvivesAndTiesGoToEven) {
  for (uint16_t bits = 0; bits <= 0x7C00; ++bits) EXPECT_EQ(to_float16(from_float16(bits)), bits);
  EXPECT_EQ(from_float16(to_float16(2049)), 2048);
  EXPECT_EQ(from_float16(to_float16(2049.0000001)), 2050);
  EXPECT_EQ(from_float16(to_float16(-65520)), -INFINITY);
}

}  // namespace
}  // namespace weft::js
