#include "input/remedies.h"

#include <array>
#include <span>

#include "api/decode/value_remedies.h"
#include "base/text.h"

namespace berth::input {
namespace {

struct Sign {
  std::string_view start;
  std::string_view remedy;
};

constexpr std::string_view kForTable =
    "; this looks like a table, so run kubectl get with -o json or -o yaml";
constexpr std::string_view kForWebPage = "; this is a web page, so download the raw file";
constexpr std::string_view kForMessage = "; this is a command's message, so save only its standard output";
constexpr std::string_view kForConflict = "; resolve the merge conflict";

constexpr auto kFileSigns = std::to_array<Sign>({
    {"NAME  ", kForTable},
    {"NAMESPACE  ", kForTable},
    {"LAST SEEN  ", kForTable},
    {"Name:  ", "; this looks like kubectl describe, so run kubectl get with -o json or -o yaml"},
    {"<!DOCTYPE", kForWebPage},
    {"<!doctype", kForWebPage},
    {"<html", kForWebPage},
    {"No resources found", kForMessage},
    {"Error from server", kForMessage},
    {"Warning: ", kForMessage},
    {"$ ", "; remove the line with the command"},
});

constexpr auto kLineSigns = std::to_array<Sign>({
    {"```", "; remove the lines of backticks"},
    {"//", "; remove the // comments"},
    {"<<<<<<<", kForConflict},
    {"=======", kForConflict},
    {">>>>>>>", kForConflict},
    {"--", "; three plain dashes on a line of their own separate objects"},
});

constexpr auto kCharacterSigns = std::to_array<Sign>({
    {std::string_view("\0", 1), "; if this is text, save all of it as UTF-8"},
    {"\x1b", "; save it without the terminal's colours"},
    {"", "; is this a text file?"},
});

std::string_view remedy_among(std::span<const Sign> signs, std::string_view text) {
  for (const Sign& sign : signs) {
    if (text.starts_with(sign.start)) return sign.remedy;
  }
  return {};
}

}  // namespace

std::string_view remedy_for_start(std::string_view text) { return remedy_among(kFileSigns, trim(text)); }

std::string_view remedy_for_line(std::string_view line) {
  if (const std::string_view remedy = remedy_for_placeholder(line); !remedy.empty()) return remedy;
  if (line.find('\t') < line.find_first_not_of(" \t-")) return "; indent with spaces, not tabs";
  if (line.find("\u00a0") != std::string_view::npos) return "; replace the no-break spaces with plain ones";
  if (line.find("\u200b") != std::string_view::npos) return "; remove the zero-width spaces";
  const std::string_view remedy = remedy_among(kLineSigns, trim(line));
  return remedy.empty() ? remedy_for_start(line) : remedy;
}

std::string_view remedy_for_character(std::string_view text) { return remedy_among(kCharacterSigns, text); }

}  // namespace berth::input
