// A List's items have quick paths: a scanner for kubectl's YAML, a guess at where JSON ends, and a second
// thread. Each must give what libyaml or simdjson gives when it reads the whole document by itself.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "base/json_writer.h"
#include "base/random.h"
#include "base/text.h"
#include "input/documents.h"
#include "input/objects.h"
#include "input/parse_objects.h"
#include "input/yaml/yaml_block.h"

namespace berth {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kHead = "apiVersion: v1\nitems:\n";
constexpr std::string_view kTail = "kind: List\nmetadata:\n  resourceVersion: \"\"\n";

// Two objects with every form of text, as kubectl 1.34 printed them.
std::string kubectl_items() {
  std::stringstream text;
  text << std::ifstream("tests/input/kubectl.yaml").rdbuf();
  return text.str().substr(kHead.size(), text.str().size() - kHead.size() - kTail.size());
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

// All that a reader says of a value.
void dump(Value value, bool with_lines, std::string& text) {
  text += std::to_string(with_lines ? value.line() : 0);
  text.append(" ")
      .append(value.key())
      .append(" is ")
      .append(describe(value.kind()))
      .append(" ")
      .append(value.text());
  text += "(\n";
  for (const Value child : value) dump(child, with_lines, text);
  text += ")";
}

class Transcript : public DocumentSink {
 public:
  Transcript(std::string_view text, const ReadOptions& options) : with_lines_(options.all_lines) {
    TextStream stream(text, "f");
    if (const Result<> read = stream_documents(stream, options, *this); !read) text_ = read.error().text();
  }

  Result<> item(Value tree, int /*line*/) override {
    dump(tree, with_lines_, text_);
    return {};
  }

  Result<> document(Value root, int /*line*/) override {
    const auto are_items = [](Value member) { return member.key() == "items" && member.is_list(); };
    for (const Value member : root) {
      if (!are_items(member)) continue;
      for (const Value each : member) dump(each, with_lines_, text_);
    }
    for (const Value member : root) {
      if (!are_items(member)) dump(member, with_lines_, text_);
    }
    return {};
  }

  const std::string& text() const { return text_; }

 private:
  bool with_lines_;
  std::string text_;
};

void expect_same_as_whole(const std::string& text, bool with_lines = true) {
  const std::string quick = Transcript(text, {.stream_items = true, .all_lines = with_lines}).text();
  const std::string whole = Transcript(text, {.all_lines = with_lines}).text();
  const size_t at = std::ranges::mismatch(quick, whole).in1 - quick.begin();
  const size_t from = at - std::min<size_t>(at, 100);
  EXPECT_EQ(quick.substr(from, 200), whole.substr(from, 200)) << text.substr(0, 4000);
}

constexpr std::array kPieces = {" "sv,
                                "  "sv,
                                "\n"sv,
                                "\n\n"sv,
                                "\n  "sv,
                                "\n    "sv,
                                "\n      "sv,
                                "\n- "sv,
                                "\n  - "sv,
                                "\n---\n"sv,
                                "\n...\n"sv,
                                ":"sv,
                                ": "sv,
                                ":\n"sv,
                                "-"sv,
                                "- "sv,
                                "? "sv,
                                "#"sv,
                                " #"sv,
                                "'"sv,
                                "''"sv,
                                "\""sv,
                                "\\"sv,
                                "\\\n"sv,
                                "\\x41"sv,
                                "|"sv,
                                "|-"sv,
                                "|+"sv,
                                "|2"sv,
                                ">"sv,
                                "{}"sv,
                                "[]"sv,
                                "{"sv,
                                "]"sv,
                                ","sv,
                                "&a "sv,
                                "*a"sv,
                                "!!str "sv,
                                "%"sv,
                                "@"sv,
                                "<<"sv,
                                "~"sv,
                                "null"sv,
                                "y"sv,
                                "010"sv,
                                "1_0"sv,
                                "1.0"sv,
                                ".inf"sv,
                                "name"sv,
                                "\t"sv,
                                "\r"sv,
                                "\r\n"sv,
                                "\x01"sv,
                                "\x7f"sv,
                                "\xc2\x85"sv,
                                "\xc2\x9f"sv,
                                "\xc2\xa0"sv,
                                "\xe2\x80\xa8"sv,
                                "\xef\xbb\xbf"sv,
                                "\xef\xbf\xbe"sv,
                                "\xf0\x9f\x98\x80"sv,
                                "\xff"sv};

// An edit at the start of a line, of its content or of a value, at its end, or anywhere.
void edit(std::string& text, Random& random) {
  size_t at = random.below(text.size());
  const size_t line = text.rfind('\n', at) + 1;
  const std::array places = {at, line, text.find_first_not_of(' ', line), text.find(": ", at) + 2,
                             text.find('\n', at)};
  at = std::min(places[random.below(places.size())], text.size() - 1);
  const std::array lengths = {
      size_t{0}, size_t{0}, size_t{1}, size_t{2}, text.find(':', at) - at, text.find('\n', at) - at};
  const size_t length = std::min(lengths[random.below(lengths.size())], text.size() - 1 - at);
  text.replace(at, length, random.below(6) == 0 ? "" : kPieces[random.below(kPieces.size())]);
}

std::string indented(std::string_view text) {
  std::string all;
  for (const std::string_view line : split(text.substr(0, text.size() - 1), '\n'))
    all.append(line.empty() ? "" : "  ").append(line).append("\n");
  return all;
}

TEST(ListItems, TheScannerTakesAllThatKubectlPrinted) {
  const std::string items = kubectl_items();
  const std::string text = items + std::string(kTail);
  Document tree;
  const size_t first = scan_block_item(text, 0, 1, tree).bytes;
  EXPECT_EQ(tree.root()["data"]["literal"].text(), "#!/bin/sh\n\n  indented: yes # kept\n- dash\n");
  EXPECT_EQ(first + scan_block_item(std::string_view(text).substr(first), 0, 1, tree).bytes, items.size());
  expect_same_as_whole(std::string(kHead) + text);
}

// BERTH_PROPERTY_SEEDS sets how many seeds run.
int64_t property_seeds() {
  const char* wanted = std::getenv("BERTH_PROPERTY_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return wanted != nullptr ? parse_integer(wanted).value_or(0) : 500;
}

TEST(ListItems, EditedYamlGivesLibyamlsTreesLinesAndErrors) {
  const std::string original = kubectl_items() + "- a: 1\n  b: 2\n";
  for (int64_t seed = 0; seed < property_seeds() && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::string items = seed % 4 == 0 ? indented(original) : original;
    for (uint64_t edits = 1 + random.below(2); edits > 0; --edits) edit(items, random);
    expect_same_as_whole(std::string(kHead) + items + std::string(kTail));
  }
}

// The items as documents, each after a line of ---.
std::string as_documents(std::string_view items) {
  std::string all;
  for (const std::string_view line : split(items.substr(0, items.size() - 1), '\n')) {
    if (line.starts_with("- ")) all += "---\n# Source: a.yaml\n";
    all.append(line.substr(std::min<size_t>(line.size(), 2))).append("\n");
  }
  return all;
}

TEST(Documents, TheScannerTakesThemUpToTheNextSeparator) {
  const std::string text = as_documents(kubectl_items()) + "---\n" + std::string(kTail);
  Document tree;
  const ScannedItem first = scan_block_document(text, 1, tree);
  EXPECT_EQ(first.bytes, text.find("\n---\n") + 1);
  EXPECT_EQ(tree.root().line(), 3);
  EXPECT_EQ(tree.root()["data"]["literal"].text(), "#!/bin/sh\n\n  indented: yes # kept\n- dash\n");
}

TEST(Documents, EditedYamlGivesLibyamlsTreesLinesAndErrors) {
  const std::string original = as_documents(kubectl_items() + "- a: 1\n  b: 2\n");
  for (int64_t seed = 0; seed < property_seeds() && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::string documents = original;
    for (uint64_t edits = 1 + random.below(2); edits > 0; --edits) edit(documents, random);
    expect_same_as_whole("first: 1\n" + documents + "---\n" + std::string(kTail));
  }
}

TEST(Documents, LibyamlAndTheScannerTakeTurnsThroughMany) {
  const std::string many = repeated(as_documents(kubectl_items()), 100);
  for (const std::string_view odd :
       {"---\n"sv, "---\nitems:\n- a: 1\n- a: 2\n"sv, "--- a: 1\n"sv, "...\n%YAML 1.1\n---\na: 1\n"sv,
        "---\nkind: a\napiVersion: b\nkind: c\napiVersion: d\n"sv, "---\na: b: c\n"sv})
    expect_same_as_whole(fmt::format("{0}{1}{0}", many, odd));
}

TEST(ListItems, LibyamlAndTheScannerTakeTurnsThroughALongList) {
  const std::string many = repeated(kubectl_items(), 200);
  const std::string large = "- text: " + repeated("long ", 60'000) + "end\n";
  const std::string items = "- &a {k: 1}\n" + many + repeated("- k: *a # odd\n", 150) + large + many;
  for (const std::string_view end :
       {kTail, ""sv, "- a: b: c\n"sv, "- a: \x01\n"sv, "- a: 'cut\n"sv, "- a: 1\n b: 2\n"sv})
    expect_same_as_whole(std::string(kHead) + items + std::string(end));
}

TEST(ListItems, WhatANewParserWouldNotKnowKeepsTheListWithLibyaml) {
  const std::string items = kubectl_items();
  expect_same_as_whole("%TAG !k! tag:yaml.org,2002:\n---\nitems:\n" + items + "- a: !k!int '5'\n" +
                       std::string(kTail));
  expect_same_as_whole("# \xe2\x80\xa8\nitems:\n- a: 1\n- b: 2\n" + items + std::string(kTail));
  expect_same_as_whole(indented(std::string(kHead) + items + std::string(kTail)));
  expect_same_as_whole("{items: [\n{a: 1},\n{b: 2}], kind: List, metadata: {resourceVersion: ''}}");
}

TEST(ListItems, JsonReadsAlikeHoweverItIsLaidOut) {
  const std::string pretty =
      "{\n    \"a\": {\n        \"b\": \"}\\n\"\n    },\n    \"a\": [1.5, {}, \"\"]\n}";
  for (const std::string_view odd :
       {R"({"k":{"k":null},"j":true})", "{}", "{\n  \"a\": {\n},\n  \"b\": {\n}}", "{\n  \"a\": 1}",
        "{\r\n\t\"a\": 1\r\n}"}) {
    const std::string items = repeated(pretty + ",\n", 200) + repeated(std::string(odd) + " , ", 3);
    expect_same_as_whole("{\"items\": [" + items + items + pretty + "], \"kind\": \"List\"}", false);
  }
}

TEST(ListItems, AFaultDeepInALongListIsTheFirstAndHasItsLine) {
  const auto fault_of = [](const std::string& text) {
    int seen = 0;
    const Result<> read = parse_objects(text, "f", {}, [&seen](const InputObject&) {
      ++seen;
      return Result<>();
    });
    return fmt::format("{} after {}", read ? "none" : read.error().text(), seen);
  };
  const auto yaml = [](const char* name) {
    return fmt::format("- apiVersion: v1\n  kind: Node\n  metadata:\n    name: {}\n", name);
  };
  const auto json = [](const char* name) {
    return fmt::format(
        "{{\n \"apiVersion\": \"v1\", \"kind\": \"Node\",\n \"metadata\": {{\"name\": {}}}\n}},\n", name);
  };
  const std::string cause =
      "Node : metadata.name: expected a string, found a number; put it in quotes after 1000";
  EXPECT_EQ(
      fault_of("items:\n" + repeated(yaml("a"), 1000) + yaml("5") + repeated(yaml("a"), 1000) + yaml("[")),
      "f:4005: " + cause);
  const std::string good = repeated(json("\"a\""), 1000);
  EXPECT_EQ(fault_of("{\"items\": [\n" + good + json("5") + good + json("[")), "f:4004: " + cause);
  EXPECT_EQ(fault_of("{\"items\": [\n" + good + json("@") + good),
            "f:4004: invalid JSON: expected a value; text needs double quotes after 1000");
  // The same without a List, and so without commas.
  const auto alone = [&json](const char* name) {
    std::string text = json(name);
    return text.erase(text.size() - 2, 1);
  };
  const std::string many = repeated(alone("\"a\""), 1000);
  EXPECT_EQ(fault_of(many + alone("5") + many), "f:4003: " + cause);
  EXPECT_EQ(
      fault_of(many + "{\"kind\": \"List\", \"items\": [" + json("\"a\"") + alone("\"b\"") + "]}" + many),
      "none after 2002");
}

}  // namespace
}  // namespace berth
