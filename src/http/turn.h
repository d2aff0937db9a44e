#pragma once

#include <string>

#include "api/operation.h"
#include "http/chat.h"

namespace keepstone {

/// The part that memory takes in one chat request.
struct Turn {
  Home& home;
  Caller caller;
  Chat chat;
  std::string token;
  /// Empty unless the client gave one.
  std::string given_conversation;

  /// Empty until there is a first answer to name it by.
  [[nodiscard]] std::string conversation(const ChatTurn* answer) const;

  /// Fails only if the caller may not read the mind. Any other fault is a notice.
  [[nodiscard]] Result<std::string> recall(Task& task) const;

  [[nodiscard]] bool may_record() const { return caller.grant.permission >= Permission::write; }
  /// A stream's headers leave before it is recorded, so this says now what `record` will refuse.
  void warn_ahead(Task& task) const;
  /// Does nothing unless the reply is whole and the caller may write.
  [[nodiscard]] Result<void> record(const RelayedAnswer& completion, Task& task) const;
};

}  // namespace keepstone
