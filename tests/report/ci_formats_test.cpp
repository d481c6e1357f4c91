#include "report/ci/ci_formats.h"

#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "input/json/json.h"
#include "support/rooms.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Sarif : public testing::Test {
 protected:
  Value results_of(const std::vector<Remark>& remarks) {
    return (*parser_.parse(ci_report("sarif", "berth check", remarks)).value()["runs"].begin())["results"];
  }

 private:
  JsonParser parser_;
};

TEST_F(Sarif, EveryResultHasAFileAndALine) {
  std::vector<std::string> places;
  for (const Value result : results_of({{.source = {"./my app.yaml", 3}},
                                        {.source = {"app.json"}},
                                        {.source = {"standard input", 7}},
                                        {.source = {"standard input", 7}, .rendered_from = "shop/web.yaml"},
                                        {}})) {
    const Value place = (*result["locations"].begin())["physicalLocation"];
    places.push_back(std::string(place["artifactLocation"]["uri"].text()) + ":" +
                     std::string(place["region"]["startLine"].text()));
  }
  EXPECT_THAT(places, ElementsAre("my%20app.yaml:3", "app.json:1", "standard-input:7", "shop/web.yaml:1",
                                  "cluster:1"));
}

TEST_F(Sarif, AMessageHoldsNoPlaceholderAndNoLink) {
  const Value results = results_of({{.subject = "a", .summary = "taint {0} [b](https://example.com) [c]"}});
  EXPECT_EQ((*results.begin())["message"]["text"].text(), "a: taint {{0}} [b] (https://example.com) [c]");
}

TEST_F(Sarif, ResultsOnOneLineAreDifferentAlertsWhateverTheirMessages) {
  std::set<std::string> prints;
  for (const std::string summary : {"today", "tomorrow"}) {
    for (const Value result : results_of({{.rule = "R", .subject = "a", .summary = summary},
                                          {.rule = "R", .subject = "a", .summary = summary},
                                          {.rule = "R", .subject = "b", .summary = summary}}))
      prints.emplace(result["partialFingerprints"]["primaryLocationLineHash"].text());
  }
  EXPECT_EQ(prints.size(), 3U);
}

TEST(Junit, NoTwoCasesShareAName) {
  const std::vector<Remark> remarks = {{.rule = "Pending", .subject = "a"},
                                       {.rule = "NotJudged", .subject = "a"},
                                       {.rule = "Pending", .subject = "a (NotJudged 2)"},
                                       {.rule = "NotJudged", .subject = "a"}};
  const std::string report = ci_report("junit", "berth check", remarks);
  std::vector<std::string_view> names;
  for (const std::string_view line : split(report, '\n')) {
    if (trim(line).starts_with("<testcase")) names.push_back(split(line, '"').at(3));
  }
  EXPECT_THAT(names, ElementsAre("a", "a (NotJudged)", "a (NotJudged 2)", "a (NotJudged 3)"));
}

TEST(Junit, HoldsNoMarkupAndNoCharacterThatXmlForbids) {
  const std::vector<Remark> remarks = {{.subject = "<a b=\"&\">\x01\uffff\xff"}};
  EXPECT_THAT(ci_report("junit", "berth check", remarks),
              HasSubstr(R"(name="&lt;a b=&quot;&amp;&quot;&gt;\x01\uffff\xff")"));
  EXPECT_EQ(xml_text("a\r\n\x1b\n"), "a\\x0d\n\\x1b\n");
}

}  // namespace
}  // namespace berth
