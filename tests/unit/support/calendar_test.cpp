#include "vm/js/support/calendar.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <ctime>

namespace weft::js {
namespace {

class Calendar : public testing::Test {
  void SetUp() override {
    setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    tzset();
  }
};

std::string parsed(std::string_view text) {
  double time = parse_date(text);
  return std::isnan(time) ? "invalid" : format_iso_date(time);
}

TEST_F(Calendar, SplittingAndJoiningAgree) {
  for (double time = -8.64e15; time <= 8.64e15; time += 86'399'999'777) {
    DateFields fields = split_time(time);
    ASSERT_EQ(make_date(fields), time);
    ASSERT_LE(fields[kDayOfMonth], 31);
  }
  EXPECT_EQ(format_iso_date(make_date({2023, 14, 0})), "2024-02-29T00:00:00.000Z");
  EXPECT_EQ(format_utc_date(-8.64e15), "Tue, 20 Apr -271821 00:00:00 GMT");
}

TEST_F(Calendar, SkippedAndRepeatedHoursUseTheEarlierOffset) {
  EXPECT_EQ(parsed("2024-03-10T02:30"), "2024-03-10T07:30:00.000Z");
  EXPECT_EQ(parsed("2024-03-10T03:30"), "2024-03-10T07:30:00.000Z");
  EXPECT_EQ(parsed("2024-11-03T01:30"), "2024-11-03T05:30:00.000Z");
}

TEST_F(Calendar, ParsesCommonForms) {
  for (auto text : {"2024-03-05T22:00Z", "2024-03-05T23:00:00.0001+01:00", "2024-03-05 17:00", "3/5/2024 5:00 PM",
                    "March 5, 24 17:00", "Tue, 05-Mar-2024 22:00:00 GMT", "Tue Mar 05 2024 14:00:00 GMT-0800 (PST)"}) {
    EXPECT_EQ(parsed(text), "2024-03-05T22:00:00.000Z") << text;
  }
  EXPECT_EQ(parsed("2024-03"), "2024-03-01T00:00:00.000Z");
  EXPECT_EQ(parse_date(format_utc_date(-8.64e15)), -8.64e15);
  for (auto text : {"", "soon", "2024-13-01", "-000000-01-01", "2024-01-01T25:00", "+275760-09-13T00:00:00.001Z"}) {
    EXPECT_EQ(parsed(text), "invalid") << text;
  }
}

}  // namespace
}  // namespace weft::js
