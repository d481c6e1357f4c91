// The input is a label selector. It must survive printing, and a comma must mean "and".
#include "api/selector_text.h"
#include "fuzz/fuzz.h"

namespace berth {

void fuzz(std::string_view input) {
  const Result<Selector> selector = parse_selector(input);
  if (!selector || selector->empty()) return;
  const Result<Selector> again = parse_selector(selector->text());
  require(again && *again == *selector, "a selector reads back as it prints");

  const Result<Selector> longer = parse_selector(std::string(input) + ",last");
  Selector expected = *selector;
  expected.require({Symbol("last"), Requirement::Operator::Exists, {}});
  require(longer && *longer == expected, "a comma adds one requirement, and leaves the others");

  for (const Requirement& each : selector->requirements) {
    if (each.op != Requirement::Operator::Gt && each.op != Requirement::Operator::Lt) continue;
    const Symbol low("-9223372036854775808");
    const Symbol high("9223372036854775807");
    const Requirement above{each.key, Requirement::Operator::Gt, each.values};
    const Requirement below{each.key, Requirement::Operator::Lt, each.values};
    require(above.accepts(&high) || below.accepts(&low), "a bound is a number");
  }
}

}  // namespace berth
