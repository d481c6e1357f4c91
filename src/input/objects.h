// Files and text to Kubernetes objects, one at a time and in order, with Lists taken apart.
// The first fault ends the reading, so a caller that gets an error must drop what it was given before.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "api/object.h"
#include "base/document.h"
#include "base/error.h"
#include "base/function_ref.h"
#include "input/room.h"

namespace berth::input {

struct InputFile;

// The views and the tree are valid only during the visit.
struct InputObject {
  // Null for a kind that api/ does not decode.
  ObjectPtr object;
  // An item of a typed list, such as PodList, has these two from its list.
  std::string_view api_version;
  std::string_view kind;
  // As written; either may be empty.
  std::string_view ns;
  std::string_view name;
  Source source;
  Value tree;
  // The template that `helm template` names in a comment above it, or empty.
  std::string_view rendered_from;
  // See Decoded::unread. It has a line but no file.
  std::optional<Error> unread;
};

struct InputOptions {
  std::string_view default_namespace = "default";
  // Whether the trees of JSON have lines, which makes it several times slower to read. Without them, an
  // object that the visitor refuses is offered once more, with lines, for a better error.
  bool all_lines = false;
  // Whether the objects are a cluster's, and so are handed over in spite of what Decoded::unread covers.
  // Otherwise only the status of a pod with a uid may be at fault. They may also come in a bare array, which
  // kubectl would not apply.
  bool are_stored = false;
  // The kind of those that name none, where the file's path tells it.
  std::optional<Kind> implied_kind;
  // Told of each list, even an empty one. The kind is that of its items, and empty for a plain List or an
  // array.
  std::function<void(std::string_view api_version, std::string_view kind)> on_list;
  // Asked about each object before it is decoded. One that it takes is not visited.
  std::function<bool(Value tree, const Source& source)> takes_undecoded;
};

// An error that names no file or line is given the object's.
using ObjectVisitor = FunctionRef<Result<>(const InputObject&)>;

// path is a file, a directory, an archive or "-".
Result<> read_objects(const std::string& path, const InputOptions& options, ObjectVisitor visitor);
// One of the files that a path stands for.
Result<> read_objects(const InputFile& file, const InputOptions& options, ObjectVisitor visitor);
// The same for a tree that stands at source.
Result<> visit_objects(Value tree, const Source& source, const InputOptions& options, ObjectVisitor visitor);

}  // namespace berth::input
