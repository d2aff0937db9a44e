#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace keepstone {

/// A person's memory, opened in this process with all the rights of its owner. Needs C++17.
///
/// Ownership: arguments are copied before a call returns, and replies own all that they hold.
///
/// Threads: any number may call one `Memory` at once, and other processes may use the same home.
/// Moving or destroying it must not overlap a call. Do not carry one across `fork`.
///
/// Failure: it comes back in the `Reply`, and the `Memory` stays usable. Only `std::bad_alloc` is
/// thrown. A write that succeeded survives power loss. After `io` its outcome is unknown, and it is
/// safe to repeat. The library installs no signal handler and prints nothing, except that it
/// reports and aborts on finding a bug of its own.
///
/// Text is UTF-8. An empty string or list in an options struct means "not given". An id may be
/// shortened to any ending that only it has. A time is given as on the command line
/// ("2026-03-04", "last week"), and comes back in RFC 3339.
class __attribute__((visibility("default"))) Memory {
 public:
  struct Failure {
    /// For programs: "usage", "not_found", "erased", "paused", "busy", "corrupt", "io" and others.
    std::string code;
    /// For people: the cause and the next step. It never quotes remembered text.
    std::string message;
  };

  template <class T>
  struct [[nodiscard]] Reply {
    /// Absent if the call failed.
    std::optional<T> value;
    /// Empty unless it failed.
    Failure failure;
    /// All that was weaker than asked for, such as a search by keyword only. Pass these on.
    std::vector<std::string> notices;

    explicit operator bool() const { return value.has_value(); }
    /// These throw `std::bad_optional_access` if the call failed.
    T& operator*() { return value.value(); }
    const T& operator*() const { return value.value(); }
    T* operator->() { return &value.value(); }
    const T* operator->() const { return &value.value(); }
  };

  /// Something stored. What is unknown is empty.
  struct Entry {
    std::string id;
    /// "fact", "procedure", "message", "tool", "document" or "page".
    std::string kind;
    std::string text;
    std::string occurred_at;
    std::string source;
    std::string project;
    std::string privacy;
    /// "current", "superseded" or "contested".
    std::string status;
    /// The ids of what it rests on.
    std::vector<std::string> sources;
  };

  /// How to do something.
  struct Procedure {
    Entry entry;
    /// What calls for it. It may be empty.
    std::string trigger;
    /// Its numbered or bulleted parts.
    std::vector<std::string> steps;
    /// The names in `{name}` and `{{name}}` that have been given no value.
    std::vector<std::string> slots;
    std::int64_t version = 1;
  };

  struct Match {
    Entry entry;
    std::string mind;
    /// The part of the entry's text that matched.
    std::string passage;
    /// Orders the matches of one reply, and means nothing beyond it.
    double score = 0;
  };

  struct Matches {
    /// The best first.
    std::vector<Match> matches;
    /// "hybrid", "keyword", or "fallback" when the mind cannot be opened.
    std::string mode;
  };

  struct Stored {
    std::string id;
    /// "stored", "duplicate", "updated" or "contested".
    std::string outcome;
    /// Where it went, which a folder's binding may have changed.
    std::string mind;
  };

  struct Briefing {
    /// To put before a prompt. Empty if there is nothing to say.
    std::string text;
    std::int64_t tokens = 0;
    /// The ids of what it quotes.
    std::vector<std::string> sources;
  };

  struct Erased {
    /// Includes the facts that rested on what was named.
    std::vector<std::string> ids;
    /// What still holds a stale copy. Later calls try again.
    std::vector<std::string> pending;
  };

  struct Imported {
    std::int64_t added = 0;
    std::int64_t unchanged = 0;
    std::int64_t skipped = 0;
    /// What could not be read, and where.
    std::vector<std::string> warnings;
  };

  struct OpenOptions {
    /// The folder. Otherwise KEEPSTONE_HOME, or the program's default.
    std::string home;
    /// Otherwise KEEPSTONE_MIND, or the mind of the current folder at each call, or "personal".
    std::string mind;
    /// Reach nothing but loopback, and so download no model.
    bool offline = false;
  };

  struct RememberOptions {
    /// When it became true. Otherwise now.
    std::string at;
    std::string project;
    std::string privacy;
    std::string importance;
    /// "user_stated" unless given. Say "agent_inferred" for what a model concluded.
    std::string source;
    /// What it rests on, and is forgotten with.
    std::vector<std::string> from;
    std::vector<std::string> supersedes;
  };

  struct RecallOptions {
    /// At most this many. Otherwise the `recall_results` setting.
    std::optional<std::int64_t> count;
    std::string kind;
    std::string project;
    std::string since;
    std::string until;
    /// Answer with what was true at this time.
    std::string as_of;
    /// Other minds to search too.
    std::vector<std::string> across;
  };

  struct ContextOptions {
    /// In tokens.
    std::optional<std::int64_t> budget;
    /// Prefer this project. Otherwise the current folder's.
    std::string project;
    /// Give the person's important facts even if nothing matches.
    bool about_me = false;
    std::vector<std::string> across;
  };

  struct ImportOptions {
    std::string project;
    std::string privacy;
    /// Without vectors, what is added is found by keyword only until the `embed` operation runs.
    bool embed = true;
  };

  /// Reads the settings, and fails with `invalid_settings` if they are faulty. The first write
  /// creates the home and the mind, and models load when first needed.
  static Reply<Memory> open(const OpenOptions& options);
  static Reply<Memory> open() { return open({}); }

  /// Every call on a `Memory` that was moved from fails with `usage`.
  Memory(Memory&& other) noexcept;
  Memory& operator=(Memory&& other) noexcept;
  ~Memory();

  /// Stores one sentence that stands alone. Secrets in it are masked.
  Reply<Stored> remember(std::string_view text, const RememberOptions& options);
  Reply<Stored> remember(std::string_view text) { return remember(text, {}); }

  /// Stores how to do something. A prompt that means `trigger` brings it into `context`. One with
  /// the trigger and project of another is that one's next version.
  Reply<Stored> remember_procedure(std::string_view trigger, std::string_view text,
                                   const RememberOptions& options);
  Reply<Stored> remember_procedure(std::string_view trigger, std::string_view text) {
    return remember_procedure(trigger, text, {});
  }

  /// Finding nothing is a success. Restricted items and replaced facts are left out.
  Reply<Matches> recall(std::string_view query, const RecallOptions& options);
  Reply<Matches> recall(std::string_view query) { return recall(query, {}); }

  /// What a model should know for `prompt`, marked as quoted data. Unlike `recall`, it leaves out
  /// what is flagged as trying to hijack a model. With `about_me`, the prompt may be empty.
  Reply<Briefing> context(std::string_view prompt, const ContextOptions& options);
  Reply<Briefing> context(std::string_view prompt) { return context(prompt, {}); }

  /// Fails with `not_found`, `ambiguous` or `erased`.
  Reply<Entry> show(std::string_view id);

  /// A procedure, with `values` in its slots. Fails as `show` does, and with `usage` if it is no
  /// procedure or has no such slot.
  Reply<Procedure> procedure(std::string_view id,
                             const std::map<std::string, std::string>& values = {});

  /// Erases these and all that rests on them, for good and without asking.
  Reply<Erased> forget(const std::vector<std::string>& ids);

  /// Takes in files, folders and archives. Importing again adds only what is new.
  Reply<Imported> import(const std::vector<std::string>& paths, const ImportOptions& options);
  Reply<Imported> import(const std::vector<std::string>& paths) { return import(paths, {}); }

  /// Any operation of the HTTP API, or `import`, with a JSON object in and out. Fails with `usage`
  /// if there is none of that name.
  Reply<std::string> call(std::string_view operation, std::string_view json = "{}");

 private:
  struct __attribute__((visibility("hidden"))) State;
  explicit Memory(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace keepstone
