#include "input/objects.h"

#include <fmt/core.h>

#include "api/decode/decode.h"
#include "base/text.h"
#include "input/bytes/files.h"
#include "input/documents.h"
#include "input/dumps/dump_logs.h"
#include "input/helm_sources.h"
#include "input/remedies.h"

namespace berth::input {
namespace {

constexpr std::string_view kListSuffix = "List";
constexpr const char* kIsTable = "this is a table, not objects; run kubectl get with -o json or -o yaml";
constexpr const char* kIsInternal =
    "this is an old kubectl's cluster-info dump, which holds its own internal form of the objects; run "
    "kubectl get with -o json or -o yaml";

// What the items of a list are, unless they say otherwise. A plain List leaves the kind empty.
struct ItemType {
  std::string api_version;
  std::string kind;
};

ItemType item_type_of(Value list, const ItemType& implied) {
  const std::string_view kind = list.is_map() ? list["kind"].text() : "";
  if (kind == kListSuffix || !kind.ends_with(kListSuffix)) return implied;
  return {std::string(list["apiVersion"].text()),
          std::string(kind.substr(0, kind.size() - kListSuffix.size()))};
}

// A custom kind's name may end in "List" too.
bool is_list(Value tree) {
  const std::string_view kind = tree["kind"].text();
  return tree["items"].is_list() || kind == kListSuffix ||
         (kind.ends_with(kListSuffix) && !tree["items"].key().empty());
}

// Text is never quoted: the file may not be the one that was meant.
std::string not_an_object(Value tree) {
  if (tree.text().starts_with("NAME ") || tree.text().starts_with("NAMESPACE ")) {
    return kIsTable;
  }
  return fmt::format("expected a Kubernetes object, found {}{}", describe(tree.kind()),
                     tree.is_list() ? "; put --- between objects, or make them the items of a List"
                                    : remedy_for_line(tree.text()));
}

const char* without_kind(Value tree) {
  const auto has = [tree](std::string_view key) { return !tree[key].key().empty(); };
  if (has("Items")) return kIsInternal;
  if (has("Pulled") || has("Digest")) return "these are Helm's messages, not an object; remove those lines";
  if (has("LAST DEPLOYED")) return "this is what helm install prints; use helm template or helm get manifest";
  if (has("type") && has("object")) return "this is a watch event; run kubectl get without --watch";
  return "the object has no kind";
}

Result<> check_list(Value list, int line, bool needs_kind) {
  if (needs_kind && !list["kind"].text().ends_with(kListSuffix)) {
    return fail("these items have no `kind: List`; is the file cut short?", {{}, line});
  }
  if (const Value items = list["items"]; items.key().empty() || !(items.is_list() || items.is_null())) {
    return fail("a List needs a list of items; is the file cut short?", {{}, line});
  }
  if (!list["metadata"]["continue"].text().empty()) {
    return fail("this is only one page of a list; kubectl get fetches them all", {{}, line});
  }
  return {};
}

// A Node or a Pod that is misspelt must not pass for a kind of no interest. Only built-in groups have no dot.
Result<> check_other_kind(std::string_view api_version, std::string_view kind) {
  const auto is_allowed = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-'; };
  const std::string lower = lower_case(kind);
  if (!std::ranges::all_of(lower, is_allowed))
    return fail("the kind may hold only ASCII letters, digits and dashes");
  const bool built_in = api_version.find('.') == std::string_view::npos;
  for (const KindInfo& known : all_kinds()) {
    const bool same_name = lower == lower_case(known.name) || lower == known.plural;
    if (!same_name || !(built_in || api_version == known.api_version)) continue;
    return fail(fmt::format("there is no {} in {}; did you mean apiVersion: {} and kind: {}?", kind,
                            api_version.empty() ? "Kubernetes" : api_version, known.api_version, known.name));
  }
  return {};
}

class ObjectSink : public DocumentSink {
 public:
  ObjectSink(const std::string& file, const InputOptions& options, ObjectVisitor visitor,
             const HelmSources* sources = nullptr)
      : options_(options), visitor_(visitor), sources_(sources) {
    current_.source.file = file;
    if (const std::optional<Kind> kind = options.implied_kind)
      implied_ = {std::string(info(*kind).api_version), std::string(info(*kind).name)};
  }

  void start_items(Value head) override {
    item_type_ = item_type_of(head, implied_);
    type_is_known_ = head.is_null() || options_.implied_kind.has_value() ||
                     (!head["kind"].is_null() && !head["apiVersion"].is_null());
  }

  // With keys in alphabetical order a list names its kind after its items, and items that need it must wait.
  Result<> item(Value tree, int line) override {
    if (waiting_.empty() && (type_is_known_ || !tree.is_map() || !tree["kind"].is_null())) {
      return take(tree, line, item_type_);
    }
    // Refusing an item that has no lines brings it back with them.
    if (tree.line() == 0) return fail("the object has no kind", {{}, line});
    Document& copy = waiting_.emplace_back();
    copy.copy(tree, {});
    copy.slots().shrink_to_fit();
    return {};
  }

  Result<> document(Value root, int line) override {
    if (root.is_list() && options_.are_stored) return take_items(root, line, implied_);
    if (auto taken = take(root, line, implied_); !taken || waiting_.empty()) return taken;
    const ItemType type = item_type_of(root, implied_);
    for (const Document& item : std::exchange(waiting_, {})) {
      if (auto taken = take(item.root(), item.root().line(), type); !taken) return taken;
    }
    return {};
  }

 private:
  Result<> take(Value tree, int line, const ItemType& type) {
    if (!tree.is_map()) return fail(not_an_object(tree), {{}, line});
    Result<> taken = is_list(tree) ? take_list(tree, line) : take_object(tree, line, type);
    if (!taken && taken.error().source.line == 0) taken.error().source.line = line;
    return taken;
  }

  Result<> take_list(Value list, int line) {
    if (auto checked = check_list(list, line, !options_.implied_kind); !checked) return checked;
    return take_items(list["items"], line, item_type_of(list, implied_));
  }

  Result<> take_items(Value items, int line, const ItemType& type) {
    if (options_.on_list) options_.on_list(type.api_version, type.kind);
    for (const Value item : items) {
      if (auto taken = take(item, item.line() == 0 ? line : item.line(), type); !taken) return taken;
    }
    return {};
  }

  Result<> take_object(Value tree, int line, const ItemType& type) {
    const Value kind = tree["kind"];
    const Value api_version = tree["apiVersion"];
    const Value metadata = tree["metadata"];
    current_.kind = kind.is_null() ? type.kind : kind.text();
    current_.api_version = api_version.is_null() ? type.api_version : api_version.text();
    if (current_.kind.empty()) return fail(without_kind(tree));
    if (current_.kind == "Table" && current_.api_version.starts_with("meta.k8s.io/")) {
      return fail(kIsTable);
    }
    current_.ns = metadata["namespace"].text();
    current_.name = metadata["name"].text();
    current_.source.line = line;
    if (options_.takes_undecoded && sources_ == nullptr && options_.takes_undecoded(tree, current_.source))
      return {};
    current_.tree = tree;
    if (sources_ != nullptr) current_.rendered_from = sources_->at(line);
    current_.object = nullptr;
    current_.unread.reset();
    if (auto decoded = decode(); !decoded) return decoded;
    return visitor_(current_);
  }

  Result<> decode() {
    const std::optional<Kind> kind = find_kind(current_.api_version, current_.kind);
    if (!kind) return check_other_kind(current_.api_version, current_.kind);
    Decoded decoded = decode_object(*kind, current_.tree, options_.default_namespace);
    const bool passes = options_.are_stored
                            ? decoded.is_usable()
                            : !decoded.problem && !(decoded.unread && decoded.object->meta.uid.empty());
    if (!passes) {
      const Error& fault = decoded.problem ? *decoded.problem : *decoded.unread;
      const std::string name = current_.name.empty() ? "" : " " + decoded.object->meta.key().text();
      return fail(fmt::format("{}{}: {}", current_.kind, name, fault.cause), fault.source);
    }
    current_.unread = std::move(decoded.unread);
    current_.object = std::move(decoded.object);
    return {};
  }

  const InputOptions& options_;
  ObjectVisitor visitor_;
  const HelmSources* sources_;
  InputObject current_;
  ItemType implied_;
  ItemType item_type_;
  bool type_is_known_ = false;
  std::vector<Document> waiting_;
};

// For the files that stand beside templates and patches, and are no objects themselves.
std::string_view remedy_for_file(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name == "Chart.yaml") return "; this is a Helm chart, so pipe in what helm template makes of it";
  if (name.starts_with("kustomization.")) return "; pipe in what kustomize build makes of this directory";
  return {};
}

Result<> stream_objects(TextStream& text, const InputOptions& options, ObjectVisitor visitor) {
  const auto stream = [&](TextStream& filtered, const HelmSources* sources) {
    ObjectSink sink(text.name(), options, visitor, sources);
    return stream_documents(filtered,
                            {.stream_items = true,
                             .stream_arrays = options.are_stored,
                             .all_lines = options.all_lines,
                             .ends_last_line = true},
                            sink);
  };
  // A fault in reading comes again.
  const std::string_view start = text.extend() ? text.window() : "";
  if (may_hold_logs(start)) {
    DumpLogs logs;
    TextStream filtered = filter_lines(text, logs);
    return stream(filtered, nullptr);
  }
  if (!HelmSources::are_in(start)) return stream(text, nullptr);
  HelmSources sources;
  TextStream watched = filter_lines(text, sources);
  Result<> read = stream(watched, &sources);
  if (const std::string_view from = read ? "" : sources.at(read.error().source.line); !from.empty())
    read.error().cause += fmt::format(" (rendered from {})", from);
  return read;
}

}  // namespace

Result<> read_objects(const std::string& path, const InputOptions& options, ObjectVisitor visitor) {
  return visit_files(path, [&](const InputFile& file) { return read_objects(file, options, visitor); });
}

Result<> read_objects(const InputFile& file, const InputOptions& options, ObjectVisitor visitor) {
  Result<> read = file.read([&](TextStream& text) { return stream_objects(text, options, visitor); });
  if (read || read.error().source.line == 0) return read;
  const std::string_view remedy = remedy_for_file(file.name);
  if (!read.error().cause.ends_with(remedy)) read.error().cause += remedy;
  return read;
}

Result<> visit_objects(Value tree, const Source& source, const InputOptions& options, ObjectVisitor visitor) {
  Result<> visited = ObjectSink(source.file, options, visitor).document(tree, source.line);
  if (!visited && visited.error().source.file.empty()) visited.error().source.file = source.file;
  return visited;
}

}  // namespace berth::input
