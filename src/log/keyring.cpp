#include "log/keyring.h"

#include <unistd.h>

#include <array>

#include "base/process.h"
#include "base/text.h"

namespace keepstone {
namespace {

#ifdef __APPLE__
constexpr bool kIsKeychain = true;
#else
constexpr bool kIsKeychain = false;
#endif

constexpr int kSecondsForAPerson = 120;
constexpr int kSecondsUnattended = 3;
constexpr std::size_t kLongestKeyringReply = 65536;

/// `input` is short enough to wait in a pipe.
Result<std::string> ask_keyring(const std::vector<std::string>& arguments, std::string_view input,
                                int seconds) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return system_failure("open", "a pipe");
  const File reading(ends[0], "a pipe");
  TRY(File(ends[1], "a pipe").write(input));
  const Result<Finished> done = run_program(arguments, reading, kLongestKeyringReply, seconds);
  if (!done && done.error().code == Errc::not_found) {
    return fail(Errc::locked, "The keyring needs the program {}, which is not installed.",
                arguments.front());
  }
  if (!done) return fail(Errc::locked, "The keyring did not answer.");
  if (done->status == 0) return done->output;
  const std::string reason = collapse_space(well_formed(done->errors.substr(0, 200)));
  if (reason.empty()) return "";
  return fail(Errc::locked, "The keyring cannot be used ({}).", reason);
}

}  // namespace

Result<void> store_in_keyring(const std::string& entry, const std::string& mind,
                              const std::string& secret) {
  const std::string label = fmt("Keepstone mind {}", mind);
  TRY(kIsKeychain ? ask_keyring({"security", "-i"},
                                fmt("add-generic-password -s keepstone -a {} -l \"{}\" -w {}\n",
                                    entry, label, secret),
                                kSecondsForAPerson)
                  : ask_keyring({"secret-tool", "store", "--label", label, "service", "keepstone",
                                 "account", entry},
                                secret, kSecondsForAPerson));
  if (TRY(find_in_keyring(entry, true)) == secret) return {};
  return fail(Errc::locked, "The keyring did not keep the key.");
}

Result<std::string> find_in_keyring(const std::string& entry, bool may_ask) {
  const int seconds = may_ask ? kSecondsForAPerson : kSecondsUnattended;
  // `lookup` opens a dialog if the keyring is locked, and `search` does not.
  const std::string reply = TRY(ask_keyring(
      kIsKeychain ? std::vector<std::string>{"security", "find-generic-password", "-s", "keepstone",
                                             "-a", entry, "-w"}
                  : std::vector<std::string>{"secret-tool", may_ask ? "lookup" : "search",
                                             "service", "keepstone", "account", entry},
      "", seconds));
  std::string_view secret = reply;
  if (!kIsKeychain && !may_ask) {
    constexpr std::string_view kField = "\nsecret = ";
    const std::size_t at = reply.find(kField);
    secret = at == std::string::npos ? "" : secret.substr(at + kField.size());
  }
  secret = trim(secret.substr(0, secret.find('\n')));
  if (secret.empty()) return fail(Errc::locked, "The keyring is locked, or lacks its key.");
  return std::string(secret);
}

Result<void> remove_from_keyring(const std::string& entry) {
  TRY(kIsKeychain
          ? ask_keyring({"security", "delete-generic-password", "-s", "keepstone", "-a", entry}, "",
                        kSecondsUnattended)
          : ask_keyring({"secret-tool", "clear", "service", "keepstone", "account", entry}, "",
                        kSecondsUnattended));
  if (kIsKeychain) return {};
  // `clear` passes over a locked entry without a word, and `search` still lists it.
  const std::string left = TRY(ask_keyring(
      {"secret-tool", "search", "service", "keepstone", "account", entry}, "", kSecondsUnattended));
  if (!left.empty()) return fail(Errc::locked, "The keyring is locked.");
  return {};
}

}  // namespace keepstone
