// From a tree or from protobuf to a typed object with its API defaults. Safe on any thread.
#pragma once

#include "api/object.h"
#include "base/document.h"
#include "base/error.h"

namespace berth::api {

// The object is never null. If there is a problem (the first one, with a line but no file), it holds all
// that could be read: enough for a live scheduler to know which object it is, and which node it is on.
struct Decoded {
  ObjectPtr object;
  std::optional<Error> problem;
  // A fault that a tenant could have had an API server store, and that must not end a command: the problem,
  // or else one in a pod's status, which is no problem.
  std::optional<Error> unread;

  bool is_usable() const { return !problem || unread; }
};

// default_namespace goes to an object of a namespaced kind that names none.
Decoded decode_object(Kind kind, Value tree, std::string_view default_namespace = "default");

// The same, and it appends the values of the tree that were read: see Problems::asked.
Decoded decode_object(Kind kind, Value tree, std::vector<Value>& asked);

// Whether the kind's fields have their protobuf numbers.
bool reads_protobuf(Kind kind);
// message is the bare object, out of its envelope.
Decoded decode_protobuf(Kind kind, std::string_view message);

}  // namespace berth::api
