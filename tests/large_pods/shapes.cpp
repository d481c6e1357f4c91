#include "large_pods/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/text.h"

namespace berth {
namespace {

// Where items go, and their text. Each # is the item's number, and each <ITEM> a whole list. Without "once",
// the text is itself such an item.
using Shape = std::vector<std::pair<std::string, std::string>>;

const std::string kOnHost = R"("topologyKey":"host","labelSelector":)";
const std::string kNotThisApp = R"({"matchExpressions":[{"key":"app","operator":"NotIn","values":["v#"]}]})";
const std::string kNotThisHost =
    R"({"matchExpressions":[{"key":"host","operator":"NotIn","values":["v#"]}]})";
const std::string kLabels = R"("key-#":"yes")";

const std::vector<Shape>& all_shapes() {
  static const std::vector<Shape> shapes = {
      {{"repel once", "{" + kOnHost +
                          R"({"matchExpressions":[{"key":"app","operator":"In","values":[<"v#">]}]},)"
                          R"("namespaces":["default",<"n#">]})"}},
      {{"repel", "{" + kOnHost + R"({"matchLabels":{"app":"v#"}}})"}},
      {{"repel", R"({"topologyKey":"absent-#","labelSelector":{}})"}},
      {{"repel", "{" + kOnHost + R"({"matchLabels":{"key-#":"yes"}}})"}, {"labels", kLabels}},
      {{"repel once", "{" + kOnHost + R"({},"matchLabelKeys":[<"key-#">]})"}, {"labels", kLabels}},
      {{"repel once", "{" + kOnHost + R"({"matchExpressions":[<{"key":"key-#","operator":"Exists"}>]}})"},
       {"labels", kLabels}},
      {{"attract", "{" + kOnHost + kNotThisApp + "}"}},
      {{"avoid",
        R"({"weight":1,"podAffinityTerm":{)" + kOnHost + kNotThisApp + R"(,"namespaceSelector":{}}})"}},
      {{"spread",
        R"({"maxSkew":1,"topologyKey":"absent-#","whenUnsatisfiable":"ScheduleAnyway","labelSelector":)" +
            kNotThisApp + "}"}},
      {{"spread once", R"({"maxSkew":9,"whenUnsatisfiable":"DoNotSchedule",)" + kOnHost +
                           R"({},"matchLabelKeys":[<"key-#">]})"},
       {"labels", kLabels}},
      {{"node terms", kNotThisHost}},
      {{"node terms once", R"({"matchExpressions":[<{"key":"absent-#","operator":"DoesNotExist"}>]})"}},
      {{"node preferences", R"({"weight":7,"preference":)" + kNotThisHost + "}"}},
      {{"nodeSelector", kLabels}},
      {{"tolerations", R"({"key":"key-#","operator":"Exists"})"}},
      {{"containers", R"({"name":"c-#","image":"i#"})"}},
      {{"containers", R"({"name":"r-#","image":"i","resources":{"limits":{"example.com/r#":"1"}}})"}},
      {{"initContainers",
        R"({"name":"s-#","image":"i","restartPolicy":"Always","resources":{"limits":{"example.com/s#":"1"}}},)"
        R"({"name":"i-#","image":"i"})"}},
      {{"containers once", R"({"name":"wide","image":"i","resources":{"limits":{<"example.com/w#":"1">}}})"}},
      {{"containers once", R"({"name":"ports","image":"i","ports":[<{"containerPort":80,"hostPort":#}>]})"}},
      {{"containers once",
        R"({"name":"ips","image":"i","ports":[<{"containerPort":80,"hostPort":65000,"hostIP":"fd00::#"}>]})"}},
      {{"volumes", R"({"name":"disk-#","gcePersistentDisk":{"pdName":"disk-#"}})"}},
      {{"volumes", R"({"name":"claim-#","persistentVolumeClaim":{"claimName":"claim-#"}})"}},
      {{"volumes once", R"({"name":"rbd","rbd":{"image":"i","monitors":[<"m#">]}})"}},
      {{"schedulingGates", R"({"name":"gate-#"})"}},
  };
  return shapes;
}

std::string repeated(std::string_view item, const std::vector<int>& numbers) {
  std::string list;
  for (const int number : numbers) {
    if (!list.empty()) list += ',';
    for (const char c : item) c == '#' ? list += std::to_string(number) : list += c;
  }
  return list;
}

std::string expanded(std::string text, const std::vector<int>& numbers) {
  for (size_t open = text.find('<'); open != std::string::npos; open = text.find('<')) {
    const size_t close = text.find('>', open);
    text.replace(open, close - open + 1, repeated(text.substr(open + 1, close - open - 1), numbers));
  }
  return text;
}

}  // namespace

size_t shape_count() { return all_shapes().size(); }

LargePod large_pod(const std::vector<size_t>& shapes, int size, Random random) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 1);
  for (size_t left = numbers.size(); left > 1; --left)
    std::swap(numbers[left - 1], numbers[random.below(left)]);

  std::map<std::string, std::vector<std::string>, std::less<>> parts;
  parts["containers"] = {R"({"name":"app","image":"i","resources":{"requests":{"cpu":"600m"}}})"};
  for (const size_t shape : shapes) {
    for (const auto& [place, item] : all_shapes()[shape]) {
      const bool once = place.ends_with(" once");
      std::vector<std::string>& list = parts[once ? place.substr(0, place.rfind(' ')) : place];
      const std::string text = expanded(once ? item : "<" + item + ">", numbers);
      if (std::ranges::find(list, text) == list.end()) list.push_back(text);
    }
  }
  const auto part = [&parts](const std::string& place) { return join(parts[place], ","); };
  const auto rules = [](const std::string& required, const std::string& preferred) {
    return fmt::format(R"({{"requiredDuringSchedulingIgnoredDuringExecution":{},)"
                       R"("preferredDuringSchedulingIgnoredDuringExecution":[{}]}})",
                       required, preferred);
  };
  const std::string node_terms =
      parts["node terms"].empty() ? "null" : R"({"nodeSelectorTerms":[)" + part("node terms") + "]}";
  std::string spec = fmt::format(
      R"("affinity":{{"podAffinity":{},"podAntiAffinity":{},"nodeAffinity":{}}},"topologySpreadConstraints":[{}],)"
      R"("nodeSelector":{{{}}})",
      rules("[" + part("attract") + "]", ""), rules("[" + part("repel") + "]", part("avoid")),
      rules(node_terms, part("node preferences")), part("spread"), part("nodeSelector"));
  for (const char* list : {"containers", "initContainers", "tolerations", "volumes", "schedulingGates"})
    spec += fmt::format(R"(,"{}":[{}])", list, part(list));
  return {part("labels"), spec};
}

}  // namespace berth
