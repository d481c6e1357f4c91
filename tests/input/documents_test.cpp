#include "input/documents.h"

#include <gmock/gmock.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "input/json/json.h"
#include "input/json/json_brackets.h"
#include "support/rooms.h"

namespace berth {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

// The documents as JSON with a space between them, or the error.
std::string read(std::string_view text, DuplicateKeys duplicates = DuplicateKeys::KeepLast) {
  const auto documents = parse_documents(text, "f", duplicates);
  if (!documents) return documents.error().text();
  std::string json;
  for (const Document& document : *documents) {
    json += (json.empty() ? "" : " ") + JsonWriter().value(document.root()).take();
  }
  return json;
}

void expect_all(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(read(text), expected) << text;
}

TEST(Yaml, ScalarsMeanWhatTheyMeanToKubectl) {
  expect_all({
      {"[yes, N, On, off, TRUE, y, tRue, 'yes']", R"([true,false,true,false,true,true,"tRue","yes"])"},
      {"[~, null, NULL, '', nil]", R"([null,null,null,"","nil"])"},
      {"[010, 0o17, 0x1F, 0b11, -0x10, 1_000, +5, 08, -0]", "[8,15,31,3,-16,1000,5,8,0]"},
      {"[1.0, .5, 1e3, 1.5e-7, 2., -1.25]", "[1,0.5,1000,1.5e-07,2,-1.25]"},
      {"[500m, 1.2.3, 1e999, 0x, 1:30, 2026-01-02, +-1, ., 1e]",
       R"(["500m","1.2.3","1e999","0x","1:30","2026-01-02","+-1",".","1e"])"},
      {"[!!str 5, !!int '5', !custom 5]", R"(["5",5,"5"])"},
      {"a: |\n  5\nb: >-\n  no\nc:\n", R"({"a":"5\u000a","b":"no","c":null})"},
      {"y: 1\n0x10: 2\n'n': 3", R"({"true":1,"16":2,"n":3})"},
  });
}

TEST(Yaml, AliasesMergeKeysAndDuplicatesMeanWhatTheyMeanToKubectl) {
  expect_all({
      {"a: &x {k: [1]}\nb: *x", R"({"a":{"k":[1]},"b":{"k":[1]}})"},
      {"- &x {a: 1, b: 2}\n- {<<: *x, b: 3}", R"([{"a":1,"b":2},{"a":1,"b":3}])"},
      {"{b: 3, <<: {b: 2}}", R"({"b":2})"},
      {"<<: [{a: 1}, {a: 2, b: 2}]", R"({"b":2,"a":1})"},
      {"'<<': 1", R"({"<<":1})"},
      {"a: &k name\n*k : 1", R"({"a":"name","name":1})"},
      {"a: {x: 1}\nb: 2\na: {z: 3, z: 4}", R"({"b":2,"a":{"z":4}})"},
      {R"({"a": 1, "a": 2})", R"({"a":2})"},
  });
  EXPECT_EQ(read("a: 1\na: 2", DuplicateKeys::KeepAll), R"({"a":1,"a":2})");
}

TEST(Yaml, TheLastDuplicateWinsInALargeMapToo) {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "k" + std::to_string(i) + ": old\n";
  EXPECT_THAT(read(text + "k99: new\n"), testing::EndsWith(R"("k98":"old","k99":"new"})"));
}

TEST(Documents, FilesAsPeopleSaveThemReadAsCleanOnes) {
  expect_all({
      {"", ""},
      {"# nothing\n---\n---\n", ""},
      {"---\na: 1\n---\n# Source: x\n---\nb: 2\n...\n", R"({"a":1} {"b":2})"},
      {"\n  a: 1\n  b: 2\n", R"({"a":1,"b":2})"},
      {"\xef\xbb\xbf"s + "a: |\r\n  x\r\n---\r\n\xef\xbb\xbf" + "b: 2\r\n", R"({"a":"x\u000a"} {"b":2})"},
      {"\xff\xfe"s + "a\0:\0 \0\xe9\0"s, "{\"a\":\"\xc3\xa9\"}"},
      {"\xfe\xff\0{\0\"\0a\0\"\0:\0t\0r\0u\0e\0}"s, R"({"a":true})"},
      {"a: caf\xe9 # \xff", "{\"a\":\"caf\xef\xbf\xbd\"}"},
      {"{\"a\":1}{\"b\":\"}\\\"\"}\n\t{\"c\":3.0}", R"({"a":1} {"b":"}\""} {"c":3})"},
      {"{\"a\":1}\n---\n{\"b\":2}\n---\nc: 3", R"({"a":1} {"b":2} {"c":3})"},
      {"{a: 1}", R"({"a":1})"},
      {"{\"a\": 1, # why\n \"b\": [2,],}", R"({"a":1,"b":[2]})"},
  });
}

TEST(Documents, BadTextIsRefusedWithItsLineAndCause) {
  expect_all({
      {"a:\n\tb: 1",
       "f:2: invalid YAML: found character that cannot start any token; indent with spaces, not tabs"},
      {"a: 1\nb: \"open\n\n",
       "f:2: invalid YAML: found unexpected end of stream; is a quote missing, or the file cut short?"},
      {"a: 1\nb: {{ .Values.b }}",
       "f:2: invalid YAML: a key is not text; is this a template that has not been rendered?"},
      {"a: 1\n\nb: \x01", "f:3: invalid YAML: control characters are not allowed; is this a text file?"},
      {"a: &x 1\n---\nb: *x",
       "f:3: invalid YAML: an alias has no anchor before it; quote a value that starts with *"},
      {"a: 1\n<<: 2", "f:2: invalid YAML: << takes a map or a list of maps"},
      {"a: .inf", "f:1: Kubernetes has no .inf or .nan; quote it if it is text"},
      {"{\"a\": 1}\n{\"a\": 1\n \"b\": 2}", "f:3: invalid JSON: expected ',' or '}'"},
      {"{\"a\":\n [1, tr", "f:2: invalid JSON: the text ends too soon; is it cut short?"},
      {"\xff\xfe"s + "a\0:"s, "f: the UTF-16 text is damaged or cut short"},
  });
}

TEST(Documents, NestingAndAliasExpansionAreCapped) {
  EXPECT_EQ(read(std::string(40000, '[')), "f:1: invalid YAML: it is nested more than 256 deep");
  EXPECT_EQ(read("{\"a\":" + std::string(40000, '[')), "f:1: invalid JSON: it is nested more than 256 deep");
  const std::string open(200, '[');
  const std::string close(200, ']');
  EXPECT_THAT(read("a: &a " + open + close + "\nb: " + open + "*a" + close),
              HasSubstr("f:2: invalid YAML: it is nested"));
  std::string bomb = "- &a " + std::string(10000, 'x') + "\n";
  for (int i = 0; i < 30; ++i) bomb += "- &a [*a, *a, *a, *a]\n";
  EXPECT_THAT(read(bomb), HasSubstr("aliases expand to more than 64 MiB"));
}

TEST(Documents, ACharacterMayStraddleTwoPiecesOfTheFile) {
  std::string euros;
  for (int i = 0; i < 100000; ++i) euros += "\xe2\x82\xac";
  EXPECT_TRUE(read("a: " + euros) == "{\"a\":\"" + euros + "\"}");
}

TEST(Documents, ValuesKnowTheirLinesInBothFormats) {
  for (const char* text : {"\n\na:\n  b:\n  - 1\n  - 2\n", "\n{\n\"a\":\n{\"b\": [\n1,\n2]}}"}) {
    const auto documents = parse_documents(text, "f");
    ASSERT_TRUE(documents) << text;
    const Value list = documents->front().root()["a"]["b"];
    EXPECT_EQ(documents->front().root()["a"].line(), 3);
    EXPECT_EQ(list.line(), 4);
    EXPECT_EQ((*++list.begin()).line(), 6);
  }
}

TEST(JsonParser, NamesTheLineOfAFaultAndNeverQuotesTheText) {
  JsonParser parser;
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{\n\"a\": hunter2}", "line 11: invalid JSON: expected a value; text needs double quotes"},
           {"[1,\n\n01]", "line 12: invalid JSON: a number is malformed or out of range"},
           {"[1,\n]", "line 10: invalid JSON: there is a comma before ']'"},
           {"{\"a\" 1}", "line 10: invalid JSON: expected ':' after the key"},
           {"[\"a,\n\"b\"]", "line 10: invalid JSON: a string has no closing quote"},
           {"{}\n{}", "line 11: invalid JSON: there is more text after the value"},
           {"", "line 10: invalid JSON: the text ends too soon; is it cut short?"}}) {
    const Result<Value> root = parser.parse(text, 10);
    EXPECT_EQ(root ? "" : root.error().text(), expected);
  }
  EXPECT_EQ(parser.parse(R"({"a": 18446744073709551615})").value()["a"].text(), "18446744073709551615");
}

TEST(JsonBrackets, WholeBlocksAndSingleBytesFindTheSameStops) {
  constexpr std::string_view kBytes = "{[{[}]\"\"\\\n                                  abc";
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text = "{";
    while (text.size() < 600) text += kBytes[random.below(kBytes.size())];
    text += std::string(200, '}');
    const auto stop = round % 2 == 0 ? JsonBrackets::Stop::AtEnd : JsonBrackets::Stop::AtListInRoot;
    JsonBrackets whole;
    JsonBrackets bytewise;
    whole.scan(text, stop);
    for (size_t size = 1; size <= text.size(); ++size) {
      if (bytewise.scan(std::string_view(text).substr(0, size), stop)) break;
    }
    ASSERT_EQ(whole.offset(), bytewise.offset()) << text;
    ASSERT_EQ(whole.lines(), bytewise.lines()) << text;
  }
}

}  // namespace
}  // namespace berth
