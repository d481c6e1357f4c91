// The input is an OpenShift Template. It must expand alike each time, and only where it names a parameter.
#include "base/json_writer.h"
#include "fuzz/fuzz.h"
#include "input/parse_objects.h"
#include "load/openshift_template.h"

namespace berth {
namespace {

// Writes the objects, less their metadata, which a Template may label.
struct Bodies {
  Result<> operator()(const InputObject& object) const {
    for (const Value member : object.tree) {
      if (member.key() != "metadata") json += JsonWriter().key(member.key()).value(member).take();
    }
    return {};
  }

  std::string& json;
};

Result<std::string> expand(const InputObject& input, const std::vector<std::string>& assignments) {
  std::string json;
  return TemplateExpander::with_parameters(assignments)
      .and_then([&](TemplateExpander expander) {
        return expander.expand(input, "dev", Bodies{json}).and_then([&] {
          return expander.check_all_used();
        });
      })
      .map([&] { return json; });
}

void fuzz_template(const InputObject& input) {
  const Result<std::string> expanded = expand(input, {});
  if (!expanded) return require(expanded.error().source.line > 0, "an error names the line");

  // Of parameters with one name, the last counts.
  std::vector<std::string> last;
  for (const Value parameter : input.tree["parameters"]) {
    const std::string_view name = parameter["name"].text();
    const std::string_view value = parameter["value"].text();
    last.clear();
    if (!name.empty() && name.find('=') == std::string_view::npos && !value.empty())
      last.push_back(std::string(name).append("=").append(value));
  }
  require_same(expand(input, last).value_or("an error"), *expanded,
               "each run is alike, also if -p gives a parameter its own value");

  if (JsonWriter().value(input.tree).take().find("${") != std::string::npos) return;
  std::string written;
  for (const Value object : input.tree["objects"])
    visit_objects(object, input.source, {"dev"}, Bodies{written});
  require_same(*expanded, written, "what names no parameter stays as it is written");
}

}  // namespace

void fuzz(std::string_view input) {
  parse_objects(input, "input", {.all_lines = true}, [](const InputObject& object) {
    if (is_template(object)) fuzz_template(object);
    return Result<>();
  });
}

}  // namespace berth
