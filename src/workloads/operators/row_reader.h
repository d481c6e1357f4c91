// Works out the values of a row for one custom resource. A row is YAML, in which:
//
//   /spec/size               is a JSON pointer into the resource, and $name/spec one into a variable
//   /a | $b | 1              is the first that is not null
//   "{$name}-{/spec/id}"     is text, or null if a part is
//   {$if: C, then: A, else: B}
//   {$each: X, as: x, give: A}   is a list, over a list, a map or a count. $xKey is the index or the key
//   {$let: {x: A}, give: B}
//   {$merge: [A, B]}, and the other functions of row_reader.cpp, take a list of arguments
//
// Anything else stands for itself.
#pragma once

#include "workloads/operators/traced.h"

namespace berth::workloads {

class RowReader {
 public:
  RowReader(Traced resource, int64_t most_steps) : resource_(std::move(resource)), steps_left_(most_steps) {}

  void bind(std::string_view name, Traced value) { variables_.emplace_back(name, std::move(value)); }
  // In order, so that each can use those before it.
  void bind_all(Value definitions);
  Traced read(Value expression);

  // Returns whether there were enough steps left. Once there are not, no result is to be used.
  bool spend(int64_t steps) { return (steps_left_ -= steps) >= 0; }
  bool is_spent() const { return steps_left_ < 0; }

 private:
  Traced look_up(std::string_view reference);
  Traced first_of(std::string_view alternatives);
  Traced filled_in(std::string_view text);
  Traced repeat(Value expression);
  Traced call(Value expression);

  Traced resource_;
  int64_t steps_left_;
  std::vector<Traced::Member> variables_;  // the innermost last
};

}  // namespace berth::workloads
