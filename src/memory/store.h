#pragma once

#include "base/crypto.h"
#include "base/sqlite.h"
#include "index/keyword_index.h"
#include "index/terms.h"
#include "index/vector_index.h"
#include "log/event_log.h"
#include "memory/cards.h"
#include "memory/change_feed.h"

namespace keepstone {

/// The parts of one open mind, for use inside a transaction that `Mind` began.
struct Store {
  Store(Database database, const MindIdentity& mind) : db(std::move(database)), identity(mind) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  Database db;
  MindIdentity identity;
  Tagger tag{identity.secret};
  Analyzer analyzer{tag};
  EventLog log{db};
  ChangeFeed feed{db};
  KeywordIndex keywords{db};
  VectorIndex vectors{db};
  Cards cards{db};

  /// Null for an empty name, as the views store it.
  [[nodiscard]] std::optional<Tag> tag_if_any(std::string_view name) const {
    return name.empty() ? std::nullopt : std::optional(tag(name));
  }
};

}  // namespace keepstone
