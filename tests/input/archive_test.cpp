#include "input/bytes/archive.h"

#include <gmock/gmock.h>

#include "input/tar.h"

namespace berth {
namespace {

using testing::StartsWith;

std::string two_files() { return tar_entry("a", std::string(600, 'x')) + tar_entry("b", "y") + tar_end(); }

// The entries' paths, none of which is read; or the error.
std::string paths_in(std::string_view bytes, const ArchiveLimits& limits = {}) {
  std::string paths;
  const Result<> read = read_archive(
      bytes_of_text(bytes), "t",
      [&](std::string_view path, const ByteReader&) -> Result<> {
        paths += path;
        return {};
      },
      limits);
  return read ? paths : read.error().text();
}

TEST(Archive, LimitsCountWhatIsSkippedToo) {
  EXPECT_EQ(paths_in(two_files(), {.entries = 2, .bytes = 601}), "ab");
  EXPECT_EQ(paths_in(two_files(), {.entries = 1}), "t: the archive has more than 1 entries");
  EXPECT_THAT(paths_in(two_files(), {.bytes = 600}), StartsWith("t: the archive unpacks to more than"));
}

TEST(Archive, ATarThatIsCutShortAnywhereIsRefused) {
  const std::string tar = two_files();
  for (size_t size = kTarBlock; size <= tar.size() - 2 * kTarBlock; size += kTarBlock / 4)
    EXPECT_THAT(paths_in(tar.substr(0, size)), testing::HasSubstr("cut short")) << size;
}

TEST(Archive, TextIsNeverTakenForOne) {
  EXPECT_EQ(is_archive(two_files()), true);
  for (const std::string& text : {std::string(), std::string("BZh9"), std::string(256, '#') + "mustard  \n"})
    EXPECT_TRUE(is_archive(text) == false && !is_compressed(text)) << text;
}

}  // namespace
}  // namespace berth
