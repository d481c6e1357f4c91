#include "api/quantity.h"

#include <gmock/gmock.h>

#include "base/random.h"
#include "support/rooms.h"

namespace berth {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

TEST(Quantity, IsReadExactlyAndPrintedCanonically) {
  const struct {
    const char* text;
    int64_t units;
    int64_t millis;
    const char* canonical;
  } cases[] = {
      {"0", 0, 0, "0"},
      {"Gi", 0, 0, "0"},
      {"100m", 1, 100, "100m"},
      {" 1.5 ", 2, 1500, "1500m"},
      {"-1.5", -2, -1500, "-1500m"},
      {"1000", 1000, 1000000, "1k"},
      {"1e4", 10000, 10000000, "10e3"},
      {"129E6", 129000000, 129000000000, "129e6"},
      {"1E", 1000000000000000000, kLargest, "1E"},
      {"1.5Gi", 1610612736, 1610612736000, "1536Mi"},
      {"0.5Ki", 512, 512000, "512"},
      {"0.1Ki", 103, 102400, "102400m"},
      {"0.0000000001", 1, 1, "1n"},
      {"1e-999999999999", 1, 1, "1e-9"},
      {"9007199254740993", 9007199254740993, 9007199254740993000, "9007199254740993"},
      {"100Ei", kLargest, kLargest, "9223372036854775807"},
      {"1e999999999999", kLargest, kLargest, "1e27"},
  };
  for (const auto& [text, units, millis, canonical] : cases) {
    const Result<Quantity> quantity = Quantity::parse(text);
    ASSERT_TRUE(quantity) << text;
    EXPECT_EQ(quantity->units(), units) << text;
    EXPECT_EQ(quantity->millis(), millis) << text;
    EXPECT_EQ(quantity->text(), canonical) << text;
  }
}

TEST(Quantity, IsRefusedInTheApiServersWords) {
  for (const char* text : {"", "512mb", "0,5", "1.2.3", "1 Gi", "0x10"}) {
    EXPECT_THAT(Quantity::parse(text).error().cause, testing::StartsWith("quantities must match")) << text;
  }
  for (const char* text : {"1K", "1mi", "1e"})
    EXPECT_EQ(Quantity::parse(text).error().cause, "unable to parse quantity's suffix") << text;
}

TEST(Quantity, ASumKeepsTheFormatOfItsFirstNonZeroPart) {
  Quantity sum;
  sum += *Quantity::parse("1Mi");
  sum += *Quantity::parse("1024");
  EXPECT_EQ(sum.text(), "1025Ki");
}

TEST(Quantity, ReadsBackWhatItPrints) {
  constexpr std::array kSuffixes = {"", "n", "m", "k", "G", "Ki", "Gi", "Ti", "e2", "e-5"};
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text = std::to_string(random.below(100000)) + ".";
    text += std::to_string(random.below(3) * random.below(1000));
    const Quantity quantity = *Quantity::parse(text += kSuffixes.at(random.below(kSuffixes.size())));
    EXPECT_TRUE(std::is_eq(*Quantity::parse(quantity.text()) <=> quantity)) << text;
  }
}

}  // namespace
}  // namespace berth
