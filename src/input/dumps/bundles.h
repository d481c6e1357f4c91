// The layouts that Troubleshoot's support-bundle and Sonobuoy write. Both have a file for each kind, and for
// each namespace if the kind has those.
#pragma once

#include <map>

#include "input/dumps/dump.h"

namespace berth::input {

// What a file's path would mean in one of those layouts.
struct BundledFile {
  // Whose folder of resources it is in.
  std::optional<Dump::Form> form;
  // Of its objects, if berth decodes them. Older releases of both programs leave the kind out.
  std::optional<Kind> kind;
  std::string_view ns;
  std::string_view root;  // the path up to that folder
  // Whether no other layout is likely to have this path.
  bool is_telltale = false;
};

BundledFile bundled_file(std::string_view path);

// Works out of which kinds a bundle has every object.
class BundleContents {
 public:
  // For each list in a file whose kind is known.
  void note_list(const BundledFile& file) { listed_in_[*file.kind].emplace(file.ns); }
  void note_namespace(const Symbol& name) { namespaces_.insert(name.str()); }

  int64_t namespaces_with_pods() const;
  std::set<Kind> whole_kinds() const;

 private:
  std::map<Kind, std::set<std::string>> listed_in_;  // the empty name stands for the cluster
  std::set<std::string> namespaces_;
};

}  // namespace berth::input
