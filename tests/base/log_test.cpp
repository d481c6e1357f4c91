#include "base/log.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "base/text.h"
#include "support/rooms.h"

namespace berth {
namespace {

const Time kTime = *parse_time("2026-01-02T03:04:05.000006Z");

TEST(Log, TextHasKlogsHeaderAndQuotesOnlyText) {
  const std::string line = format_log_line(
      LogFormat::Text, kTime, LogLevel::Warning, "Slow",
      {{"pod", Symbol("web")}, {"tries", 2}, {"gated", false}, {"wait", Duration(1'500'000)}});
  EXPECT_TRUE(line.starts_with("W0102 03:04:05.000006 ")) << line;
  EXPECT_TRUE(line.ends_with("] \"Slow\" pod=\"web\" tries=2 gated=false wait=\"1.5s\"\n")) << line;
}

TEST(Log, AValueCannotForgeAFieldOrALineOrCommandATerminal) {
  const std::string line =
      format_log_line(LogFormat::Text, kTime, LogLevel::Info, "Seen", {{"pod", "a\" b=\"\\\n\x1b[2J"}});
  EXPECT_EQ(line.substr(line.find("pod=")), R"(pod="a\" b=\"\\\x0a\x1b[2J")"
                                            "\n");
}

TEST(Log, JsonIsOneObjectWithItsTimeInMilliseconds) {
  EXPECT_EQ(
      format_log_line(LogFormat::Json, kTime, LogLevel::Error, "Lost", {{"err", "\"x\""}, {"code", 409}}),
      R"({"ts":1767323045000.006,"level":"error","msg":"Lost","err":"\"x\"","code":409})"
      "\n");
}

TEST(Log, VerbosityEnablesItsLevelAndThoseBelow) {
  configure_logs(LogFormat::Text, 2);
  EXPECT_TRUE(log_enabled(2));
  EXPECT_FALSE(log_enabled(3));
  configure_logs(LogFormat::Text, 0);
}

TEST(Log, LinesOfDifferentThreadsStayWhole) {
  testing::internal::CaptureStderr();
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([] {
        for (int i = 0; i < 50; ++i) log_info("Tick", {{"node", "a"}});
      });
    }
  }
  const std::string written = testing::internal::GetCapturedStderr();
  const std::vector<std::string_view> lines = split(trim(written), '\n');
  EXPECT_EQ(lines.size(), 200);
  for (const std::string_view line : lines) EXPECT_TRUE(line.ends_with("] \"Tick\" node=\"a\"")) << line;
}

}  // namespace
}  // namespace berth
