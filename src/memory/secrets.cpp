#include <algorithm>

#include "base/regex.h"
#include "memory/door.h"

namespace keepstone {
namespace {

constexpr std::string_view kMask = "[masked secret]";

/// Secrets that their issuers mark, so that they are known anywhere.
constexpr std::string_view kMarked = R"((?x)
    -----BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?-----
      (?: (?s:[^-]|-[^-])*-----END\ [A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?----- | (?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+ )
  | \b(?: (?:AKIA|ASIA)[0-9A-Z]{16}\b
        | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
        | sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | sk-[A-Za-z0-9]{20,}
        | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{24,}
        | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
        | xox[abeprs]-[A-Za-z0-9-]{10,} | xapp-[A-Za-z0-9-]{20,}
        | (?:hf|npm|gsk|r8|dop_v1|shpat)_[A-Za-z0-9]{30,} | (?:pplx|xai)-[A-Za-z0-9]{30,}
        | pypi-[\w-]{50,} | tskey-[\w-]{20,} | SG\.[\w-]{20,}\.[\w-]{20,}
        | kst_[0-9a-f]{64} | AGE-SECRET-KEY-1[0-9A-Z]{50,}
        | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,} )
  | hooks\.slack\.com/services/([\w/]{20,}))";

/// Values that only their setting gives away. These must also look random.
constexpr std::string_view kAssigned = R"re((?xi)
    (?:api[_\ -]?key|secret(?:[_-]?access)?(?:[_-]?key)?|token|(?:access|account|private)[_-]?key)
      \\?["']?\ ?(?:=|:|\ is)\ {0,2}\\?["']?([\w+/~.-]{16,}=*)
  | --(?:api-?key|token|secret)[\ =]["']?([\w+/~.-]{16,}=*)
  | pass(?:word|wd)["']?\ ?[=:]\ ?(?:"([^\s"]{6,})"|'([^\s']{6,})')
  | (?: pass(?:word|wd)\ ?=\ ? | --password\  | \bmysql[^\n]*\ (?-i:-p)
      | \bcurl[^\n]*\ (?:-u|--user)\ ["']?[^\s:]+: ) ([^\s"'`]{6,})
  | \b(?:bearer|authorization:\ basic)\ ([\w+/~.-]{16,}=*)
  | ://[^\s:/@]+:([^\s/<>{}\[\]$][^\s/<>{}\[\]]{2,})@)re";

/// Rules out names and placeholders such as `os.environ.get` and `YOUR_API_KEY_HERE`.
bool looks_random(std::string_view value) {
  static const Regex kName(R"((?x) ^[A-Za-z_]*(?:[._-][A-Za-z_]+[0-9]?)*[0-9]?(?:[,;)]*$|[(\[])
      | ^[$<{\[%*] | (?i:your|example|xxxx))");
  return !kName.find(value);
}

std::int64_t mask(std::string& text, const std::vector<ByteRange>& secrets) {
  if (secrets.empty()) return 0;
  std::string masked;
  std::size_t at = 0;
  for (const ByteRange& secret : secrets) {
    masked.append(text, at, secret.begin - at).append(kMask);
    at = secret.end;
  }
  text = masked.append(text, at);
  return std::ssize(secrets);
}

}  // namespace

std::int64_t mask_secrets(std::string& text) {
  static const Regex kMarkedSecret(kMarked);
  static const Regex kAssignedValue(kAssigned);
  const std::int64_t marked = mask(text, kMarkedSecret.find_all(text));
  std::vector<ByteRange> assigned = kAssignedValue.find_all(text);
  // What stands between a user's name and the host is a password, however plain.
  std::erase_if(assigned, [&](const ByteRange& value) {
    const bool is_in_address = value.end < text.size() && text[value.end] == '@';
    return is_in_address ? value.of(text) == "password" : !looks_random(value.of(text));
  });
  return marked + mask(text, assigned);
}

}  // namespace keepstone
