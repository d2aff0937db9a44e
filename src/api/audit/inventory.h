#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/home.h"
#include "models/language_model.h"

namespace keepstone {

struct InventoriedModel {
  std::string name;
  /// What the settings give it to do. Empty if it is only in the log.
  std::vector<std::string> jobs;
  /// Empty on this machine.
  std::string provider;
  /// For one that Keepstone pins.
  std::string revision;
  /// Of a language model: the calls that it was given, and those that a rule held back.
  std::int64_t calls = 0;
  std::int64_t refused = 0;
  Spending spent{.cost = 0};
  Time last_called = 0;
};

/// The models that the settings name, and those that the minds' logs show to have been called.
struct ModelInventory {
  [[nodiscard]] static Result<ModelInventory> of_settings(Home& home);
  /// Within a transaction.
  [[nodiscard]] Result<void> add_calls(Store& store, Time since, Time until);

  std::vector<InventoriedModel> models;
  /// Calls that were erased with what they quoted.
  std::int64_t erased_calls = 0;
};

/// The cost is absent once any remote token has no price.
void add_spending(const Spending& more, Spending& sum);

/// Runs `work` on each mind in turn. Gives those that could not be read, each with a notice.
[[nodiscard]] Result<std::vector<std::string>> visit_minds(
    Home& home, const std::vector<std::string>& names, Task& task,
    const std::function<Result<void>(Mind&)>& work);

}  // namespace keepstone
