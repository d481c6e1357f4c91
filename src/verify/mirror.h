// The live cluster in the engine's own form, kept by watches, with a journal of what others did to it. So a
// premise can be checked in every state that the scheduler may have seen, however briefly that lasted.
#pragma once

#include <map>

#include "client/watcher.h"
#include "cluster/cluster.h"
#include "verify/api_session.h"

namespace berth::verify {

// Why something that should hold does not.
using Complaint = std::optional<std::string>;

// All that was seen of one of the run's own pods.
struct OwnPod {
  PodPtr pod;  // its last version
  bool gone = false;
  bool was_nominated = false;
  // The scheduler's last word on why it has no node.
  std::optional<std::string> refusal;
};

class ClusterMirror : private WatchSink {
 public:
  // A moment in the journal.
  using Mark = uint64_t;

  // Returns once it has the whole cluster.
  ClusterMirror(ApiSession& api, Symbol own_namespace);

  // Change it only inside a transaction.
  Cluster& cluster() { return cluster_; }
  // Null if the watch has not shown it yet.
  const OwnPod* own_pod(const Symbol& name) const { return lookup(own_pods_, name); }
  bool has_own_pods() const;
  // Of others' pods, waiting ones too. Null if there are none.
  PodPtr lowest_ranking_pod() const;
  // Another's pod that may hold room unseen, on a node for which its volume is being made. Null if there is
  // none.
  PodPtr pod_awaiting_volumes() const;

  // Returns once the node is at least as new here as it is now at the API server.
  void catch_up_with(const Symbol& node);

  // Forgets the past.
  Mark start_journal();
  Mark mark() const { return next_mark_; }
  // Shows the check each state since the mark, the newest first, until it complains. The run's own pods and
  // marks on nodes stay as they are now, and the pod `without` is left out.
  Complaint check_since(Mark mark, const Symbol& without, FunctionRef<Complaint()> check);

 private:
  struct Change {
    Mark mark;
    Kind kind;
    ObjectKey key;
    ObjectPtr before;
  };

  void changed(const Decoded& decoded) override;
  void deleted(Kind kind, const ObjectKey& key) override;
  void listed(Kind /*kind*/) override {}

  void replace(Kind kind, const ObjectKey& key, const ObjectPtr& object);
  void follow_own(const Symbol& name, const PodPtr& pod);
  void apply(Kind kind, const ObjectKey& key, const ObjectPtr& object);
  NodePtr find_node(const Symbol& name) const;

  ApiSession& api_;
  const Symbol own_namespace_;
  Cluster cluster_;
  Map<ObjectKey, PodPtr> others_pods_;
  std::map<Symbol, OwnPod> own_pods_;
  std::vector<Change> journal_;
  Mark next_mark_ = 0;
  bool keeps_journal_ = false;
  std::vector<std::unique_ptr<Watcher>> watchers_;
};

}  // namespace berth::verify
