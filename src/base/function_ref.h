// A borrowed callable, for parameters: it neither allocates nor outlives the call.
#pragma once

#include <type_traits>
#include <utility>

namespace berth::base {

template <class Signature>
class FunctionRef;

template <class Return, class... Args>
class FunctionRef<Return(Args...)> {
 public:
  template <class Callable>
    requires std::is_invocable_r_v<Return, const Callable&, Args...>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(&callable), call_([](const void* target, Args... args) -> Return {
          return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
        }) {}

  Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Return (*call_)(const void*, Args...);
};

}  // namespace berth::base
