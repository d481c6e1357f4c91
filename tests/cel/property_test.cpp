// Random expressions, of any types, must keep the laws of the language.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/random.h"
#include "base/text.h"
#include "cel/evaluate.h"

namespace berth {
namespace {

// With semicolons between them. Each @ stands for an expression.
constexpr std::string_view kLeaves =
    "0;1;-1;9223372036854775807;-9223372036854775808;2u;0.5;1e308;true;false;null;'';'aé';'1';'%s';b'a';[];["
    "1, 2];"
    "['a', ''];{};{'a': "
    "1};object.kind;object.nope;object.spec.containers;object.metadata.labels;optional.none();"
    "duration('1h');timestamp(0);quantity('1k');semver('1.2.3-a');cidr('::/9');url('/a?b')";
constexpr std::string_view kForms =
    "@ + @;@ - @;@ * @;@ / @;@ % @;-@;!@;@ == @;@ < @;@ in @;@ && @;@ || @;@ ? @ : @;[@, @];[?@];{@: "
    "@};@[@];@[?@];"
    "@.a;has(@.a);size(@);int(@);uint(@);string(@);double(@);timestamp(@);@.all(x, x == @);@.map(x, [x, @]);"
    "@.transformMap(k, v, @);@.sortBy(x, x);@.split(@, @);@.replace(@, @);@.substring(@, @);@.lastIndexOf(@, "
    "@);"
    "@.format([@]);@.join(@);@.findAll(@);@.slice(@, "
    "@);@.flatten(@);@.sum();@.max();@.orValue(@);optional.of(@);"
    "@.add(@);@.getHours(@);@.containsIP(@);sets.contains(@, @)";

std::string random_expression(Random& random, int depth) {
  const std::vector<std::string_view> choices =
      split(depth == 0 || random.below(4) == 0 ? kLeaves : kForms, ';');
  std::string text = "(";
  for (const char c : choices[random.below(choices.size())])
    text += c == '@' ? random_expression(random, depth - 1) : std::string(1, c);
  return text + ")";
}

TEST(CelProperty, RandomExpressionsKeepTheLaws) {
  int values = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const std::string a = random_expression(random, 2);
    const std::string b = random_expression(random, 1);
    SCOPED_TRACE(a + " and " + b);
    const Evaluation first = evaluate_on_pod(a);
    ASSERT_GE(first.cost, 0) << first.result.cause();
    values += first.result.is_failure() ? 0 : 1;

    // The cost that is reported is enough.
    EXPECT_EQ(shown(evaluate_on_pod(a, first.cost + 1).result), shown(first.result));
    // A value is the same whether it is folded, bound, or put in a list.
    EXPECT_EQ(outcome(fmt::format("cel.bind(y, {}, [y][0])", a)), shown(first.result));
    // && decides alike in either order.
    EXPECT_EQ(evaluate_on_pod(a + "&&" + b).result.as_bool(), evaluate_on_pod(b + "&&" + a).result.as_bool());
    // An unknown operand gives an unknown, whatever the other is.
    EXPECT_TRUE(evaluate_on_pod(a + " == authorizer").result.is_unknown());
  }
  EXPECT_GT(values, 150);
}

}  // namespace
}  // namespace berth
