#include <gmock/gmock.h>

#include <fstream>

#include "cel/evaluate.h"
#include "input/json/json.h"

namespace berth {
namespace {

using Outcomes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void expect_outcomes(Outcomes cases) {
  for (const auto& [expression, expected] : cases) EXPECT_EQ(outcome(expression), expected) << expression;
}

TEST(Cel, GivesWhatTheApiServerGave) {
  std::ifstream file("tests/cel/recorded.txt");
  int count = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    const size_t arrow = line.find(" => ");
    EXPECT_EQ(outcome(line.substr(0, arrow)), line.substr(arrow + 4)) << line.substr(0, arrow);
    ++count;
  }
  EXPECT_GT(count, 400);
}

TEST(Cel, HasTheListFunctionsThatCanBeWrittenFromRelease135) {
  expect_outcomes({
      {"[1, 2, 3, 4].slice(1, 3)", "[2, 3]"},
      {"[1].slice(-1, 1)", "error: cannot slice(-1, 1), negative indexes not supported"},
      {"[1].slice(1, 0)", "error: cannot slice(1, 0), start index must be less than or equal to end index"},
      {"[1].slice(0, 2)", "error: cannot slice(0, 2), list is length 1"},
      {"[[1], [], [2, [3]]].flatten()", "[1, 2, [3]]"},
      {"[1, [2, [3, [4]]]].flatten(2)", "[1, 2, 3, [4]]"},
      {"[1].flatten(-1)", "error: level must be non-negative"},
      {"[2, 1, 2.0, 'a', 'a'].distinct()", R"([2, 1, "a"])"},
      {"object.spec.containers.reverse().map(c, c.name)", R"(["proxy", "app"])"},
      {"['b', 'c', 'a'].sort()", R"(["a", "b", "c"])"},
      {"[1, 'a'].sort()", "error: list elements must have the same type"},
      {"[[1]].sort()", "error: list elements must be comparable"},
      {"object.spec.containers.sortBy(c, size(c.image)).map(c, c.name)", R"(["proxy", "app"])"},
      {"lists.range(3) + lists.range(-1)", "[0, 1, 2]"},
  });
}

TEST(Cel, WhatIsUnknownSpreadsUnlessTheResultIsTheSameWithoutIt) {
  expect_outcomes({
      {"authorizer.path('/').check('get').allowed()", "unknown: the caller"},
      {"authorizer.requestResource.check('get').reason().size() > 0", "unknown: the caller"},
      {"has(authorizer.name)", "unknown: the caller"},
      {"authorizer.?name.orValue('')", "unknown: the caller"},
      {"authorizer.a || true", "true"},
      {"false && authorizer.a", "false"},
      {"object.nope || authorizer.a", "unknown: the caller"},
      {"object.nope == authorizer.a", "unknown: the caller"},
      {"object.nope[authorizer.a]", "unknown: the caller"},
      {"[object.nope, authorizer.a]", "unknown: the caller"},
      {"[0, 1].all(x, x == 0 ? object.nope : authorizer.a)", "unknown: the caller"},
      {"[0, 1].filter(x, x == 1 ? object.nope : authorizer.a)", "unknown: the caller"},
      {"[0, 1].exists(x, x == 1 || authorizer.a)", "true"},
      {"timestamp(0).getHours('Europe/Oslo')", R"(unknown: the time zone "Europe/Oslo")"},
      {"[1].includes(1)", "unknown: the function includes"},
      {"[1].each(x, x > 0)", "unknown: the function each"},
      {"math.greatest(1, 2) == 2", "unknown: the function math.greatest"},
  });
}

TEST(Cel, BindsNamesAndHidesNoneOfTheLibraries) {
  expect_outcomes({
      {"cel.bind(a, 1, cel.bind(b, a + 1, cel.bind(a, b * 10, a + b)))", "22"},
      {"cel.bind(unused, 1 / 0, true)", "true"},
      {"cel.bind(a, [1, 2].map(x, x * 2), a.map(y, y + size(a)))", "[4, 6]"},
      {"['::1'].all(ip, ip.isCanonical(ip) && ip.contains(':'))", "true"},
  });
}

TEST(Cel, RefusesBadTextWithItsPlace) {
  expect_outcomes({
      {"objet.spec", "refused: ERROR: <input>:1:1: undeclared reference to 'objet' (in container '')"},
      {"objet.each(x, x)", "refused: ERROR: <input>:1:1: undeclared reference to 'objet' (in container '')"},
      {"[1].all(x, true) &&\n x",
       "refused: ERROR: <input>:2:2: undeclared reference to 'x' (in container '')"},
      {"1 = 1", "refused: ERROR: <input>:1:3: Syntax error: token recognition error at: '= '"},
      {"'abc", "refused: ERROR: <input>:1:1: Syntax error: token recognition error at: ''abc'"},
      {R"('\d')", R"(refused: ERROR: <input>:1:1: Syntax error: token recognition error at: ''\d')"},
      {R"('\ud800')", "refused: ERROR: <input>:1:1: invalid unicode code point"},
      {"9223372036854775808", "refused: ERROR: <input>:1:1: invalid int literal"},
      {"1e999", "refused: ERROR: <input>:1:1: invalid double literal"},
      {"namespace == 'a'", "refused: ERROR: <input>:1:1: reserved identifier: namespace"},
      {"object.`a-b`", "refused: ERROR: <input>:1:8: unsupported syntax: '`'"},
      {"has(object)", "refused: ERROR: <input>:1:5: invalid argument to has() macro"},
      {"[1].all(1, true)", "refused: ERROR: <input>:1:9: argument must be a simple name"},
      {"[1].all(x, x, true)", "refused: ERROR: <input>:1:12: duplicate variable name: x"},
      {"JSONPatch{to: 1}", "refused: ERROR: <input>:1:10: undefined field 'to'"},
  });
  for (const std::string_view text :
       {"", "1 +", "(1", "1 1", "[1,,]", "size(1,)", "object.", "-!true", "1 ? 2", "{1}"})
    EXPECT_THAT(outcome(text), testing::HasSubstr("Syntax error")) << text;
  EXPECT_EQ(evaluate_on_pod("1 + b").result.cause(),
            "ERROR: <input>:1:5: undeclared reference to 'b' (in container '')\n | 1 + b\n | ....^");
}

TEST(Cel, BindAndMutationsAreOnlyWhereTheEnvironmentHasThem) {
  for (const std::string_view text : {"cel.bind(a, 1, a)", "Object{}", "jsonpatch.escapeKey('a')"}) {
    EXPECT_TRUE(Program::compile(text, policy_environment())) << text;
    EXPECT_FALSE(Program::compile(text, {})) << text;
  }
}

TEST(Cel, WritesMutationsAsJson) {
  const auto json_of = [](std::string_view expression) {
    JsonWriter json;
    return evaluate_on_pod(expression).result.write_json(json) ? json.take() : "none";
  };
  EXPECT_EQ(
      json_of(
          "Object{spec: Object.spec{priority: 5, ?nodeName: object.?nope, volumes: object.spec.volumes}}"),
      R"({"spec":{"priority":5,"volumes":[{"emptyDir":{},"name":"tmp"}]}})");
  EXPECT_EQ(
      json_of(
          "[JSONPatch{op: 'add', path: '/' + jsonpatch.escapeKey('a/b~'), value: [1.5, null, true, 2u]}]"),
      R"([{"op":"add","path":"/a~1b~0","value":[1.5,null,true,2]}])");
  for (const std::string_view text :
       {"{1: 2}", "[quantity('1')]", "1.0 / 0.0", "optional.of(1)", "authorizer"})
    EXPECT_EQ(json_of(text), "none") << text;
}

std::string outcome_with(const Val& value, std::string_view expression) {
  constexpr std::array<std::string_view, 1> kVariables = {"v"};
  return shown(Program::compile(expression, {kVariables})->evaluate({&value, 1}).result);
}

TEST(Cel, ReadsJsonInPlace) {
  JsonParser parser;
  const Val tree =
      Val::of_tree(*parser.parse(R"({"b": [1, 2.5, 9223372036854775808], "a": 1, "c": null, "a": 2})"));
  EXPECT_EQ(outcome_with(tree, "v.b.map(n, type(n))"), "[int, double, double]");
  EXPECT_EQ(outcome_with(tree, "[v.a, size(v), has(v.c), v.map(k, k)]"), R"([2, 3, true, ["a", "b", "c"]])");
}

TEST(Cel, ReadsTheValuesOfADevice) {
  const Val attributes =
      Val::of_map({{"gpu", Val::of_map({{"memory", Val::of_quantity(*Quantity::parse("1.5Gi"))},
                                        {"driver", Val::of_semver("1.2.3")}})}},
                  Val::of_map({}));
  EXPECT_EQ(outcome_with(attributes, "[v.gpu.memory.asInteger(), v['gpu'].driver.minor()]"),
            "[1610612736, 2]");
  EXPECT_EQ(outcome_with(attributes, "[v.other, has(v.other), 'other' in v, size(v)]"),
            "[{}, true, false, 1]");
  EXPECT_EQ(outcome_with(attributes, "v.other.memory"), "error: no such key: memory");
}

TEST(Cel, AMapMayHoldAnUnknownMember) {
  const Val request =
      Val::of_map({{"name", Val::of_string("web")}, {"userInfo", Val::unknown("the caller")}});
  EXPECT_EQ(outcome_with(request, "v.name"), R"("web")");
  for (const std::string_view text : {"v.userInfo.groups", "v.?userInfo.hasValue()", "v == v", "[v] == [1]"})
    EXPECT_EQ(outcome_with(request, text), "unknown: the caller") << text;
}

TEST(Cel, AsksALazyMapOnlyForWhatIsSelected) {
  struct Variables : LazyMap {
    std::optional<Val> find(std::string_view key) const override {
      asked += key;
      if (key == "bad") return Val::error("it fails");
      return key == "a" ? std::optional(Val::of_int(1)) : std::nullopt;
    }
    mutable std::string asked;
  };
  const auto variables = std::make_shared<Variables>();
  const Val map = Val::of_lazy_map(variables);
  EXPECT_EQ(outcome_with(map, "v.a == 1 || v.bad"), "true");
  EXPECT_EQ(variables->asked, "a");
  EXPECT_EQ(outcome_with(map, "has(v.bad)"), "error: it fails");
  EXPECT_EQ(outcome_with(map, "v.b"), "error: no such key: b");
  EXPECT_EQ(outcome_with(map, "v.all(k, true)"), "unknown: a map whose members cannot be listed");
}

TEST(Cel, AnUnorderedListComparesInAnyOrderAndMerges) {
  const auto port = [](std::string name, int number) {
    return Val::of_map({{"name", Val::of_string(std::move(name))}, {"port", Val::of_int(number)}});
  };
  const Val set = Val::of_unordered_list({Val::of_int(1), Val::of_int(2)}, {});
  EXPECT_EQ(outcome_with(set, "[v == [2, 1], v == [2, 3], [2, 1] == v, v + [3, 1]]"),
            "[true, false, false, [1, 2, 3]]");
  EXPECT_EQ(outcome_with(Val::of_unordered_list({port("a", 1), port("b", 2)}, {"name"}),
                         "(v + [{'name': 'c', 'port': 3}, {'name': 'a', 'port': 4}]).map(p, p.port)"),
            "[4, 2, 3]");
}

TEST(Cel, TellsWhatAnExpressionMayRead) {
  const auto reads_name = [](std::string_view text) {
    return Program::compile(text, policy_environment())->may_read(0, "metadata", "name");
  };
  for (const std::string_view text :
       {"object.metadata.name.size()", "object['metadata'].?name", "size(object)",
        "has(object.metadata.name)", "object.metadata[oldObject.kind]",
        "cel.bind(m, object.metadata, m.labels)", "object[oldObject.kind].labels"})
    EXPECT_TRUE(reads_name(text)) << text;
  for (const std::string_view text :
       {"object.metadata.labels.name", "object.spec.name", "oldObject.metadata.name",
        "[1].all(object, object.metadata.name)", "object.metadata.labels[object.kind]"})
    EXPECT_FALSE(reads_name(text)) << text;
  const Program program = *Program::compile("authorizer.path('/').check('get')", policy_environment());
  EXPECT_TRUE(program.reads(2));
  EXPECT_FALSE(program.reads(0));
}

}  // namespace
}  // namespace berth
