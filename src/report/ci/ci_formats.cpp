#include "report/ci/ci_formats.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/crc.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <map>
#include <set>

#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace berth::report {
namespace {

using Level = Remark::Level;

// The only control characters in it are the newlines between its lines.
std::string whole_text(const Remark& remark) {
  std::string text = printable(remark.subject + ": " + remark.summary);
  if (!remark.rendered_from.empty()) text += "\nrendered from " + printable(remark.rendered_from);
  for (const std::string& line : remark.details) text += "\n" + printable(line);
  return text;
}

// Standard input is no place that a CI system can show.
std::string_view file_of(const Remark& remark) {
  const std::string_view file = remark.source.file;
  if (file == "standard input") return {};
  return file.starts_with("./") ? file.substr(2) : file;
}

template <class Predicate>
std::string percent_encoded(std::string_view text, Predicate is_special) {
  std::string out;
  for (const char c : text)
    out +=
        c == '%' || is_special(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  return out;
}

std::string uri_of(std::string_view file) {
  const auto is_special = [](char c) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    return !is_letter && std::string_view("/-._~").find(c) == std::string_view::npos;
  };
  return (file.starts_with('/') ? "file://" : "") + percent_encoded(file, is_special);
}

// GitHub drops a result that lacks a file or a line, so what has no file names where it came from.
Source sarif_place(const Remark& remark) {
  const int line = std::max(remark.source.line, 1);
  if (const std::string_view file = file_of(remark); !file.empty()) return {std::string(file), line};
  if (!remark.rendered_from.empty()) return {remark.rendered_from, 1};
  return {remark.source.file.empty() ? "cluster" : "standard-input", line};
}

void write_location(JsonWriter& json, const Remark& remark) {
  const Source place = sarif_place(remark);
  json.key("locations").open_list().open_map().key("physicalLocation").open_map();
  json.key("artifactLocation").open_map().field("uri", uri_of(place.file)).close_map();
  json.key("region").open_map().field("startLine", place.line).close_map().close_map();
  json.key("logicalLocations").open_list().open_map().field("fullyQualifiedName", remark.subject);
  json.close_map().close_list().close_map().close_list();
}

// In a message, "{0}" is a placeholder and "[text](target)" is a link.
std::string sarif_message(std::string text) {
  boost::replace_all(text, "{", "{{");
  boost::replace_all(text, "}", "}}");
  boost::replace_all(text, "](", "] (");
  return text;
}

// The same in every release, and whatever the message says.
std::string fingerprint_of(const Remark& remark) {
  const std::string text = remark.rule + "/" + remark.subject;
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", crc.checksum());
}

void write_rule(JsonWriter& json, std::string_view suite, std::string_view rule) {
  json.open_map().field("id", rule);
  const std::string title = fmt::format("{}: {}", suite, rule);
  for (const std::string_view key : {"shortDescription", "fullDescription"})
    json.key(key).open_map().field("text", title).close_map();
  json.key("help").open_map().field("text", fmt::format("See {} --help.", suite)).close_map().close_map();
}

// CI systems keep only one test of each name. The first about a subject is named after it, and later ones
// after their rule too.
class TestNames {
 public:
  std::string next(const Remark& remark) {
    const std::string subject = printable(remark.subject);
    std::string name = subject;
    while (!taken_.insert(name).second) {
      const int count = ++repeats_[{subject, remark.rule}];
      name = fmt::format("{} ({}{})", subject, remark.rule, count == 1 ? "" : fmt::format(" {}", count));
    }
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::pair<std::string, std::string>, int> repeats_;
};

std::string junit_case(std::string_view suite, std::string_view name, const Remark& remark) {
  std::string text = fmt::format(R"(    <testcase classname="{}.{}" name="{}")", xml_text(suite),
                                 xml_text(remark.rule), xml_text(name));
  if (const std::string_view file = file_of(remark); !file.empty()) {
    text +=
        fmt::format(R"( file="{}" line="{}")", xml_text(printable(file)), std::max(remark.source.line, 1));
  }
  const std::string summary = xml_text(printable(remark.summary));
  const std::string body = xml_text(whole_text(remark));
  const std::string output = fmt::format("<system-out>{}</system-out>", body);
  const std::string inner =
      remark.level == Level::Error ? fmt::format(R"(<failure message="{}">{}</failure>)", summary, body)
      : remark.level == Level::Unknown
          ? fmt::format(R"(<skipped message="{}"/>{})", summary, remark.details.empty() ? "" : output)
          : output;
  return fmt::format("{}>\n      {}\n    </testcase>\n", text, inner);
}

std::string sarif_of(std::string_view suite, std::span<const Remark> remarks) {
  JsonWriter json;
  json.open_map().field("$schema", "https://json.schemastore.org/sarif-2.1.0.json").field("version", "2.1.0");
  json.key("runs").open_list().open_map().key("results").open_list();
  std::set<std::string_view> rules;
  std::map<std::string, int> occurrences;
  for (const Remark& remark : remarks) {
    if (remark.level == Level::Pass) continue;
    rules.insert(remark.rule);
    json.open_map().field("ruleId", remark.rule);
    json.field("level", remark.level == Level::Error     ? "error"
                        : remark.level == Level::Warning ? "warning"
                                                         : "note");
    json.key("message").open_map().field("text", sarif_message(whole_text(remark))).close_map();
    write_location(json, remark);
    // Left to itself, GitHub tells the alerts of a rule apart by their lines, and many results share one.
    const std::string identity = fingerprint_of(remark);
    json.key("partialFingerprints").open_map();
    json.field("primaryLocationLineHash", fmt::format("{}:{}", identity, ++occurrences[identity]))
        .close_map();
    json.close_map();
  }
  json.close_list()
      .key("tool")
      .open_map()
      .key("driver")
      .open_map()
      .field("name", "berth")
      .key("rules")
      .open_list();
  for (const std::string_view rule : rules) write_rule(json, suite, rule);
  return json.close_list().close_map().close_map().close_map().close_list().close_map().take() + '\n';
}

std::string junit_of(std::string_view suite, std::span<const Remark> remarks) {
  const std::string counts =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="0")", xml_text(suite), remarks.size(),
                  std::ranges::count(remarks, Level::Error, &Remark::level));
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"{1}\">\n",
      counts, std::ranges::count(remarks, Level::Unknown, &Remark::level));
  TestNames names;
  for (const Remark& remark : remarks) text += junit_case(suite, names.next(remark), remark);
  return text + "  </testsuite>\n</testsuites>\n";
}

std::string github_of(std::span<const Remark> remarks) {
  const auto property = [](std::string_view text) {
    return percent_encoded(printable(text), [](char c) { return c == ':' || c == ','; });
  };
  std::string text;
  for (const Remark& remark : remarks) {
    if (remark.level == Level::Pass) continue;
    text += remark.level == Level::Error     ? "::error "
            : remark.level == Level::Warning ? "::warning "
                                             : "::notice ";
    if (const std::string_view file = file_of(remark); !file.empty())
      text += fmt::format("file={},line={},", property(file), std::max(remark.source.line, 1));
    text += fmt::format("title={}::{}\n", property(remark.rule),
                        percent_encoded(whole_text(remark), [](char c) { return c == '\n'; }));
  }
  return text;
}

}  // namespace

std::string place_text(const Source& source, std::string_view rendered_from) {
  return rendered_from.empty() ? source.text() : fmt::format("{}, from {}", source.text(), rendered_from);
}

std::string xml_text(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return boost::property_tree::xml_parser::encode_char_entities(join(lines, "\n"));
}

std::string ci_report(std::string_view format, std::string_view suite, std::span<const Remark> remarks) {
  if (format == "junit") return junit_of(suite, remarks);
  return format == "sarif" ? sarif_of(suite, remarks) : github_of(remarks);
}

}  // namespace berth::report
