#include "cli/commands/config_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "config/yaml_writer.h"
#include "input/json/json.h"
#include "report/text/page.h"

namespace berth::cli {
namespace {

using PluginRows = std::vector<Page::Row>;

// YAML's flow style, without quotes.
std::string flow_text(Value value) {
  if (!value.is_map() && !value.is_list()) return std::string(value.text());
  std::vector<std::string> parts;
  for (const Value child : value)
    parts.push_back(value.is_map() ? fmt::format("{}: {}", child.key(), flow_text(child)) : flow_text(child));
  return value.is_map() ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
}

// An argument that is an empty list says nothing, and is left out.
void add_plugins(PluginRows& rows, Page::Row heading, Value plugins) {
  rows.emplace_back();
  rows.push_back(std::move(heading));
  for (const Value plugin : plugins) {
    rows.push_back({flow_text(plugin["name"]), flow_text(plugin["weight"]), flow_text(plugin["from"])});
    for (const Value argument : plugin["arguments"]) {
      const std::string value = flow_text(argument["value"]);
      if (value != "[]")
        rows.push_back({"  " + flow_text(argument["name"]), "", flow_text(argument["from"]), value});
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
    PluginRows rows;
    add_plugins(rows, {"FILTER", "", "FROM", "VALUE"}, profile["filters"]);
    add_plugins(rows, {"SCORE", "WEIGHT", "FROM", "VALUE"}, profile["scores"]);
    add_plugins(rows, {"OTHER", "", "FROM", "VALUE"}, profile["others"]);
    page.whole_table(rows, {Page::Align::Left, Page::Align::Right, Page::Align::Left});
    page.line();
  }
  const std::string settings = write_yaml(root["settings"]);
  for (const std::string_view line : split(trim(settings), '\n')) page.line(line);
  return page.take();
}

}  // namespace berth::cli
