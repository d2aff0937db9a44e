#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/periods.h"
#include "memory/store.h"

namespace keepstone {

/// What a query's words say, beyond being words to look for.
struct Query {
  struct Speaker {
    Tag term = 0;
    std::string name;
  };

  std::string text;
  Time now = 0;
  /// In rising order. Without "last week" and the like, which meant another week when it was said.
  std::vector<Tag> terms;
  /// What is embedded: the text, less the names of those who speak so much that a name would pull
  /// towards all they ever said.
  std::string topic;

  /// The mind's speakers that it names, in its order.
  std::vector<Speaker> speakers;
  /// "I" asks about the user's turns, and "you" about the assistant's.
  Role about = Role::other;

  std::vector<Period> periods;
  /// Whether the periods are when something was said, rather than when something is planned for.
  bool looks_back = false;
  /// "What did we talk about yesterday?" has no subject but its date.
  bool is_only_a_date = false;
  /// "Thanks, go on" has no subject at all.
  bool is_small_talk = false;

  /// The kind of answer that it asks for.
  bool wants_time = false;
  bool wants_amount = false;
  bool wants_name = false;
};

/// Within a transaction. The cues other than dates and names are English ones.
[[nodiscard]] Result<Query> understand(Store& store, std::string_view text, Time now);

}  // namespace keepstone
