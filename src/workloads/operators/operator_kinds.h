// The custom kinds whose operators berth knows: a row for each, from the files of rows/ and from the user's
// settings. CONTRIBUTING.md has the keys of a row.
#pragma once

#include "admission/request.h"
#include "base/function_ref.h"
#include "workloads/room.h"

namespace berth::workloads {

// A row is valid as long as any copy of this is.
class OperatorKinds {
 public:
  // It takes the place of an earlier or built-in row for the same kind.
  void add(DocumentPtr row) { added_.insert(added_.begin(), std::move(row)); }

  // Of any version. Null if there is none.
  Value find(std::string_view api_version, std::string_view kind) const;
  Value find(const Object& object) const;
  bool has_group(std::string_view group) const;
  // Whether is_word_for() holds of any row.
  bool has_word(std::string_view word) const;

 private:
  Value first_row(FunctionRef<bool(Value)> is_wanted) const;

  std::vector<DocumentPtr> added_;
};

// Whether kubectl would take the word, such as "rollout", "ro" or "rollouts.argoproj.io", for the row's kind.
bool is_word_for(Value row, std::string_view word);

// Whether a pod's controller is of a kind whose operator is known to make another when it goes.
bool operator_replaces_pods(const OwnerReference& controller);

// An object of the row's kind, which always has a namespace.
ObjectPtr custom_object(Value row, Value tree, std::string_view api_version,
                        std::string_view default_namespace);

// The text of the files of rows/.
std::string_view operator_rows();

}  // namespace berth::workloads
