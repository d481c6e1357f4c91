#include "load/openshift_template.h"

#include <map>

#include "admission/faults.h"
#include "base/format.h"
#include "base/random.h"
#include "base/text.h"
#include "input/json/json.h"
#include "input/limits.h"

namespace berth::load {
namespace {

using Parameters = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view kDigits = "0123456789";

// What stands between the brackets of [a-z0-9]{8}. A range leaves out its last character, as it does for oc.
std::string alphabet_of(std::string_view text) {
  std::string alphabet;
  while (!text.empty()) {
    if (text.size() >= 3 && text[1] == '-') {
      for (char c = text[0]; c < text[2]; ++c) alphabet += c;
      text.remove_prefix(3);
      continue;
    }
    if (text.starts_with("\\A")) alphabet += "~!@#$%^&*()-_+={}[]\\|<,>.?/\"';:`";
    if (text.starts_with("\\a") || text.starts_with("\\w")) alphabet += kLetters;
    if (text.starts_with("\\a") || text.starts_with("\\w") || text.starts_with("\\d")) alphabet += kDigits;
    if (text.starts_with("\\w")) alphabet += '_';
    text.remove_prefix(text.size() >= 2 && text[0] == '\\' ? 2 : 1);
  }
  return alphabet;
}

std::optional<std::string> generate(std::string_view expression, Random random) {
  constexpr int64_t kLongest = 255;
  std::string value;
  while (true) {
    const size_t middle = expression.find("]{");
    const size_t open = expression.rfind('[', middle);
    const size_t close = expression.find('}', middle);
    if (open == std::string_view::npos || close == std::string_view::npos) return value.append(expression);
    const std::string alphabet = alphabet_of(expression.substr(open + 1, middle - open - 1));
    const int64_t length = parse_integer(expression.substr(middle + 2, close - middle - 2)).value_or(0);
    if (alphabet.empty() || length < 1 || length > kLongest) return std::nullopt;
    value += expression.substr(0, open);
    for (int64_t i = 0; i < length; ++i) value += alphabet[random.below(alphabet.size())];
    expression.remove_prefix(close + 1);
  }
}

// given is from -p, or null.
Result<std::string> value_of(Value parameter, const std::string* given) {
  const std::string_view name = parameter["name"].text();
  std::string value = given != nullptr ? *given : std::string(parameter["value"].text());
  if (const std::string_view generator = parameter["generate"].text();
      given == nullptr && value.empty() && !generator.empty()) {
    if (generator != "expression")
      return fail(fmt::format("parameter {} has the unknown generator {}", name, in_quotes(generator)));
    const std::optional<std::string> made = generate(parameter["from"].text(), Random(hash_text(name)));
    if (!made)
      return fail(fmt::format(
          "parameter {} needs an expression such as [a-z0-9]{{8}}, of 1 to 255 characters", name));
    value = *made;
  }
  if (value.empty() && parameter["required"].is_true())
    return fail(fmt::format("parameter {0} is required and must be specified; give -p {0}=VALUE", name));
  return value;
}

// Copies one object of a Template, with the parameters put in.
class Substitution {
 public:
  Substitution(const Parameters& parameters, Value labels) : parameters_(parameters), labels_(labels) {}

  // Fails once the objects so far are too large: a short Template can name a long value many times.
  Result<Document> of(Value object) {
    out_.open(Value::Kind::Map, {}, object.line());
    for (const Value member : object) {
      if (member.key() == "metadata" && member.is_map()) {
        copy_metadata(member);
      } else {
        copy(member);
      }
    }
    out_.close();
    if (bytes_ > kMaxObjectBytes)
      return fail(fmt::format("the Template expands to more than {} MiB", kMaxObjectMebibytes));
    keep_last_of_duplicate_keys(out_);
    return std::exchange(out_, {});
  }

 private:
  bool afford(size_t bytes) { return (bytes_ += bytes) <= kMaxObjectBytes; }

  std::string_view expand(std::string_view text) {
    std::string result;
    for (size_t close = 0; (close = text.find('}')) != std::string_view::npos;
         text.remove_prefix(close + 1)) {
      const size_t open = text.rfind("${", close);
      const auto found = open == std::string_view::npos
                             ? parameters_.end()
                             : parameters_.find(text.substr(open + 2, close - open - 2));
      if (found == parameters_.end()) {
        result.append(text.substr(0, close + 1));
      } else if (afford(found->second.size())) {
        result.append(text.substr(0, open)).append(found->second);
      }
    }
    return out_.store(result.append(text));
  }

  // ${{NAME}}, as a whole string, stands for JSON.
  void copy_string(Value value, std::string_view key) {
    const std::string_view text = value.text();
    const bool typed = text.starts_with("${{") && text.ends_with("}}");
    const auto found = typed ? parameters_.find(text.substr(3, text.size() - 5)) : parameters_.end();
    if (found == parameters_.end()) return out_.add(Value::Kind::String, key, expand(text), value.line());
    if (!afford(found->second.size())) return;
    const Result<Value> parsed = json_.parse(found->second);
    if (!parsed) return out_.add(Value::Kind::String, key, out_.store(found->second), value.line());
    const size_t first = out_.slots().size();
    if (!afford(parsed->slot()->extent * sizeof(Value::Slot))) return;
    out_.copy(*parsed, key);
    for (Value::Slot& slot : std::span(out_.slots()).subspan(first)) slot.line = value.line();
  }

  void copy(Value value) {
    if (!afford(sizeof(Value::Slot) + value.key().size() + value.text().size())) return;
    const std::string_view key = expand(value.key());
    if (value.kind() == Value::Kind::String) return copy_string(value, key);
    if (!value.is_map() && !value.is_list())
      return out_.add(value.kind(), key, out_.store(value.text()), value.line());
    out_.open(value.kind(), key, value.line());
    for (const Value child : value) copy(child);
    out_.close();
  }

  // A namespace that no parameter gives is dropped, and the Template's labels win over the object's.
  void copy_metadata(Value metadata) {
    const bool relabel = labels_.is_map() && (metadata["labels"].is_map() || metadata["labels"].is_null());
    out_.open(Value::Kind::Map, "metadata", metadata.line());
    for (const Value member : metadata) {
      const bool fixed_namespace =
          member.key() == "namespace" && member.text().find("${") == std::string_view::npos;
      if (!fixed_namespace && (member.key() != "labels" || !relabel)) copy(member);
    }
    if (relabel) {
      out_.open(Value::Kind::Map, "labels", metadata.line());
      for (const Value label : metadata["labels"]) copy(label);
      for (const Value label : labels_) copy(label);
      out_.close();
    }
    out_.close();
  }

  const Parameters& parameters_;
  Value labels_;
  Document out_;
  size_t bytes_ = 0;
  JsonParser json_;
};

}  // namespace

bool is_template(const InputObject& input) {
  return input.kind == "Template" &&
         (input.api_version == "v1" || input.api_version.starts_with("template.openshift.io/"));
}

Result<TemplateExpander> TemplateExpander::with_parameters(std::span<const std::string> assignments) {
  TemplateExpander expander;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) return fail("-p takes NAME=VALUE");
    expander.given_.push_back({assignment.substr(0, equals), assignment.substr(equals + 1)});
  }
  return expander;
}

Result<> TemplateExpander::expand(const InputObject& input, std::string_view default_namespace,
                                  ObjectVisitor visitor) {
  std::map<std::string_view, const std::string*> given;
  for (const Given& each : given_) given[each.name] = &each.value;
  Parameters parameters;
  int index = 0;
  for (const Value parameter : input.tree["parameters"]) {
    const Result<std::string> value = value_of(parameter, given[parameter["name"].text()]);
    if (!value)
      return fail(fmt::format("template.parameters[{}]: {}", index, value.error().cause),
                  {input.source.file, parameter.line()});
    parameters[std::string(parameter["name"].text())] = *value;
    ++index;
  }
  for (Given& each : given_) each.used = each.used || parameters.contains(each.name);
  if (!input.tree["objects"].is_list()) return fail("a Template needs a list of objects", input.source);
  Substitution substitution(parameters, input.tree["labels"]);
  for (const Value object : input.tree["objects"]) {
    const Source source{input.source.file, object.line() != 0 ? object.line() : input.source.line};
    if (!object.is_map())
      return fail(fmt::format("expected a Kubernetes object, found {}", describe(object.kind())), source);
    const Result<Document> expanded = substitution.of(object);
    if (!expanded) return fail(expanded.error().cause, source);
    if (auto visited = visit_objects(expanded->root(), source, {default_namespace}, visitor); !visited)
      return visited;
  }
  return {};
}

Result<> TemplateExpander::check_all_used() const {
  const auto unused = std::ranges::find(given_, false, &Given::used);
  if (unused == given_.end()) return {};
  return fail(
      fmt::format("unknown parameter name {}: no Template in -f declares it", in_quotes(unused->name)));
}

}  // namespace berth::load
