#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cel/evaluate.h"
#include "cel/pattern_matcher.h"

namespace berth {
namespace {

constexpr std::string_view kTooCostly = "error: operation cancelled: actual cost limit exceeded";
constexpr std::string_view kTooMuchWork = "unknown: an expression that needs too much time or memory";

// Each name is bound to `step` of the one before, and `last` is of the last.
std::string after_doubling(std::string_view first, std::string_view step, std::string_view last) {
  constexpr int kTimes = 60;
  return fmt::format("cel.bind(a, {}, {}{}{})", first,
                     repeated(fmt::format("cel.bind(a, {}, ", step), kTimes), last, repeated(")", kTimes));
}

TEST(CelLimits, CostIsCountedAsCelGoCountsIt) {
  const std::pair<std::string_view, int64_t> cases[] = {
      {"[1, 2, {'a': int('3')}]", 0},
      {"object.metadata.name", 3},
      {"has(object.metadata.name)", 2},
      {"object.kind in ['Pod', 'Node']", 2},
      {"object.?nope.?name.orValue('a') == 'a'", 2},
      {"object.nope.a.b || true", 2},
      {"[object]", 11},
      {"{'a': object}", 31},
      {"[1, 2, 3].all(x, x > 0)", 16},
      {"[1, 2, 3].exists(x, x > 1)", 16},
      {"[1, 2].map(x, x)", 27},
      {"object.spec.containers[0].image.startsWith('a')", 9},
      {"object.spec.containers[0].image.matches('^[a-z.]+/')", 17},
      {"quantity('1Gi').isInteger()", 2},
  };
  for (const auto& [expression, cost] : cases) {
    EXPECT_EQ(evaluate_on_pod(expression).cost, cost) << expression;
    EXPECT_FALSE(evaluate_on_pod(expression, cost).result.is_failure()) << expression;
    if (cost > 0) {
      EXPECT_EQ(shown(evaluate_on_pod(expression, cost - 1).result), kTooCostly) << expression;
    }
  }
}

TEST(CelLimits, NothingHidesThatTheCostIsExceeded) {
  for (const std::string& expression : std::vector<std::string>{
           repeated("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(a, ", 7) + "a >= 0" + repeated(")", 7) + " || true",
           "size(lists.range(9223372036854775807))", "lists.range(900).sort()", "lists.range(900).distinct()",
           "sets.contains(lists.range(900), lists.range(900))", after_doubling("'ab'", "a + a", "a")})
    EXPECT_EQ(shown(evaluate_on_pod(expression, 10'000).result), kTooCostly) << expression;
}

TEST(CelLimits, WorkThatCostsLittleIsBoundedToo) {
  const std::string text = "'" + repeated("a", 3000) + "'";
  for (const std::string& expression : std::vector<std::string>{
           after_doubling("[1]", "a + a", "size(a)"),
           after_doubling("[1]", "[a, a]", "a == a"),
           after_doubling("[1]", "{1: a, 2: a}", "'%s'.format([a])"),
           after_doubling("[1]", "[a, a]", "a.flatten(99)"),
           after_doubling("['']", "[a, a]", "a.indexOf(1)"),
           fmt::format("{0}.replace('a', {0})", text),
           fmt::format("{0}.split('').join({0})", text),
           fmt::format("{}.findAll('a.*b|a')", text),
           "'a'.matches('\\\\pL{1000}')",
           "cel.bind(l, lists.range(99), l.exists_one(a, l.exists_one(b, l.exists_one(c, false))))",
       }) {
    const Evaluation evaluation = evaluate_on_pod(expression, 10'000);
    EXPECT_EQ(shown(evaluation.result), kTooMuchWork) << expression.substr(expression.size() - 20);
    EXPECT_EQ(evaluation.cost, 10'000);
  }
}

TEST(CelLimits, AValueThatSharesItsPartsIsNotWrittenOut) {
  EXPECT_FALSE(
      evaluate_on_pod(after_doubling("'" + repeated("a", 9999) + "'", "[a, a]", "a")).result.to_json());
}

TEST(CelLimits, APatternIsMatchedWithinItsBudgetOrNotAtAll) {
  PatternMatcher patterns;
  EXPECT_EQ(patterns.matches(R"(^[a-z]([-a-z\d]{0,3}[^-])?$)", "a-1b"), true);
  EXPECT_EQ(patterns.matches(R"(^[a-z]([-a-z\d]{0,3}[^-])?$)", "a-1-"), false);
  EXPECT_EQ(patterns.matches("b|c{2,}", "xccc"), true);
  EXPECT_EQ(patterns.matches("^(a*)*$", std::string(1000, 'a') + "b"), false);
  EXPECT_EQ(patterns.matches("(?i)é", "É"), true);
  EXPECT_EQ(patterns.matches("((a{999}){999}){999}", "a"), std::nullopt);
  EXPECT_EQ(patterns.matches("a{999}", std::string(1'000'000, 'a')), std::nullopt);
}

TEST(CelLimits, DeepTextIsRefused) {
  for (const std::string& expression :
       {repeated("(", 5000), repeated("[", 5000), repeated("{1:", 5000), repeated("size(", 5000),
        repeated("true?1:", 5000) + "1", "1" + repeated("+1", 5000), "object" + repeated(".a", 5000),
        "object" + repeated("[0]", 5000), "''" + repeated(".trim()", 5000),
        repeated("!(true||true&&", 240) + "true" + repeated(")", 240)})
    EXPECT_THAT(outcome(expression), testing::HasSubstr("recursion")) << expression.substr(0, 20);
  EXPECT_THAT(outcome(repeated(" ", 100'000) + "1"), testing::HasSubstr("size exceeds limit"));
}

TEST(CelLimits, TextWithinTheLimitsIsEvaluated) {
  EXPECT_EQ(outcome(repeated("(", 249) + "1" + repeated(")", 249)), "1");
  EXPECT_EQ(outcome("size(" + repeated("[", 248) + "object" + repeated("]", 248) + ")"), "1");
  EXPECT_EQ(outcome("1" + repeated("+1", 249)), "250");
  EXPECT_EQ(outcome("true" + repeated("&&true", 15'000)), "true");
  EXPECT_EQ(outcome(repeated("!", 50'001) + "true"), "false");
  EXPECT_EQ(outcome(repeated("'a'.matches('b') || ", 100) + "'a'.matches('a')"), "true");
}

TEST(CelLimits, DeepValuesAreUnknown) {
  for (const std::string_view wrapper : {"[", "[optional.of(", "optional.of("}) {
    const std::string_view end = wrapper == "[" ? "]" : wrapper[0] == '[' ? ")]" : ")";
    const std::string step = ".map(x, " + repeated(wrapper, 50) + "x" + repeated(end, 50) + ")";
    EXPECT_EQ(outcome("[1]" + repeated(step, 20)), "unknown: a value that is nested too deeply") << wrapper;
  }
}

TEST(CelLimits, ExpressionsThatEvaluateEachOtherDoNotOverflowTheStack) {
  struct Endless : LazyMap {
    std::optional<Val> find(std::string_view /*key*/) const override {
      static constexpr std::array<std::string_view, 1> kVariables = {"variables"};
      static const Program kNext = *Program::compile("variables.next", {kVariables});
      const Val variables = Val::of_lazy_map(std::make_shared<Endless>());
      return kNext.evaluate({&variables, 1}).result;
    }
  };
  EXPECT_EQ(shown(*Endless().find("")), "unknown: expressions that are nested too deeply");
}

}  // namespace
}  // namespace berth
