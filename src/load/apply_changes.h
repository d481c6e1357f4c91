// How the cluster that an apply leaves differs from the API server's present one, which answers a dry run.
#pragma once

#include <map>
#include <set>

#include "load/room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::load {

class ApplyChanges {
 public:
  // The cluster is as it is before the apply.
  ApplyChanges(const ClusterSnapshot& snapshot, std::span<const Manifest> manifests);

  // Whether the apply creates, changes or deletes it.
  bool changes(std::string_view kind, const ObjectKey& key) const;
  bool creates(std::string_view kind, const ObjectKey& key) const;
  // Whether it so changes a policy, one of its bindings, or one of its parameters.
  bool changes_policy(const Symbol& name) const { return policies_.contains(name); }
  // By its own name, and not its configuration's.
  bool changes_webhook(const Symbol& name) const { return webhooks_.contains(name); }
  // A Kyverno or Gatekeeper rule, which a webhook enforces.
  bool changes_webhook_rules() const { return changes_webhook_rules_; }
  bool changes_definition(std::string_view group, std::string_view plural) const;

  // For containers, if it changes a LimitRange of the namespace. Else null.
  const ResourceRequirements* old_defaults(const Symbol& ns) const { return lookup(old_defaults_, ns); }

  // Whether the apply may cure what the server says of the request.
  bool may_cure(std::string_view message, const AdmissionRequest& request) const;
  // Whether berth can work out for itself what that quota comes to, or the apply may make room in it.
  bool may_leave_room_in(const Symbol& quota) const { return frees_room_ || quotas_.contains(quota); }

 private:
  void note_hook(const ObjectPtr& object);
  bool changes_any(std::string_view kind, const Symbol& ns) const;

  std::map<std::pair<std::string, ObjectKey>, bool> changed_;  // whether it is new
  std::set<Symbol> policies_;
  std::set<Symbol> webhooks_;
  std::set<Symbol> quotas_;
  Map<Symbol, ResourceRequirements> old_defaults_;
  bool changes_webhook_rules_ = false;
  bool frees_room_ = false;
};

}  // namespace berth::load
