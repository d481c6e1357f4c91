#include "verify/node_picker.h"

#include "base/format.h"
#include "base/text.h"
#include "verify/node_room.h"

namespace berth::verify {
namespace {

constexpr Duration kLongestShortage = std::chrono::seconds(8);
constexpr size_t kMostObstaclesNamed = 3;

}  // namespace

Result<std::vector<Symbol>> NodePicker::pick(const NodesWanted& wanted, int retries, Obstacle obstacle) {
  if (nodes_.size() < wanted.least)
    return fail(fmt::format("it needs {} nodes, and only {} is selected", wanted.least, nodes_.size()));
  if (wanted.unequal && unequal_pair(nodes_).empty())
    return fail("it needs two nodes that differ in allocatable cpu or memory");
  std::vector<Symbol> chosen;
  const Instant since = short_since_.try_emplace(wanted.least, api_.now()).first->second;
  if (!api_.wait([&] { return !(chosen = choose(wanted, retries, obstacle)).empty(); },
                 since + kLongestShortage - api_.now()))
    return fail(shortage_text(wanted, obstacle));
  short_since_.erase(wanted.least);
  return chosen;
}

Complaint NodePicker::obstacle_of(const Symbol& node, Obstacle obstacle) const {
  const std::string* why = lookup(excluded_, node);
  return why != nullptr ? *why : obstacle(node);
}

// A pair will be balanced, which takes least from the two with the most room. One node may be any.
std::vector<Symbol> NodePicker::choose(const NodesWanted& wanted, int retries, Obstacle obstacle) {
  std::vector<Symbol> usable;
  std::ranges::copy_if(nodes_, std::back_inserter(usable),
                       [&](const Symbol& node) { return !obstacle_of(node, obstacle); });
  if (usable.size() < wanted.least) return {};
  if (wanted.least == 1 && !wanted.all) std::swap(usable.front(), usable[random_.below(usable.size())]);
  std::ranges::stable_sort(usable, {}, [this](const Symbol& node) { return disturbances_[node]; });
  if (wanted.unequal) return unequal_pair(usable);
  usable.resize(wanted.all ? std::max(wanted.least, usable.size() >> (retries / 2)) : wanted.least);
  return usable;
}

std::vector<Symbol> NodePicker::unequal_pair(std::span<const Symbol> nodes) const {
  for (const Symbol& other : nodes) {
    if (NodeRoom(cluster_, other).size() != NodeRoom(cluster_, nodes.front()).size())
      return {nodes.front(), other};
  }
  return {};
}

std::string NodePicker::shortage_text(const NodesWanted& wanted, Obstacle obstacle) const {
  std::vector<std::string> obstacles;
  for (const Symbol& node : nodes_) {
    if (const Complaint why = obstacle_of(node, obstacle)) obstacles.push_back(node.str() + " " + *why);
  }
  if (const size_t count = obstacles.size(); count > kMostObstaclesNamed) {
    obstacles.resize(kMostObstaclesNamed);
    obstacles.push_back(fmt::format("and {} more", count - kMostObstaclesNamed));
  }
  return fmt::format("it needs {}{} that can take a pod: {}",
                     counted(std::ssize(nodes_.first(wanted.least)), "node"),
                     wanted.unequal ? " of unequal size" : "", join(obstacles, "; "));
}

}  // namespace berth::verify
