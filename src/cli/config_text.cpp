#include "cli/config_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "config/yaml_writer.h"
#include "input/json.h"
#include "report/page.h"

namespace berth {
namespace {

using Rows = std::vector<Page::Row>;

// YAML's flow style, without quotes.
std::string one_line(Value value) {
  if (!value.is_map() && !value.is_list()) return std::string(value.text());
  std::vector<std::string> parts;
  for (const Value child : value)
    parts.push_back(value.is_map() ? fmt::format("{}: {}", child.key(), one_line(child)) : one_line(child));
  return value.is_map() ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
}

// An argument that is an empty list says nothing, and is left out.
void add_plugins(Rows& rows, Page::Row heading, Value plugins) {
  rows.emplace_back();
  rows.push_back(std::move(heading));
  for (const Value plugin : plugins) {
    rows.push_back({one_line(plugin["name"]), one_line(plugin["weight"]), one_line(plugin["from"])});
    for (const Value argument : plugin["arguments"]) {
      const std::string value = one_line(argument["value"]);
      if (value != "[]")
        rows.push_back({"  " + one_line(argument["name"]), "", one_line(argument["from"]), value});
    }
  }
}

}  // namespace

std::string effective_text(const std::string& json) {
  JsonParser parser;
  const Value root = parser.parse(json).value_or(Value());
  Page page;
  for (const Value profile : root["profiles"]) {
    page.line(fmt::format("Profile {}{}", profile["schedulerName"].text(),
                          profile["policy"].is_true() ? ", from a Policy: scores run from 0 to 10" : ""));
    Rows rows;
    add_plugins(rows, {"FILTER", "", "FROM", "VALUE"}, profile["filters"]);
    add_plugins(rows, {"SCORE", "WEIGHT", "FROM", "VALUE"}, profile["scores"]);
    add_plugins(rows, {"OTHER", "", "FROM", "VALUE"}, profile["others"]);
    page.table(rows, {Page::Align::Left, Page::Align::Right, Page::Align::Left});
    page.line();
  }
  const std::string settings = write_yaml(root["settings"]);
  for (const std::string_view line : split(trim(settings), '\n')) page.line(line);
  return page.take();
}

}  // namespace berth
