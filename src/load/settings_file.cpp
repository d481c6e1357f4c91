#include "load/settings_file.h"

#include "api/core/taint.h"
#include "api/decode/fields.h"
#include "base/format.h"
#include "base/text.h"
#include "input/bytes/bytes.h"
#include "input/documents.h"

namespace berth::load {
namespace {

std::string required_text(Fields& f, std::string_view key) {
  std::string text;
  f(key, text);
  f.require(!text.empty(), key, "is required");
  return text;
}

void require_constant(Fields& f, std::string_view key, std::string_view wanted) {
  std::string text;
  f(key, text);
  f.require(text == wanted, key, fmt::format("must be {}", wanted));
}

// For a key whose value is only checked.
template <class T>
void check_type(Fields& f, std::string_view key) {
  T value{};
  f(key, value);
}

void read_version_setting(Fields& f, SettingsFile& settings) {
  f.visit("kubernetesVersion", 0, Fields::Shape::One, [&](const Field& field) {
    const std::optional<std::string_view> text = field.string();
    if (!text) return;
    settings.release = parse_release(*text);
    if (!settings.release) field.refuse(kReleaseForm);
  });
}

void check_workload_kind(Fields& f) {
  check_type<std::string>(f, "group");
  required_text(f, "kind");
  f.each("podSets", 0, [](Fields& set) {
    for (const char* key : {"name", "replicas", "template"}) check_type<std::string>(set, key);
  });
}

void check_node_pool(Fields& f) {
  required_text(f, "name");
  check_type<Labels>(f, "selector");
  check_type<int32_t>(f, "min");
  check_type<int32_t>(f, "max");
  check_type<std::vector<Symbol>>(f, "zones");
  check_type<std::vector<Taint>>(f, "taints");
  f.each("types", 0, [](Fields& type) {
    required_text(type, "name");
    check_type<ResourceList>(type, "allocatable");
    check_type<double>(type, "price");
    check_type<Labels>(type, "labels");
  });
}

void read_settings(Fields& f, SettingsFile& settings) {
  require_constant(f, "apiVersion", "berth/v1");
  require_constant(f, "kind", "Settings");
  read_version_setting(f, settings);
  f.visit("admissionPlugins", 0, Fields::Shape::List, [&](const Field& item) {
    if (const Result<> added = settings.plugins.add(item.string().value_or("")); !added)
      item.refuse(added.error().cause);
  });
  f.each("trust", 0, [&](Fields& entry) {
    settings.trusted.insert(required_text(entry, "subject"));
    check_type<std::string>(entry, "reason");
  });
  f.each("workloadKinds", 0, [&](Fields& kind) {
    check_workload_kind(kind);
    add_new(settings.not_judged, {{"Settings/workloadKinds", "berth makes no pods from these kinds"}});
  });
  f.each("nodePools", 0, [&](Fields& pool) {
    check_node_pool(pool);
    add_new(settings.not_judged,
            {{"Settings/nodePools", "berth adds no node from a pool, and judged the present ones"}});
  });
}

}  // namespace

Result<SettingsFile> read_settings_file(const std::string& path) {
  const Result<std::vector<Document>> documents = read_documents(path, DuplicateKeys::KeepAll);
  if (!documents) return fail(documents.error());
  SettingsFile settings;
  if (documents->empty()) return settings;
  if (documents->size() > 1) {
    return fail("the settings are one document, and a second starts here",
                {file_name(path), (*documents)[1].root().line()});
  }
  Problems problems{.strict = true};
  {
    const Field root = root_field(documents->front().root(), problems);
    Fields f(root);
    read_settings(f, settings);
  }
  if (problems.found.empty()) return settings;
  // A misspelt key also leaves a required one missing, so the fault after the first is told too.
  const Error& first = problems.found.front();
  const bool has_second = problems.found.size() > 1 && !problems.malformed;
  return fail(first.cause + (has_second ? "; and " + problems.found[1].cause : ""),
              {file_name(path), first.source.line});
}

}  // namespace berth::load
