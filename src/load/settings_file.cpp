#include "load/settings_file.h"

#include "api/core/taint.h"
#include "api/decode/fields.h"
#include "api/names.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "input/bytes/bytes.h"
#include "input/documents.h"
#include "load/pools/declared_pools.h"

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

// Empty if it is not given.
std::string read_pointer(Fields& f, std::string_view key) {
  std::string pointer;
  f(key, pointer);
  f.require(pointer.empty() || pointer.starts_with('/'), key, "must be a JSON pointer, such as /spec/size");
  return pointer;
}

// The pointer may lead to a pod template, or to a pod's spec.
void write_pod_set(Fields& f, JsonWriter& row) {
  std::string name = "main";
  f("name", name);
  f.require(is_name_part(name), "name", "may have only letters, digits, '-', '_' and '.'");
  const std::string replicas = read_pointer(f, "replicas");
  const std::string pod = read_pointer(f, "template");
  f.require(!pod.empty(), "template", "is required");
  row.open_map().field("name", name).field("podName", "{$name}-" + lower_case(name));
  row.key("replicas").raw(replicas.empty() ? "1" : JsonWriter().value(replicas).take());
  row.key("template").open_map().field("$if", pod + "/containers");
  row.key("then").open_map().field("spec", pod).close_map().field("else", pod).close_map().close_map();
}

// As a row like those that are built in.
void read_workload_kind(Fields& f, OperatorKinds& kinds) {
  std::string group;
  f("group", group);
  JsonWriter row;
  row.open_map().field("group", group).field("kind", required_text(f, "kind")).key("podSets").open_list();
  f.require(group.find('.') != std::string::npos, "group", "must be a custom kind's, such as example.com");
  f.each("podSets", 0, [&](Fields& set) { write_pod_set(set, row); });
  kinds.add(copy_document(parse_documents(row.close_list().close_map().take(), {}).value().front().root()));
}

void read_settings(Fields& f, const std::string& file, SettingsFile& settings) {
  require_constant(f, "apiVersion", "berth/v1");
  require_constant(f, "kind", "Settings");
  read_version_setting(f, settings);
  f.visit("admissionPlugins", 0, Fields::Shape::List, [&](const Field& item) {
    if (const Result<> added = settings.plugins.add(item.string().value_or("")); !added)
      item.refuse(added.error().cause);
  });
  f.each("trust", 0, [&](Fields& entry) {
    settings.trusted.emplace(required_text(entry, "subject"), Source{file, entry.self().tree.line()});
    check_type<std::string>(entry, "reason");
  });
  f.each("workloadKinds", 0, [&](Fields& kind) { read_workload_kind(kind, settings.workload_kinds); });
  f.each("nodePools", 0, [&](Fields& pool) {
    const Symbol name = settings.node_pools.emplace_back(read_pool_settings(pool)).name;
    pool.require(std::ranges::count(settings.node_pools, name, &NodePool::name) == 1, "name",
                 "is that of an earlier pool");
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
    read_settings(f, file_name(path), settings);
  }
  if (problems.found.empty()) return settings;
  // A misspelt key also leaves a required one missing, so the fault after the first is told too.
  const Error& first = problems.found.front();
  const bool has_second = problems.found.size() > 1 && !problems.malformed;
  return fail(first.cause + (has_second ? "; and " + problems.found[1].cause : ""),
              {file_name(path), first.source.line});
}

}  // namespace berth::load
