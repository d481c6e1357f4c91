// A JSON value that knows where in a custom resource it stands, so that a fix to a pod made from it can patch
// the resource. Immutable, and cheap to copy: parts are shared.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "admission/request.h"
#include "workloads/room.h"

namespace berth::workloads {

class Traced {
 public:
  using Member = std::pair<std::string, Traced>;

  Traced() = default;  // null
  // A user's document. Only the parts of a resource have origins.
  static Traced of_resource(Value tree);
  static Traced of_document(Value tree);
  static Traced of_scalar(Value::Kind kind, std::string_view text);
  static Traced of_text(std::string_view text) { return of_scalar(Value::Kind::String, text); }
  static Traced of_number(int64_t number) { return of_scalar(Value::Kind::Number, std::to_string(number)); }
  static Traced of_flag(bool flag) { return of_scalar(Value::Kind::Bool, flag ? "true" : "false"); }
  // A map keeps its null members, for their origins. A list drops nulls, and takes in the items of lists.
  static Traced of_map(std::vector<Member> members);
  static Traced of_list(const std::vector<Traced>& items);

  Value::Kind kind() const;
  bool is_null() const { return node_ == nullptr; }
  std::string_view text() const;
  std::optional<int64_t> integer() const;
  // All but null, false, 0, empty text and an empty list.
  bool holds() const;
  // Whether a user wrote it, whole.
  bool is_written() const;
  // About how many values it holds, with long texts counted by their size.
  int64_t weight() const;

  // Of a map, or of a list with empty keys.
  size_t size() const;
  std::vector<Member> members() const;
  std::vector<Traced> items() const;
  // By key or index. What is missing is null, with the origin that it would have.
  Traced operator[](std::string_view step) const;

  // The steps from the resource's root.
  std::optional<std::vector<std::string>> origin() const;
  // With the other's origin, unless it has its own.
  Traced standing_for(const Traced& other) const;

  // Maps merge by key, and lists by their items' names. Else the overlay wins, unless it is null.
  Traced merged(const Traced& overlay) const;
  Traced without(std::span<const std::string_view> keys) const;

  // Without nulls, and with the lines of the user's file.
  DocumentPtr document() const;

 private:
  struct Node;
  struct Step;

  static Traced of_node(Node node);
  Traced part(const Traced& child, std::string_view step) const;
  void add_to(Document& document, std::string_view key) const;

  std::shared_ptr<const Node> node_;
  std::shared_ptr<const Step> origin_;
};

}  // namespace berth::workloads
