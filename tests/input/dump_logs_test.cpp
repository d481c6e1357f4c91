#include "input/dumps/dump_logs.h"
#include "support/rooms.h"

#include <gmock/gmock.h>

namespace berth {
namespace {

const std::string kOpening = "==== START logs for container c of pod a/b ====\n";
const std::string kClosing = "==== END logs for container c of pod a/b ====\n";
const std::string kOtherOpening = "==== START logs for container c of pod a/other ====\n";
const std::string kOtherClosing = "==== END logs for container c of pod a/other ====\n";

std::string filtered(const std::string& dump) {
  TextStream text(dump, "f");
  DumpLogs logs;
  TextStream rest = filter_lines(text, logs);
  while (true) {
    const Result<bool> more = rest.extend();
    if (!more) return more.error().text();
    if (!*more) return std::string(rest.window());
  }
}

TEST(DumpLogs, ALogBecomesAsManyEmptyLines) {
  EXPECT_EQ(filtered("a\n" + kOpening + "{\n---\n" + kClosing + "b"), "a\n\n\n\n\nb");
  EXPECT_EQ(filtered(kOpening + "no line break" + kClosing + kOtherOpening + kOtherClosing + "b"),
            "\n\n\n\nb");
  EXPECT_EQ(filtered(kOpening + "==== END logs for container d of pod a/b ====\n{}\n" + kClosing),
            "\n\n\n\n");
  EXPECT_EQ(filtered("a\nCluster info dumped to standard output\n"), "a\n\n");
  EXPECT_EQ(filtered("a: " + kOpening), "a: " + kOpening);
}

TEST(DumpLogs, ALogWithNoEndIsRefused) {
  EXPECT_EQ(filtered("a\n" + kOpening + "x\n"),
            "line 2: the dump ends inside the log that starts here; is it cut short?");
}

TEST(DumpLogs, AContainerThatPrintsItsOwnEndForgesNothing) {
  const std::string forged = kOpening + kClosing + "kind: Node\n";
  const std::string unbroken = kClosing.substr(0, kClosing.size() - 1);
  for (const std::string& rest :
       {kClosing, unbroken, kOpening + kClosing, "# " + kClosing, "a: |\n  " + kClosing,
        "#" + std::string(300'000, 'x') + kClosing, "# ==== END logs for " + kClosing,
        kOtherOpening + kClosing + kOtherOpening + kOtherClosing}) {
    EXPECT_THAT(filtered(forged + rest), testing::HasSubstr("the log that ended on line 2 ends here again"))
        << rest.substr(0, 100);
  }
  EXPECT_EQ(filtered(kOpening + unbroken + " \"\n{}\n" + unbroken), "\n\n\n");
}

TEST(DumpLogs, TheMarksAreFoundWhereverAPieceOfTheTextEnds) {
  constexpr size_t kPiece = 128 << 10;
  for (size_t size = kPiece - 100; size <= kPiece; size += 11) {
    const std::string line(size, 'x');
    EXPECT_EQ(filtered(kOpening + line + kClosing + "b"), "\n\nb") << size;
    EXPECT_TRUE(filtered(line + "\n" + kOpening + kClosing + "b") == line + "\n\n\nb") << size;
  }
  const std::string lines(2 * kPiece, '\n');
  EXPECT_TRUE(filtered(kOpening + lines + kClosing + "b") == lines + "\n\nb");
}

}  // namespace
}  // namespace berth
