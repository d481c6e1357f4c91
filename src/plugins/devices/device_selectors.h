// CEL selectors, each compiled once, with its verdict on each distinct device. For the cluster's thread.
#pragma once

#include "api/devices/resource_slice.h"
#include "base/cache.h"
#include "cel/program.h"
#include "cluster/work_meter.h"
#include "plugins/room.h"

namespace berth::plugins {

class DeviceSelectors {
 public:
  enum class Verdict : uint8_t { NotAsked, Yes, No, Error };

  struct Compiled {
    Symbol expression;
    Result<cel::Program> program;
    std::vector<Verdict> verdicts;  // by the number of the device's traits
  };
  using List = std::vector<std::shared_ptr<Compiled>>;

  // The first selector that does not say yes, if there is one.
  struct Outcome {
    Verdict verdict = Verdict::Yes;
    size_t position = 0;
  };

  explicit DeviceSelectors(WorkMeter& work) : work_(work) {}

  void append(List& list, const std::vector<Symbol>& expressions);
  Outcome test(const List& list, const Interned<DeviceTraits>& device);
  // "CEL runtime error: no such key: model", for a verdict of Error.
  std::string error_of(const Compiled& selector, const Interned<DeviceTraits>& device);

  // Forgets everything once most of the devices that it knows have gone. Each List is then void, and the
  // number that it returns is a new one.
  uint64_t trim(size_t published_devices);

 private:
  size_t number_of(const Interned<DeviceTraits>& device);
  cel::Val evaluate(const cel::Program& program, const Interned<DeviceTraits>& device);

  WorkMeter& work_;
  Cache<Symbol, Compiled> compiled_;
  Map<Interned<DeviceTraits>, size_t> numbers_;
  Cache<Interned<DeviceTraits>, cel::Val> variables_;
  uint64_t trims_ = 0;
};

}  // namespace berth::plugins
