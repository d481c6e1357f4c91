// The input is an expression. Whatever it is, it is refused or evaluated within its cost, and alike each
// time.
#include <array>

#include "cel/program.h"
#include "fuzz/fuzz.h"

namespace berth {
namespace {

Val example_object() {
  static const Document kTree = [] {
    Document tree;
    tree.open(Value::Kind::Map, {}, 0);
    tree.add(Value::Kind::String, "name", "wéb-1", 0);
    tree.open(Value::Kind::List, "ports", 0);
    for (const std::string_view number : {"80", "0.5"}) tree.add(Value::Kind::Number, {}, number, 0);
    tree.close();
    tree.close();
    return tree;
  }();
  return Val::of_tree(kTree.root());
}

std::string text_of(const Val& value) {
  JsonWriter json;
  return value.write_json(json) ? json.take() : std::string(value.cause());
}

}  // namespace

void fuzz(std::string_view input) {
  constexpr int64_t kLimit = 2000;
  constexpr auto kNames = std::to_array<std::string_view>({"object", "device", "caller"});
  const std::array values = {example_object(), Val::of_map({{"a", Val::of_semver("1.2.3")}}, Val::of_map({})),
                             Val::unknown("the caller")};
  const Result<Program> program = Program::compile(input, {kNames, true, true});
  if (!program) return require(program.error().cause.starts_with("ERROR: <input>:"), "a refusal has a place");

  const Evaluation first = program->evaluate(values, kLimit);
  require(first.cost <= kLimit || first.result.is_error(), "it ends at the limit");
  require(first.result.cause() != "the caller" || !first.result.is_unknown() || program->reads(2),
          "what it uses, it reads");
  const Evaluation second = program->evaluate(values, kLimit);
  require(second.cost == first.cost, "the cost is the same each time");
  require_same(text_of(second.result), text_of(first.result), "the result is the same each time");
}

}  // namespace berth
