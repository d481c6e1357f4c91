#include "input/objects.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include <filesystem>

#include "input/parse_objects.h"

namespace berth {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

// "Kind key@line" for each object, with a ? on those that were not decoded.
class Listing {
 public:
  Result<> operator()(const InputObject& input) {
    const std::string key = input.object ? input.object->meta.key().text() : fmt::format("{}?", input.name);
    text_ += fmt::format("{}{} {}@{}", text_.empty() ? "" : ", ", input.kind, key, input.source.line);
    return {};
  }
  std::string text(const Result<>& read) const { return read ? text_ : read.error().text(); }

 private:
  std::string text_;
};

std::string list(std::string_view text, const InputOptions& options = {}) {
  Listing listing;
  return listing.text(parse_objects(text, "f", options, std::ref(listing)));
}

void expect_objects(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(list(text), expected) << text;
    EXPECT_EQ(list(text, {.all_lines = true}), expected) << text;
  }
}

constexpr std::string_view kJsonList = R"({
  "apiVersion": "v1",
  "finalizers": ["a", {"items": []}],
  "items": [
    {"apiVersion": "v1", "kind": "Node",
     "metadata": {"name": "a", "annotations": {"x": "]}\"\\"}}},
    {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "b"}}
  ],
  "kind": "List"
})";

TEST(Objects, DocumentsAndListsGiveTheirObjectsInOrder) {
  expect_objects({
      {"apiVersion: v1\nkind: Node\nmetadata: {name: a}\n---\n# none\n---\n"
       "apiVersion: v1\nkind: Service\nmetadata: {name: b}",
       "Node a@1, Service default/b@7"},
      {std::string(kJsonList) + "\n" + std::string(kJsonList),
       "Node a@5, Namespace b@7, Node a@15, Namespace b@17"},
      {"apiVersion: v1\nitems:\n- &node {apiVersion: v1, kind: Node, metadata: {name: a}}\n"
       "- {<<: *node, metadata: {name: b}}\nkind: List",
       "Node a@3, Node b@4"},
      {"kind: List\nitems:\n- kind: NodeList\n  items:\n  - metadata: {name: a}", "Node a@5"},
      {"kind: List\nitems: []\n---\nkind: PodList\nitems:", ""},
      {R"({"kind": "List", "items": [ ]} {"kind": "PodList", "items": null})", ""},
  });
}

TEST(Objects, ItemsOfATypedListTakeItsKindWhereverItIsWritten) {
  expect_objects({
      {"{\"kind\": \"NodeList\", \"apiVersion\": \"v1\", \"items\": [\n{\"metadata\": {\"name\": \"a\"}}]}",
       "Node a@2"},
      {"{\"apiVersion\": \"v1\", \"items\": [\n{\"metadata\": {\"name\": \"a\"}}], \"kind\": \"NodeList\"}",
       "Node a@2"},
      {"apiVersion: v1\nitems:\n- metadata: {name: a}\n- {kind: Node, metadata: {name: b}}\nkind: "
       "NodeList\n---\n"
       "items:\n- metadata: {name: c}\nkind: NamespaceList",
       "Node a@3, Node b@4, Namespace c@8"},
      {"kind: ServiceList\nitems:\n- metadata: {name: a}\napiVersion: serving.knative.dev/v1",
       "Service a?@3"},
  });
}

TEST(Objects, OtherKindsAreHandedOverUndecoded) {
  expect_objects({
      {"apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: 5", "Secret a?@1"},
      {"apiVersion: example.com/v1\nkind: Node\nmetadata: {name: a}", "Node a?@1"},
      {"apiVersion: example.com/v1\nkind: AccessList\nmetadata: {name: a}", "AccessList a?@1"},
  });
}

TEST(Objects, AnObjectWithoutANamespaceGetsTheOneAskedFor) {
  EXPECT_EQ(list("{apiVersion: v1, kind: Service, metadata: {name: a}}", {.default_namespace = "shop"}),
            "Service shop/a@1");
}

TEST(Objects, WhatIsNotAnObjectIsRefused) {
  expect_objects({
      {"NAME    READY   STATUS\nweb-1   1/1     Running\n",
       "f:1: this is a table, not objects; run kubectl get with -o json or -o yaml"},
      {"apiVersion: v1\nkind: node",
       "f:1: there is no node in v1; did you mean apiVersion: v1 and kind: Node?"},
      {"apiVersion: apps/v1\nkind: Pod",
       "f:1: there is no Pod in apps/v1; did you mean apiVersion: v1 and kind: Pod?"},
      {"apiVersion: v1\nkind: 'Node '", "f:1: the kind may hold only ASCII letters, digits and dashes"},
      {"```yaml\nkind: Node",
       "f:1: invalid YAML: found character that cannot start any token; remove the lines of backticks"},
      {"kind:\u00a0Node",
       "f:1: expected a Kubernetes object, found a string; replace the no-break spaces with plain ones"},
      {"hunter2", "f:1: expected a Kubernetes object, found a string"},
      {"---\n\nmetadata: {name: a}\n", "f:3: the object has no kind"},
      {"metadata: {name: a}", "f:1: the object has no kind; is the file cut short?"},
      {"apiVersion: v1\nkind: List\nitems:\n- metadata: {name: a}", "f:4: the object has no kind"},
      {"kind: List\nitems:\n- 5", "f:3: expected a Kubernetes object, found a number"},
      {"kind: List\nitem: []", "f:1: a List needs a list of items; is the file cut short?"},
      {"kind: PodList\nmetadata: {continue: abc}\nitems: []",
       "f:1: this is only one page of a list; kubectl get fetches them all"},
      {"{\"kind\": \"List\", \"items\": [\n{\"kind\": \"X\"},\n5]}",
       "f:3: invalid JSON: expected an object in \"items\""},
      {"{\"items\": [\n{\"kind\": \"X\"}\n],\n\"kind\" \"List\"}",
       "f:4: invalid JSON: expected ':' after the key"},
  });
}

TEST(Objects, AWrongFieldIsBlamedOnItsOwnLine) {
  const std::string item = "{\"metadata\": {\"name\": \"a\"},\n\"spec\": {\n\"unschedulable\": 1}";
  const std::string error = "f:4: Node a: spec.unschedulable: expected a boolean, found a number";
  expect_objects({
      {"kind: Node\nmetadata: {name: a}\nspec:\n  unschedulable: 1", error},
      {"\n" + item + ", \"kind\": \"Node\"}", error},
      {"{\"apiVersion\": \"v1\", \"kind\": \"NodeList\", \"items\": [\n" + item + "}]}", error},
      {"{\"items\": [\n" + item + "}], \"kind\": \"NodeList\"}", error},
  });
}

TEST(Objects, AVisitorsRefusalEndsTheReadingAndGetsAPlace) {
  const auto refuse = [](const InputObject& input) -> Result<> { return fail(std::string(input.name)); };
  EXPECT_EQ(parse_objects(kJsonList, "f", {}, refuse).error().text(), "f:5: a");
}

TEST(Objects, AListThatIsCutShortAnywhereIsRefused) {
  const std::string_view yaml = "apiVersion: v1\nitems:\n- kind: Node\n  metadata:\n    name: a\nkind: List";
  for (const std::string_view text : {kJsonList, yaml}) {
    for (size_t size = 1; size < text.size(); ++size) {
      EXPECT_THAT(list(text.substr(0, size)), StartsWith("f:")) << text.substr(0, size);
    }
  }
}

TEST(Objects, ALongListKeepsCountOfItsLines) {
  std::string json = R"({"apiVersion": "v1", "kind": "NodeList", "items": [)";
  for (int i = 0; i < 1000; ++i)
    json += fmt::format("\n{{\"metadata\":\n{:300}{{\"name\": \"n{}\"}}}},", "", i);
  json.back() = ']';
  EXPECT_THAT(list(json + "}"), testing::EndsWith("Node n998@1998, Node n999@2000"));
}

class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "berth r\xc3\xa9pertoire XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
  }
  void TearDown() override { fs::remove_all(root_); }

  fs::path path(const std::string& name) const { return root_ / name; }
  void write_node(const std::string& file, const std::string& name) const {
    fs::create_directories(path(file).parent_path());
    gzFile out = gzopen(path(file).c_str(), file.ends_with(".gz") ? "w" : "wT");
    gzputs(out, ("kind: Node\nmetadata: {name: " + name + "}\n").c_str());
    gzclose(out);
  }
  std::string read(const std::string& name) const {
    Listing listing;
    return listing.text(read_objects(path(name), {}, std::ref(listing)));
  }

 private:
  fs::path root_;
};

TEST_F(Files, ADirectoryGivesItsManifestsOnceEachInOrderOfName) {
  write_node("d/c/deep.yml", "c");
  write_node("d/b.json.gz", "b");
  write_node("d/a.YAML", "a");
  write_node("d/logs.txt", "logs");
  write_node("d/.git/x.yaml", "hidden");
  fs::create_directory_symlink("..", path("d/c/loop"));
  EXPECT_EQ(read("d"), "Node a@1, Node b@1, Node c@1");
  EXPECT_EQ(read("d/logs.txt"), "Node logs@1");
}

TEST_F(Files, WhatCannotBeReadIsNamed) {
  write_node("cut.gz", "a");
  fs::resize_file(path("cut.gz"), fs::file_size(path("cut.gz")) - 3);
  EXPECT_THAT(read("cut.gz"), HasSubstr("/cut.gz: the gzip data is cut short"));
  EXPECT_THAT(read("gone.yaml"), HasSubstr("/gone.yaml: cannot be opened: No such file or directory"));
  fs::create_directory(path("empty"));
  EXPECT_THAT(read("empty"), HasSubstr("/empty: the directory has no .yaml, .yml or .json file"));
}

TEST_F(Files, ADashIsStandardInput) {
  write_node("piped.gz", "a");
  ASSERT_NE(std::freopen(path("piped.gz").c_str(), "r", stdin), nullptr);
  Listing listing;
  EXPECT_EQ(listing.text(read_objects("-", {}, std::ref(listing))), "Node a@1");
}

}  // namespace
}  // namespace berth
