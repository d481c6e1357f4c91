// A model of the API server: pods, nodes, devices, events and one Lease, with the history that lists and
// watches read. It judges each binding as it happens, by rules of its own that share nothing with the engine.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "api/kind.h"
#include "base/document.h"
#include "client/http.h"
#include "live/sim/device_model.h"

namespace berth::sim {

struct PodModel {
  std::string name;
  int millicores = 100;
  int priority = 0;
  std::string app = "plain";
  // Apps that it may not share a node with, and must.
  std::string avoids;
  std::string follows;
  std::string scheduler = "default-scheduler";
  bool tolerates = false;
  bool gated = false;
  bool unreadable = false;
  std::string node;
  std::string claim;  // a ResourceClaim
  std::string gang;   // a PodGroup of scheduler-plugins
  bool succeeded = false;
  // JSON fields that the model does not judge: more labels, and all of the spec but its node, priority and
  // scheduler.
  std::string labels;
  std::string spec;

  std::string uid;
  uint64_t version = 0;
  bool terminating = false;
  bool disrupted = false;
  std::string reason;
  std::string message;
  std::string probed;
  std::string nominated;
  // Timestamps, which it has only if a test sets them.
  std::string created;
  std::string scheduled;
};

struct NodeModel {
  std::string name;
  int millicores = 1000;
  int slots = 110;
  bool tainted = false;
  std::string pool;  // a label
  uint64_t version = 0;
};

struct EventModel {
  std::string pod;
  std::string reason;
  std::string note;
  int64_t count = 1;
};

// One line of a watch.
struct Record {
  Kind kind;
  uint64_t version;
  std::string name;
  std::string object;
  bool deleted;

  std::string line() const;
};

Reply status_reply(int code, std::string_view message);
// The value of a parameter in a request's path, or empty.
std::string parameter(const Request& request, std::string_view name);
// The kind that a list or a watch is for.
std::optional<Kind> collection_of(const Request& request);

class ApiServer {
 public:
  void put(PodModel pod);
  void put(NodeModel node);
  void remove_pod(const std::string& name);
  void remove_node(const std::string& name);
  void put_group(const std::string& name, int minimum);
  void remove_group(const std::string& name);
  // Watches and pages from before now are answered with 410.
  void compact() { oldest_ = version_; }

  // Any request but a watch. A list is of the present, unless as_of says otherwise.
  Reply serve(const Request& request, std::optional<uint64_t> as_of = {});
  bool remembers(uint64_t version) const { return version >= oldest_; }
  const std::vector<Record>& history() const { return history_; }

  const std::map<std::string, PodModel>& pods() const { return pods_; }
  const std::map<std::string, NodeModel>& nodes() const { return nodes_; }
  const std::map<std::string, EventModel>& events() const { return events_; }
  // Their minimums.
  const std::map<std::string, int>& groups() const { return groups_; }
  DeviceModel& devices() { return devices_; }
  const DeviceModel& devices() const { return devices_; }
  const std::string& holder() const { return holder_; }
  bool fits(const PodModel& pod, const NodeModel& node) const;
  // How many like the pod, which has no claim, the node has room for.
  int room_for(const PodModel& pod, const NodeModel& node) const;
  const std::vector<std::string>& violations() const { return violations_; }

  std::function<void(const Record&)> on_record;
  // Someone has to end the grace period.
  std::function<void(const PodModel&)> on_terminating;

 private:
  void record(Kind kind, const std::string& name, std::string object, bool deleted);
  Reply list(Kind kind, const Request& request, uint64_t as_of) const;
  Reply write_pod(const Request& request, std::string_view name, Value body);
  Reply bind(PodModel pod, Value body);
  Reply patch_status(PodModel pod, Value status);
  Reply write_event(const Request& request, Value body);
  Reply serve_lease(const Request& request, Value body);
  std::string conflict(const PodModel& pod, const NodeModel& node) const;

  std::map<std::string, PodModel> pods_;
  std::map<std::string, NodeModel> nodes_;
  std::map<std::string, int> groups_;
  // For each gang, the lowest minimum that it has had, and the pods that have been its ungated members.
  struct GangPast {
    int minimum = INT32_MAX;
    std::set<std::string> members;
  };
  std::map<std::string, GangPast> gang_pasts_;
  std::map<std::string, EventModel> events_;
  std::string lease_;
  std::string lease_version_;
  std::string holder_;
  uint64_t version_ = 1;
  uint64_t oldest_ = 0;
  std::vector<Record> history_;
  std::vector<std::string> violations_;
  DeviceModel devices_{
      {pods_, version_, violations_, [this](Kind kind, const std::string& name, std::string object) {
         record(kind, name, std::move(object), false);
       }}};
};

}  // namespace berth::sim
